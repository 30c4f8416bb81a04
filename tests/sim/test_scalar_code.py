"""A Python kernel's own arithmetic and printing."""

import numpy as np
import pytest

import vizkit
from vizkit import asc


@pytest.mark.parametrize("zero", [0, np.uint32(0), np.int64(0)])
@pytest.mark.parametrize("divide", [lambda n: 64 // n, lambda n: np.int16(64) % n, lambda n: divmod(64, n)])
def test_a_division_by_zero_raises_at_its_own_line(zero, divide):
    with pytest.raises(ZeroDivisionError) as raised:
        vizkit.launch(lambda n: divide(n), {"n": zero})
    assert divide.__code__ in [entry.frame.code.raw for entry in raised.traceback]


def test_a_float_divided_by_zero_is_infinite():
    seen = []
    vizkit.launch(lambda n: seen.append(1 / n), {"n": np.float32(0)})
    assert seen == [np.inf]


@pytest.mark.parametrize(
    ("dtype", "bits"),
    [
        ("float16", np.uint16([0x7C01, 0x7D00, 0xFDFF, 0x7FFF])),
        ("bfloat16", np.uint16([0x7F81, 0xFFA0, 0x7FC1, 0xFFFF])),
        ("float32", np.uint32([0x7F800001, 0xFFA00000, 0x7FC00001, 0xFFFFFFFF])),
    ],
)
def test_a_nans_bits_survive_scalar_reads_writes_and_operands(dtype, bits):
    def kernel(x, y):
        x_gm, y_gm, buffer = asc.GlobalTensor(), asc.GlobalTensor(), asc.TBuf()
        x_gm.set_global_buffer(x)
        y_gm.set_global_buffer(y)
        asc.TPipe().init_buffer(buffer, 32)
        tile = buffer.get(x.dtype)
        for at in range(4):
            asc.duplicate(tile, x_gm.get_value(at), 1)
            y_gm.set_value(at, tile.get_value(0))

    trace = vizkit.launch(kernel, {"x": bits.view(dtype), "y": vizkit.empty((4,), dtype)})
    np.testing.assert_array_equal(trace.outputs["y"].view(bits.dtype), bits)


def test_printing_is_capped_for_each_launch(capsys):
    def kernel():
        for _ in range(100):
            asc.printf("%s", "x" * 10_000)

    for _ in range(2):
        vizkit.launch(kernel, {}, block_dim=2)
        shown = capsys.readouterr().out
        assert shown == "x" * (1 << 20) + "\n[The kernel printed more than 1 MiB. The rest is not shown.]\n"


def test_a_loop_that_only_prints_is_a_hang():
    def kernel():
        while True:
            asc.printf("")

    (finding,) = vizkit.check(vizkit.launch(kernel, {}))
    assert finding.code == "hang"
