"""A running host program: its calls, which device/vizkit/program.h sends, its printing, and the time that it takes."""

import codecs
import os
import selectors
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from vizkit.sim.printing import MOST_PRINTED

HANG_SIGNAL = signal.SIGXCPU  # the program answers it with the place where it is
_GRACE_SECONDS = 2
_TICK_SECONDS = 0.05


def number(field: bytes) -> int:
    return int.from_bytes(field, "little")


class _Output:
    """One of the program's two streams. It goes to ours of the same name."""

    def __init__(self, name: str) -> None:
        self._name, self._room = name, MOST_PRINTED
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")

    def show(self, data: bytes) -> None:
        if self._room >= 0:
            cut = "\n[The program printed more than 1 MiB. The rest is not shown.]\n" if len(data) > self._room else ""
            print(self._decoder.decode(data[: self._room]) + cut, end="", file=getattr(sys, self._name), flush=True)
        self._room -= len(data)


class Process:
    def __init__(self, child: "subprocess.Popen[bytes]", ours: socket.socket, seconds: float) -> None:
        assert child.stdout
        assert child.stderr
        self._child, self._socket, self._received = child, ours, bytearray()
        self._deadline, self.ran_out_of_time = time.monotonic() + seconds, False
        self._watch = selectors.PollSelector()
        self._watch.register(child.stdout, selectors.EVENT_READ, _Output("stdout"))
        self._watch.register(child.stderr, selectors.EVENT_READ, _Output("stderr"))
        self._watch.register(ours, selectors.EVENT_READ)

    def calls(self) -> Iterator[list[bytes]]:
        """Each call's fields, until the program has ended and all that it printed is shown."""
        with suppress(EOFError):
            while True:
                fields = [self._take(number(self._take(8))) for _ in range(number(self._take(8)))]
                while self._listen(0) and not self.ran_out_of_time:  # what it printed first
                    pass
                yield fields

    def answer(self, data: bytes) -> None:
        with suppress(ConnectionError):
            self._socket.sendall(len(data).to_bytes(8, "little") + data)

    @contextmanager
    def untimed(self) -> Iterator[None]:
        start = time.monotonic()
        yield
        self._deadline += time.monotonic() - start

    @property
    def status(self) -> int:
        """Negative for a signal."""
        return self._child.wait()

    def _take(self, size: int) -> bytes:
        while len(self._received) < size:
            has_ended = self._child.poll() is not None
            if not self._listen(_TICK_SECONDS) and has_ended:
                raise EOFError
        taken = bytes(self._received[:size])
        del self._received[:size]
        return taken

    def _listen(self, seconds: float) -> bool:
        """Whether anything came."""
        if time.monotonic() > self._deadline:
            if self.ran_out_of_time:
                self._child.kill()
                raise EOFError
            self._child.send_signal(HANG_SIGNAL)
            self._deadline, self.ran_out_of_time = time.monotonic() + _GRACE_SECONDS, True
        ready = self._watch.select(seconds)
        for key, _ in ready:
            data = b""
            with suppress(ConnectionError):
                data = os.read(key.fd, 1 << 20)
            if not data:
                self._watch.unregister(key.fileobj)
            elif key.data:
                key.data.show(data)
            else:
                self._received += data
        return bool(ready)


@contextmanager
def started(executable: Path, words: Sequence[str], seconds: float) -> Iterator[Process]:
    """`words` are its argv. It runs in the current folder, with nothing to read on its standard input."""
    ours, theirs = socket.socketpair()
    with ours:
        with theirs:
            child = subprocess.Popen(
                words,
                executable=executable,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                pass_fds=[theirs.fileno()],
                env=os.environ | {"VIZKIT_SOCKET": str(theirs.fileno())},
            )
        with child:
            try:
                yield Process(child, ours, seconds)
            finally:
                child.kill()
