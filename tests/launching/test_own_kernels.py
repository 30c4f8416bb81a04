"""A user's kernel with its own tiler and reference, and tensors in every form."""

import ml_dtypes
import numpy as np
import pytest

import vizkit
from tests.kernels import scale
from vizkit import InputError

X = np.arange(100, dtype=np.float32)


def tiler(x, chip):
    core_len = -(-x.size // chip.cores // 8) * 8
    fields = {"total_len": x.size, "core_len": core_len, "tile_len": 16}
    return {"y": vizkit.empty(x.shape, x.dtype), "block_dim": -(-x.size // core_len), **fields}


def reference(x, factor):
    return x * factor


def run(**options):
    options = {"x": X[:96], "factor": 3.0, "tiler": tiler, "reference": reference} | options
    return vizkit.run(scale, chip=vizkit.Chip(cores=4), **options)


def test_the_tiler_decides_and_the_reference_judges():
    trace = run()
    assert (trace.block_dim, trace.tiling.fields) == (4, {"total_len": 96, "core_len": 24, "tile_len": 16})
    np.testing.assert_array_equal(trace.outputs["y"], 3 * X[:96])
    assert vizkit.check(trace) == []
    assert "mismatch" in [finding.code for finding in vizkit.check(run(reference=lambda x: {"y": x}))]


def test_sample_data_reaches_the_kernel_and_the_reference_alike():
    trace = run(x="96:fp32", seed=4)
    np.testing.assert_array_equal(trace.expected["y"], 3 * trace.inputs["x"])


def test_a_log_line_overrides_the_tiler():
    trace = run(tiling="coreLen is 16, blockDim is 3.")
    assert np.flatnonzero(trace.defined["y"]).tolist() == list(range(48))
    assert "block_dim is 3 (the tiler's is 4); core_len is 16 (the tiler's is 24)" in trace.notes[0]


def test_with_no_tiler_a_log_line_fills_the_open_parameters():
    trace = run(tiler=None, y="out:96:fp32", tiling="totalLen=96 coreLen=48 tileLen=8 blockDim=2")
    np.testing.assert_array_equal(trace.outputs["y"], 3 * X[:96])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"tiler": lambda x: 4}, "A tiler returns a dict"),
        ({"tiler": lambda x, rows: {}}, "The tiler needs a value for rows"),
        ({"factr": 2}, "Did you mean factor"),
        ({"x": "absent.npy"}, "x=absent.npy: cannot read absent.npy"),
    ],
)
def test_bad_input(options, cause):
    with pytest.raises(InputError, match=cause):
        run(**options)


class TorchLike:
    """As much of a bfloat16 torch.Tensor as vizkit may rely on. Like it, this has no NumPy form until it is widened."""

    def __init__(self, values, dtype="torch.bfloat16"):
        self._values, self.shape, self.dtype = values, values.shape, dtype

    def detach(self):
        return self

    def is_floating_point(self):
        return True

    def element_size(self):
        return 2

    def float(self):
        return TorchLike(self._values, "torch.float32")

    def numpy(self, force):
        if self.dtype == "torch.bfloat16":
            raise TypeError("Got unsupported ScalarType BFloat16")
        return self._values


def test_every_form_of_a_tensor_gives_the_same_run(tmp_path):
    x = (X[:16].reshape(1, 2, 8) / 16).astype(ml_dtypes.bfloat16)
    x.tofile(tmp_path / "x.bin")
    np.save(tmp_path / "x.npy", x)
    forms = [f"{tmp_path}/x.bin:[1, 2, 8]:BF16", tmp_path / "x.npy", np.asfortranarray(x), TorchLike(x.astype("f4"))]
    for form in forms:
        np.testing.assert_array_equal(vizkit.run("segsum", x=form).inputs["x"], x, strict=True)


def test_a_raw_file_keeps_a_dtype_that_numpy_lacks(tmp_path):
    np.arange(64, dtype=np.uint8).tofile(tmp_path / "key.bin")
    key, cache = f"{tmp_path}/key.bin:2x1x64:float4_e2m1", "1x4x1x64:float4_e2m1"
    trace = vizkit.run("scatter_pa_cache", key=key, key_cache=cache, slot_mapping=np.int32([2, 0]))
    assert trace.outputs["key_cache"][0, 2, 0].tolist() == list(range(32))


def test_a_bare_golden_file_takes_the_outputs_shape(tmp_path):
    (3 * X[:96]).tofile(tmp_path / "golden.bin")
    np.testing.assert_array_equal(run(reference=lambda: {"y": tmp_path / "golden.bin"}).expected["y"], 3 * X[:96])
