"""The habits of Python on Windows that can be imitated elsewhere. They last for the process."""

import builtins
import errno
import io
import os
import select
import socket
import struct
import sys
import time
from collections.abc import Callable
from types import ModuleType
from typing import Any

_BINARY = 1 << 30
_EXCLUSIVE_ADDRESS = -5
_CLOCK_STEP = 1 / 64
_ABSENT = {
    os: ("fchmod", "fdatasync", "fork", "getpgid", "getuid", "O_DIRECTORY", "O_NOFOLLOW", "pread"),
    select: ("devpoll", "epoll", "kqueue", "poll"),
    socket: ("AF_UNIX", "MSG_DONTWAIT", "MSG_NOSIGNAL", "SO_REUSEPORT"),
}


def imitate() -> None:
    for module, names in _ABSENT.items():
        for name in names:
            vars(module).pop(name, None)
    # socket has imported selectors, which chose its way of polling then.
    sys.modules.pop("selectors", None)
    sys.modules.update(dict.fromkeys(("grp", "pwd", "resource", "termios")))  # pyright: ignore
    # From Python 3.12, shutil imports this on Windows.
    sys.modules["_winapi"] = ModuleType("_winapi")
    _patch(sys, platform="win32")
    _patch(time, monotonic=_coarse(time.monotonic), time=_coarse(time.time))
    _imitate_descriptors()
    _imitate_locale()
    _imitate_socket_options()


def _patch(target: object, **attributes: object) -> None:
    for name, value in attributes.items():
        setattr(target, name, value)


def _coarse(clock: Callable[[], float]) -> Callable[[], float]:
    return lambda: clock() // _CLOCK_STEP * _CLOCK_STEP


def _imitate_descriptors() -> None:
    """A file opened without O_BINARY has its line ends changed, and a folder cannot be opened."""
    real_open, real_write = os.open, os.write
    is_text: dict[int, bool] = {}

    def open_(path: Any, flags: int, *args: Any, **named: Any) -> int:
        # Removing a tree opens folders by descriptor, as only this system's shutil does.
        if os.path.isdir(path) and "dir_fd" not in named:  # noqa: PTH112 - may be bytes
            raise PermissionError(errno.EACCES, "Permission denied", path)
        descriptor = real_open(path, flags & ~_BINARY, *args, **named)
        is_text[descriptor] = not flags & _BINARY
        return descriptor

    def write(descriptor: int, data: bytes) -> int:
        if not is_text.get(descriptor):
            return real_write(descriptor, data)
        real_write(descriptor, bytes(data).replace(b"\n", b"\r\n"))
        return len(data)

    _patch(os, O_BINARY=_BINARY, open=open_, write=write)


def _imitate_locale() -> None:
    real_open = builtins.open

    def open_(
        file: Any,
        mode: str = "r",
        buffering: int = -1,
        encoding: Any = None,
        *args: Any,
        **named: Any,
    ) -> Any:
        if "b" not in mode and encoding in (None, "locale"):
            encoding = "cp1252"
        return real_open(file, mode, buffering, encoding, *args, **named)

    _patch(builtins, open=open_)
    _patch(io, open=open_, text_encoding=lambda encoding, *_: encoding or "locale")


def _imitate_socket_options() -> None:
    real = socket.socket.setsockopt

    def setsockopt(self: socket.socket, level: int, option: int, value: Any) -> None:
        if level == socket.SOL_SOCKET:
            if option == socket.SO_REUSEADDR:
                raise OSError(errno.EINVAL, "On Windows this lets another process take the port")
            if option == _EXCLUSIVE_ADDRESS:
                return
            if option == socket.SO_LINGER:
                value = struct.pack("ii", *struct.unpack("HH", value))
        real(self, level, option, value)

    _patch(socket, SO_EXCLUSIVEADDRUSE=_EXCLUSIVE_ADDRESS)
    _patch(socket.socket, setsockopt=setsockopt)
