"""Native code can crash, so the kernel and the simulator run together in a child process."""

import contextlib
import ctypes
import mmap
import os
import selectors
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
from vizkit.trace.progress import Report
from vizkit.trace.vkt import read_vkt, write_vkt

# It runs the launch, given what to call after each of the kernel's calls, and whom to tell of its progress.
Job = Callable[[Callable[[], None], Report], Recording]


def isolated(job: Job, report: Report) -> Recording:
    """The child survives most crashes itself. If it dies, a second one is stopped at the last call that it made."""
    calls = _shared_number()

    def count() -> None:
        calls.value += 1

    if (recording := _in_child(job, count, report)) is not None:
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

    if fatal and (recording := _in_child(job, stop_short, report)) is not None:
        return recording
    raise InputError(
        "The kernel ended its whole process, by exit() or by wrecking memory, and no event could be saved."
    )


def _shared_number() -> ctypes.c_int64:
    return ctypes.c_int64.from_buffer(mmap.mmap(-1, 8))


def _in_child(job: Job, after_call: Callable[[], None], report: Report) -> Recording | None:
    if not hasattr(os, "fork"):
        raise InputError("C++ kernels run on Linux and macOS. On Windows, use WSL.")
    done, steps = _shared_number(), _shared_number()  # only the parent may write to a notebook

    def tell_parent(*progress: int) -> None:
        done.value, steps.value = progress

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        ended, alive = os.pipe()  # `ended` can be read once the child has gone
        with warnings.catch_warnings():  # about other threads, none of whose locks the child takes
            warnings.simplefilter("ignore", DeprecationWarning)
            child = os.fork()
        if child == 0:
            _serve(lambda: job(after_call, tell_parent), folder)
        try:
            os.close(alive)
            with selectors.DefaultSelector() as watch:
                watch.register(ended, selectors.EVENT_READ)
                while not watch.select(timeout=0.1):
                    report(done.value, steps.value)
            os.waitpid(child, 0)
        except BaseException:
            with contextlib.suppress(ProcessLookupError, ChildProcessError):
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)
            raise
        finally:
            os.close(ended)
        sys.stdout.write((folder / "printed").read_text(errors="replace"))
        for name, kind in (("refused", InputError), ("failed", RuntimeError)):
            if (folder / name).exists():
                raise kind((folder / name).read_text())
        return read_vkt(folder / "whole") if (folder / "whole").exists() else None


def _serve(run: Callable[[], Recording], folder: Path) -> None:
    try:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent gets it too, and ends this process
        os.dup2(os.open(folder / "printed", os.O_WRONLY | os.O_CREAT), 1)
        with (folder / "draft").open("wb") as file:
            write_vkt(run(), file)
        (folder / "draft").rename(folder / "whole")
    except InputError as error:
        (folder / "refused").write_text("\n".join([str(error), *getattr(error, "__notes__", ())]))
    except BaseException:
        (folder / "failed").write_text(traceback.format_exc())
    finally:
        ctypes.CDLL(None).fflush(None)
        os._exit(0)
