"""Running the command on a terminal, as a person would."""

import contextlib
import os
import pty
import signal
import subprocess
import sys
import termios


def _listen_to_ctrl_c():
    """A shell starts its background jobs, which the tests may be, with Ctrl-C ignored."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def interrupt_when_shown(words, *arguments):
    """Press Ctrl-C once `words` appear. Returns the exit status and all that was shown."""
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 100))
    command = [sys.executable, "-m", "vizkit.cli", *arguments]
    with (
        subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=terminal, process_group=0, preexec_fn=_listen_to_ctrl_c
        ) as process,
        open(screen, "rb", 0) as shown,
    ):
        os.close(terminal)
        text = b""
        while words.encode() not in text:
            text += shown.read(4096)
        os.killpg(process.pid, signal.SIGINT)
        with contextlib.suppress(OSError):  # how a terminal says that every process has left it
            while more := shown.read(4096):
                text += more
    return process.returncode, text.decode(errors="replace")
