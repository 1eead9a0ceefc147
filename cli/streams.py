"""The standard streams, made to behave alike on every system, whatever they are connected to."""

import errno
import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TextIO


class _Output:
    """A text stream whose first failure is its last: later output is discarded."""

    def __init__(self, stream: TextIO):
        self.stream = stream
        self.essential = True
        self.failure: OSError | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)

    def write(self, text: str) -> int:
        self._attempt(self.stream.write, text)
        return len(text)

    def writelines(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.write(line)

    def flush(self) -> None:
        self._attempt(self.stream.flush)

    def _attempt(self, action: Callable[..., object], *arguments: str) -> None:
        try:
            action(*arguments)
        except OSError as error:
            # Windows reports a closed pipe as an invalid argument.
            closed = BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE))
            self.failure = closed if error.errno == errno.EINVAL else error
            # Python flushes what is left as it exits, and a failure then would exit with 120.
            with open(os.devnull, "wb") as nowhere:  # noqa: PTH123 - not a path on Windows
                os.dup2(nowhere.fileno(), self.stream.fileno())
            if self.essential:
                raise self.failure from None


@contextmanager
def standard_streams() -> Iterator[None]:
    """Redirected output is UTF-8. A stream that was closed at the start acts as the null device."""
    original = sys.stdin, sys.stdout, sys.stderr
    out, errors = _output(sys.stdout), _output(sys.stderr)
    sys.stdin, sys.stdout, sys.stderr = sys.stdin or io.TextIOWrapper(io.BytesIO()), out, errors
    try:
        yield
    finally:
        if out.failure and not out.essential and not isinstance(out.failure, BrokenPipeError):
            with suppress(OSError):
                print(f"Warning: some output was lost: {out.failure}", file=errors, flush=True)
        sys.stdin, sys.stdout, sys.stderr = original


def _output(stream: TextIO | None) -> Any:
    stream = stream or io.StringIO()
    if isinstance(stream, io.TextIOWrapper):
        encoding = stream.encoding if stream.isatty() else "utf-8"
        stream.reconfigure(encoding=encoding, errors="backslashreplace")
    return _Output(stream)


def ignore_output_failures() -> None:
    """From here on, a full disk or a closed pipe neither ends the command nor sets its exit code.

    A script that took exit code 1 for "nothing was written" would do the write a second time.
    """
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, _Output):
            stream.essential = False


def is_terminal(stream: TextIO) -> bool:
    """`isatty` is true of NUL on Windows. Python opens NUL as a plain file, and a console not."""
    is_plain_file = isinstance(getattr(getattr(stream, "buffer", None), "raw", None), io.FileIO)
    return stream.isatty() and not (sys.platform == "win32" and is_plain_file)
