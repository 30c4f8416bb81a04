"""An operator that is neither a port nor a bare kernel, shaped as a vendor's is, works wherever those do."""

import struct

import numpy as np
import pytest

import vizkit
from vizkit import InputError, asc, launching
from vizkit.errors import CodeError
from vizkit.launching.operator import KernelCall, Operator
from vizkit.launching.signature import Signature
from vizkit.launching.tilings import Tiled

A, B = np.arange(16, dtype=np.float32), np.ones(16, np.float32)


def load(tile, address, count):
    source = asc.GlobalTensor()
    source.set_global_buffer(address)
    asc.data_copy(tile, source, count)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)


def store(address, tile, count):
    target = asc.GlobalTensor()
    target.set_global_buffer(address)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    asc.data_copy(target, tile, count)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)


def accumulate(total, y, tiling, **terms):
    """total += the terms, and y = scale * total."""
    count, scale = struct.unpack("<If", tiling)
    sums, term = (asc.LocalTensor(asc.float32, asc.TPosition.VECCALC, at, 64) for at in (0, 256))
    load(sums, total, count)
    for address in terms.values():
        load(term, address, count)
        asc.add(sums, sums, term, count)
        asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    store(total, sums, count)
    asc.muls(sums, sums, scale, count)
    store(y, sums, count)


class Accumulate(Operator):
    name = "accumulate"
    signature = Signature(
        inputs=("total", "x", "bias"),
        outputs=("total", "y"),
        optional=("bias",),
        lists=("x",),
        attributes={"seed": 2.0},  # named like an option of run, on purpose
        takes_outputs=True,
    )

    def tile(self, job):
        job.require_dtype("total", "float32")
        total = job.specs["total"]
        if total.size == 24:
            raise CodeError("The tiler crashed.")
        fields = {"count": total.size, "scale": job.attributes["seed"]}
        y = job.values.get("y", vizkit.empty(total.shape, total.dtype))
        return Tiled(7, 0 if total.size == 32 else 1, fields, "It is the only key.", {"y": y})

    def kernel(self, job, tiled, tensors):
        raw = struct.pack("<If", *tiled.fields.values())
        return KernelCall(accumulate, {**tensors, **tiled.arguments, "tiling": raw}, auto_sync=False)

    def reference(self, job, arrays):
        total = sum(arrays.values())
        return {"total": total, "y": job.attributes["seed"] * total}


OPERATOR = Accumulate()


def test_lists_optional_tensors_outputs_in_place_and_defaults():
    trace = vizkit.run(OPERATOR, total=A, x=[B, B])
    np.testing.assert_array_equal(trace.outputs["total"], A + 2)
    np.testing.assert_array_equal(trace.outputs["y"], 2 * (A + 2))
    assert (trace.tiling.key, trace.tiling.fields, vizkit.check(trace)) == (7, {"count": 16, "scale": 2.0}, [])
    assert set(trace.expected) == {"total", "y"}

    recording = launching.run(OPERATOR, {"total": A, "x": [B], "bias": A, "seed": 3.0, "y": "2x8:fp32"})
    np.testing.assert_array_equal(recording.tensors["y"].values(), 3 * (2 * A + 1).reshape(2, 8))


@pytest.mark.parametrize(("optional", "count", "reported"), [("y", 0, False), ("y", 8, True), ("bias", 0, True)])
def test_only_an_optional_output_may_be_left_wholly_alone(optional, count, reported):
    def fill(y):
        y_gm = asc.GlobalTensor()
        y_gm.set_global_buffer(y)
        asc.init_output(y_gm, count)

    class Fill(Accumulate):
        has_reference = False
        signature = Signature(inputs=("x",), outputs=("y",), optional=(optional,))

        def tile(self, job):
            return Tiled(0, 1, {}, "It is the only key.")

        def kernel(self, job, tiled, tensors):
            return KernelCall(fill, {"y": vizkit.empty(16 if count else (), "float32")})

    trace = vizkit.run(Fill(), x=A)
    assert ("unwritten-output" in [finding.code for finding in vizkit.check(trace)]) == reported
    assert any("optional output y" in note for note in trace.recording.notes) != reported


def test_the_operator_chooses_auto_sync_unless_the_caller_does():
    assert not vizkit.run(OPERATOR, total=A, x=[B]).recording.auto_sync
    assert vizkit.run(OPERATOR, total=A, x=[B], auto_sync=True).recording.auto_sync


def test_an_overridden_field_reaches_the_raw_bytes():
    trace = vizkit.run(OPERATOR, total=A, x=[B], tiling={"count": 8})
    assert trace.defined["y"].tolist() == [True] * 8 + [False] * 8


def test_its_plan_makes_no_tensor_and_the_explorer_traces_it_for_shares():
    huge = f"{10**13}:fp32"
    plan = vizkit.plan(OPERATOR, total=huge, x=[huge])
    assert (plan.key, plan.block_dim, plan.fields["count"], plan.shares) == (7, 1, 10**13, ())
    assert "Tiling key 7. It is the only key." in str(plan)
    explorer = vizkit.explore(OPERATOR, total="16:fp32", x=["16:fp32"])
    assert explorer.plan.shares[0].ranges == {"element": range(16)}


@pytest.mark.parametrize(("offset", "codes"), [(0, []), (1, ["mismatch"])])
def test_a_users_reference_takes_the_place_of_any_operators_own(offset, codes):
    def reference(total, x, bias, seed):
        assert bias is None
        return {"y": seed * (total + x[0] + x[1]) + offset}

    trace = vizkit.run(OPERATOR, total=A, x=[A, B], reference=reference)
    assert [finding.code for finding in vizkit.check(trace)] == codes

    # This port's host swaps the axes, which the reference need not know.
    var, indices = np.zeros((3, 2), np.float32), np.int32([[2, 0]])
    trace = vizkit.run(
        "scatter_elements",
        var=var,
        indices=indices,
        updates=np.float32([[5, 6]]),
        reference=lambda var: var + [[0, 6], [0, 0], [5, offset]],  # noqa: RUF005
    )
    assert [finding.code for finding in vizkit.check(trace) if finding.severity == "error"] == codes


def test_a_sweeps_workers_tell_a_tiler_that_refuses_from_one_that_fails():
    over = {"N": [16, 24, 32], "D": ["fp32", "fp16"]}
    result = vizkit.sweep(OPERATOR, total="N:D", x=lambda N: [f"{N}:fp32"], over=over, workers=1)
    assert [row.status for row in result.rows] == ["ok", "refused", "error", "refused", "error", "refused"]
    assert result.rows[0].key == 7
    assert "The tiler chose 0 blocks" in result.rows[4].message


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"total": A}, "missing x"),
        ({"total": A, "x": []}, "x is a list of tensors"),
        ({"total": A, "x": [B, 3]}, "x_1 is a int"),
        ({"total": A, "x": [B], "bais": B}, "no argument 'bais'. Did you mean bias"),
    ],
)
def test_bad_input(values, message):
    with pytest.raises(InputError, match=message):
        vizkit.run(OPERATOR, **values)
