"""Run a few calls on arrays that are already in UB, and read the arrays back."""

from types import SimpleNamespace

import numpy as np

import vizkit
from vizkit import asc
from vizkit.inputs.tensor_specs import Empty


def iota(count, dtype="float32", first=0):
    return np.arange(first, first + count).astype(dtype)


def full(count, dtype="float32", value=-1):
    return np.full(count, value).astype(dtype)


def same(actual, expected):
    np.testing.assert_array_equal(np.asarray(actual, float), np.asarray(expected, float))


def run(body, chip=None, **arrays):
    """Calls `body` with a tensor for each array: in GM if its name starts with "gm", else in a buffer of its own."""
    returned = []

    def kernel(**addresses):
        pipe, tensors, copies = asc.TPipe(), {}, []
        for name, address in addresses.items():
            gm = tensors[name] = asc.GlobalTensor()
            gm.set_global_buffer(address, int(np.prod(getattr(arrays[name], "spec", arrays[name]).shape)))
            if not name.startswith("gm"):
                whole = asc.DataCopyExtParams(1, gm.get_size() * gm.dtype.sizeof())
                buffer = asc.TBuf(name=f"{name}_ub")
                pipe.init_buffer(buffer, whole.block_len)
                tensors[name] = buffer.get(gm.dtype)
                copies.append((gm, tensors[name], whole))
                if not isinstance(arrays[name], Empty):
                    asc.data_copy_pad(tensors[name], gm, whole)
        asc.pipe_barrier(asc.PipeID.PIPE_ALL)
        with asc.tile(part="body"):
            returned.append(body(**tensors))
        asc.pipe_barrier(asc.PipeID.PIPE_ALL)
        for copy in copies:
            asc.data_copy_pad(*copy)

    trace = vizkit.launch(kernel, arrays, chip=chip)
    events = [event for event in trace.events if event.labels]
    return SimpleNamespace(
        **trace.outputs,
        trace=trace,
        events=events,
        defined=trace.defined,
        returned=returned[0],
        problems=" ".join(problem for event in events for problem in trace.recording.form(event.index).problems),
    )
