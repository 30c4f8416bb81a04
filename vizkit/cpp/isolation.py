"""Native code can crash, so the kernel and the simulator run together in a child process."""

import contextlib
import ctypes
import mmap
import os
import signal
import sys
import tempfile
import traceback
import warnings
from collections.abc import Callable
from pathlib import Path

from vizkit.hardware.errors import InputError
from vizkit.sim.running import BlockStopped, current
from vizkit.trace import Recording
from vizkit.trace.vkt import read_vkt, write_vkt

# Given what to call after each of the kernel's calls, it runs the launch.
Job = Callable[[Callable[[], None]], Recording]


def isolated(job: Job) -> Recording:
    """The child survives most crashes itself. If it dies, a second one is stopped at the last call that it made."""
    calls = ctypes.c_int64.from_buffer(mmap.mmap(-1, 8))

    def count() -> None:
        calls.value += 1

    if (recording := _in_child(job, count)) is not None:
        return recording
    fatal, calls.value = calls.value, 0

    def stop_short() -> None:
        count()
        if calls.value > fatal:  # a block that the first child never reached
            raise BlockStopped
        if calls.value == fatal:
            if current().last_event < 0:
                current().signal(("Stop",))
            current().hang("crash", how="ended the whole process, by exit() or by wrecking memory")

    if fatal and (recording := _in_child(job, stop_short)) is not None:
        return recording
    raise InputError(
        "The kernel ended its whole process, by exit() or by wrecking memory, and no event could be saved."
    )


def _in_child(job: Job, after_call: Callable[[], None]) -> Recording | None:
    if not hasattr(os, "fork"):
        raise InputError("C++ kernels run on Linux and macOS. On Windows, use WSL.")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        with warnings.catch_warnings():  # about other threads, none of whose locks the child takes
            warnings.simplefilter("ignore", DeprecationWarning)
            child = os.fork()
        if child == 0:
            _serve(job, after_call, folder)
        try:
            os.waitpid(child, 0)
        except BaseException:
            with contextlib.suppress(ProcessLookupError, ChildProcessError):
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)
            raise
        sys.stdout.write((folder / "printed").read_text(errors="replace"))
        for name, kind in (("refused", InputError), ("failed", RuntimeError)):
            if (folder / name).exists():
                raise kind((folder / name).read_text())
        return read_vkt(folder / "whole") if (folder / "whole").exists() else None


def _serve(job: Job, after_call: Callable[[], None], folder: Path) -> None:
    try:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent gets it too, and ends this process
        os.dup2(os.open(folder / "printed", os.O_WRONLY | os.O_CREAT), 1)
        with (folder / "draft").open("wb") as file:
            write_vkt(job(after_call), file)
        (folder / "draft").rename(folder / "whole")
    except InputError as error:
        (folder / "refused").write_text("\n".join([str(error), *getattr(error, "__notes__", ())]))
    except BaseException:
        (folder / "failed").write_text(traceback.format_exc())
    finally:
        ctypes.CDLL(None).fflush(None)
        os._exit(0)
