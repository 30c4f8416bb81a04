import numpy as np
import pytest

import vizkit
from tests.operators import upstream
from tests.recordings import record
from vizkit import asc
from vizkit.errors import InputError
from vizkit.inputs.samples import Sample, given
from vizkit.inputs.tensor_specs import TensorSpec
from vizkit.launching.operator import KernelCall
from vizkit.launching.ports.port import Port
from vizkit.launching.signature import Signature
from vizkit.launching.tilings import Tiled
from vizkit.machine.chips import Chip
from vizkit.trace import Events, Expected

X = TensorSpec((1, 4, 8), "float32")
TOY = Chip(2, 2048)


def test_the_default_chip_is_the_910b1_and_names_work():
    assert vizkit.plan("segsum", x=X).chip.name == record("segsum", x=X).chip.name == "Ascend910B1"
    assert vizkit.plan("segsum", x=X, chip="910B3").chip.cores == 40


def test_sample_data_follows_the_seed():
    first, again, other = (record("segsum", x=X, seed=seed).tensors["x"].values() for seed in (1, 1, 2))
    assert (first == again).all()
    assert (first != other).any()


def test_the_reference_sees_the_array_as_it_was_at_launch():
    x = np.linspace(-1, 0, 16, dtype=np.float32).reshape(8, 2, 1).T
    recording = record("segsum", x=x)
    x[:] = 5
    upstream.assert_matches_reference(recording)


def test_one_block_of_a_large_launch_draws_only_the_data_it_reads(monkeypatch):
    drawn, page = [], Sample.page
    monkeypatch.setattr(Sample, "page", lambda self, number: drawn.append(number) or page(self, number))
    table = TensorSpec((48, 1, 1, 64), "float16")
    x = TensorSpec((48, 512, 1, 64), "float16")  # a page for each block
    assert record("interleave_rope", x=x, cos=table, sin=table, blocks=[-1]).blocks == (47,)
    assert sorted(drawn) == [0, 0, 47]


def test_planning_needs_no_memory_at_any_size():
    plan = vizkit.plan("segsum", x=TensorSpec((1000, 1000, 10**9), "float16"))
    assert sum(len(share.ranges["batch"]) for share in plan.shares) == 10**6


def test_a_wrong_tiling_runs_as_given_and_is_noted():
    recording = record("segsum", x=X, chip=TOY, tiling={"batchEnd": [1, 4]})
    assert recording.tensors["y"].defined().all(axis=(0, 2, 3)).tolist() == [True, False, True, True]
    assert recording.notes == ("The tiling was overridden: batchEnd[0] is 1 (the tiler's is 2).",)


def test_another_key_and_block_count_run_as_given():
    recording = record("segsum", x=X, chip=TOY, tiling_key=1000, block_dim=60)
    assert (recording.tiling.key, recording.block_dim) == (1000, 60)
    assert {event.block for event in Events(recording) if event.kind == "copy_out"} == {0, 1}
    upstream.assert_matches_reference(recording)


def test_a_plan_for_another_chip_serves_as_the_tiling():
    recording = record("segsum", x=X, tiling=vizkit.plan("segsum", x=X, chip=TOY))
    assert recording.block_dim == 2
    upstream.assert_matches_reference(recording)


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("segsun", {"x": X}, "unknown operator 'segsun'. Did you mean segsum"),
        ("registry", {"x": X}, "unknown operator 'registry'"),
        ("segsum", {}, "missing x"),
        ("interleave_rope", {"x": X, "Cos": X}, "no argument 'Cos'. Did you mean cos"),
        ("segsum", {"x": X, "y": X}, "leave out y"),
        ("segsum", {"x": [1, 2]}, "x is a list"),
        ("segsum", {"x": np.zeros((1, 1, 4))}, "x: dtype float64"),
        ("segsum", {"x": X, "chip": "910B9"}, "unknown chip"),
        ("segsum", {"x": X, "seed": -1}, "seed"),
        ("segsum", {"x": X, "block_dim": 0}, "block_dim"),
        ("segsum", {"x": X, "tiling_key": 7}, "no kernel for tiling_key 7. Its keys are 1000, 1001"),
        ("segsum", {"x": X, "tiling": [16]}, "tiling is a list"),
        ("segsum", {"x": X, "tiling": {"slidSize": 8}}, "Did you mean slideSize"),
        ("segsum", {"x": X, "tiling": {"slideSize": 8.5}}, "slideSize must be a whole number, got 8.5"),
        ("segsum", {"x": X, "tiling": {"batchEnd": 3}}, "batchEnd must be a list"),
        ("segsum", {"x": X, "tiling": {"batchEnd": [1] * 51}}, "room for 50 entries, got 51"),
        ("segsum", {"x": X, "tiling": {"tailDimSize": 0}}, "divides by zero.*tailDimSize is 0"),
        ("segsum", {"x": X, "tiling": {"needCoreNum": 51}, "block_dim": 51}, "past the end of a tiling array"),
    ],
)
def test_bad_input(name, arguments, message):
    with pytest.raises(InputError, match=message):
        record(name, **arguments)


@asc.jit
def fill_first_row(var: asc.GlobalAddress, value: float):
    var_gm, row = asc.GlobalTensor(), asc.TBuf(asc.TPosition.VECCALC)
    var_gm.set_global_buffer(var)
    asc.TPipe().init_buffer(row, 32)
    asc.duplicate(row.get(asc.float32), value, 8)
    asc.data_copy(var_gm, row.get(asc.float32), 8)


def test_an_operator_may_swap_axes_work_in_place_and_promise_a_part():
    references = []

    class FillColumn(Port):
        name = "fill_column"
        signature = Signature(
            inputs=("var", "unused"), optional=("unused",), outputs=("var",), attributes={"value": 7.0}
        )
        family = "950"

        def __init__(self):
            self.kernels = {0: fill_first_row}

        def tile(self, job):
            return Tiled(0, 1, {})

        def kernel(self, job, tiled, tensors):
            arguments = {"var": given(tensors["var"].array().T), **job.attributes}
            return KernelCall(fill_first_row, arguments, swapped={"var": (0, 1)}, notes=["The host swapped the axes."])

        def reference(self, job, arrays):
            references.append(set(arrays))
            promised = np.zeros((8, 2), bool)
            promised[:, 0] = True
            return {"var": Expected(np.full((8, 2), job.attributes["value"], np.float32), promised=promised)}

    var = np.zeros((8, 2), np.float32)
    recording = record(FillColumn(), var=var, unused=None)

    tensor = recording.tensors["var"]
    assert tensor.for_caller(tensor.values()).tolist() == [[7, 0]] * 8
    assert not var.any()
    assert (recording.chip.family, recording.notes) == ("950", ("The host swapped the axes.",))
    assert (recording.operator, recording.arguments) == ("fill_column", {"value": 7.0})
    assert references == []
    upstream.assert_matches_reference(recording)
    assert references == [{"var"}]
    assert record(FillColumn(), var=var, chip=TOY).family == "950"
