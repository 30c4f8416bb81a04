"""Puts whole tensors in UB, so that an answer can be vector instructions and nothing else."""

from collections.abc import Callable

import numpy as np

import vizkit
from vizkit import asc


def on_workbench(
    compute: Callable[..., None], x: np.ndarray, expected: np.ndarray, **spare: tuple[asc.DataType, int]
) -> vizkit.Trace:
    """Run compute(dst, src, *spare). Each spare buffer is a dtype and a length, and starts undefined."""
    y = vizkit.empty(expected.shape, expected.dtype)
    x_bytes, y_bytes = x.nbytes, expected.nbytes

    def workbench(x: asc.GlobalAddress, y: asc.GlobalAddress) -> None:
        x_gm, y_gm, pipe = asc.GlobalTensor(), asc.GlobalTensor(), asc.TPipe()
        x_gm.set_global_buffer(x)
        y_gm.set_global_buffer(y)

        def reserve(name: str, dtype: asc.DataType, nbytes: int) -> asc.LocalTensor:
            buffer = asc.TBuf(name=name)
            pipe.init_buffer(buffer, nbytes)
            return buffer.get(dtype)

        src, dst = reserve("src", x.dtype, x_bytes), reserve("dst", y.dtype, y_bytes)
        others = [reserve(name, dtype, length * dtype.sizeof()) for name, (dtype, length) in spare.items()]
        asc.data_copy_pad(src, x_gm, asc.DataCopyExtParams(1, x_bytes), asc.DataCopyPadExtParams(x.dtype))
        asc.pipe_barrier(asc.PipeID.PIPE_ALL)
        compute(dst, src, *others)
        asc.pipe_barrier(asc.PipeID.PIPE_ALL)
        asc.data_copy_pad(y_gm, dst, asc.DataCopyExtParams(1, y_bytes))

    return vizkit.launch(workbench, {"x": x, "y": y}, chip=vizkit.Chip(cores=1), expected={"y": expected})
