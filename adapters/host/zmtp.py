"""The server side of one ZMTP 3.1 connection with a PLAIN login, without any I/O.

Live cannot load libzmq, so this speaks its protocol (rfc.zeromq.org/spec/37 and /spec/24).
"""

from collections.abc import Callable, Sequence
from hmac import compare_digest

USER_NAME = b"punchin"
MAX_SECRET_BYTES = 255
MAX_MESSAGE_BYTES = 1 << 20
MAX_MESSAGE_FRAMES = 8
MAX_COMMAND_BYTES = 1024

_MORE, _LONG, _COMMAND = 1, 2, 4
_FRAMES_A_TURN = 2 * MAX_MESSAGE_FRAMES
_MECHANISM = b"PLAIN".ljust(20, b"\0")
_GREETING = b"\xff" + bytes(8) + b"\x7f\x03\x01" + _MECHANISM + b"\x01" + bytes(31)
_WELCOME = b"\x07WELCOME"
_READY = b"\x05READY\x0bSocket-Type\x00\x00\x00\x06ROUTER"
# libzmq spells this name "\x05ERROR" in C, where \x05E is a single byte, and reports a failed
# login for no other spelling. Any other client fails on it too, as it should.
_LOGIN_REFUSED = b"\x5eRROR\x03400"
_PARTNERS = (b"DEALER", b"REQ", b"ROUTER")


class ProtocolError(Exception):
    """The peer broke the protocol or a limit, and its connection must be closed."""


class Conversation:
    """Takes a peer's bytes through `feed`, and leaves the bytes to send it in `outbox`."""

    def __init__(self, secret: str) -> None:
        self.outbox = bytearray(_GREETING)
        self.logged_in = False
        self.needs_bytes = True
        """Whether `next_message` can get no further with what it has been fed."""
        self._credentials = _short(USER_NAME) + _short(secret.encode())
        self._inbox = bytearray()
        self._greeted = False
        self._on_command: Callable[[bytes, bytes], None] = self._on_hello
        self._frames: list[bytes] = []
        self._room = MAX_MESSAGE_BYTES

    def feed(self, data: bytes) -> None:
        self._inbox += data
        self.needs_bytes = False

    def next_message(self) -> list[bytes] | None:
        """Return the frames of the next whole message, answering commands on the way.

        One call reads only a few frames, so that a run of heartbeats cannot hold up the caller.
        """
        self._greeted = self._greeted or self._take_greeting()
        for _ in range(_FRAMES_A_TURN):
            frame = self._take_frame() if self._greeted else None
            self.needs_bytes = frame is None or not self._inbox
            if frame is None:
                break
            flags, body = frame
            if flags & _COMMAND:
                self._on_command(*_split(body, 1))
                continue
            self._frames.append(body)
            self._room -= len(body)
            if not flags & _MORE:
                message, self._frames, self._room = self._frames, [], MAX_MESSAGE_BYTES
                return message
        return None

    def send(self, envelope: Sequence[bytes], body: bytes) -> None:
        for frame in envelope:
            self._put_frame(_MORE, frame)
        self._put_frame(0, body)

    def discard(self) -> None:
        """Free the buffers of a closed connection."""
        self.outbox, self._inbox, self._frames = bytearray(), bytearray(), []

    def _take_greeting(self) -> bool:
        inbox = self._inbox
        # Older versions and other protocols never send 64 bytes, so judge each as it comes.
        if inbox[:1] not in (b"", b"\xff") or inbox[9:10] not in (b"", b"\x7f"):
            raise ProtocolError("not a ZMTP greeting")
        if len(inbox) > 10 and inbox[10] < 3:
            raise ProtocolError("a ZMTP version before 3.0")
        if len(inbox) < len(_GREETING):
            return False
        if inbox[12:32] != _MECHANISM:
            raise ProtocolError("a mechanism other than PLAIN")
        del inbox[: len(_GREETING)]
        return True

    def _take_frame(self) -> tuple[int, bytes] | None:
        inbox = self._inbox
        if not inbox:
            return None
        flags = inbox[0]
        start = 9 if flags & _LONG else 2
        if len(inbox) < start:
            return None
        size = int.from_bytes(inbox[1:start])
        if size > self._size_limit(flags & ~_LONG):
            raise ProtocolError(f"a frame of {size} bytes is past the limit")
        end = start + size
        if len(inbox) < end:
            return None
        body = bytes(inbox[start:end])
        del inbox[:end]  # A bytearray drops its head without moving the rest.
        return flags, body

    def _size_limit(self, kind: int) -> int:
        if kind == _COMMAND:
            return MAX_COMMAND_BYTES
        if kind not in (0, _MORE):
            raise ProtocolError("unknown frame flags")
        if not self.logged_in:
            raise ProtocolError("a message before the login")
        if len(self._frames) == MAX_MESSAGE_FRAMES:
            raise ProtocolError("too many frames in one message")
        return self._room

    def _put_frame(self, flags: int, body: bytes) -> None:
        if len(body) > 255:
            self.outbox += bytes((flags | _LONG,)) + len(body).to_bytes(8)
        else:
            self.outbox += bytes((flags, len(body)))
        self.outbox += body

    def _on_hello(self, name: bytes, data: bytes) -> None:
        if name != b"HELLO":
            raise ProtocolError("expected HELLO")
        if compare_digest(data, self._credentials):
            self._put_frame(_COMMAND, _WELCOME)
            self._on_command = self._on_initiate
        else:
            # The peer hangs up first: a reset from our side could overtake the refusal.
            self._put_frame(_COMMAND, _LOGIN_REFUSED)
            self._on_command = self._on_command_after_refusal

    def _on_command_after_refusal(self, name: bytes, data: bytes) -> None:
        raise ProtocolError("a command after a refused login")

    def _on_initiate(self, name: bytes, data: bytes) -> None:
        if name != b"INITIATE":
            raise ProtocolError("expected INITIATE")
        if _properties(data).get(b"socket-type") not in _PARTNERS:
            raise ProtocolError("a socket type that cannot talk to a ROUTER")
        self._put_frame(_COMMAND, _READY)
        self._on_command = self._on_command_after_login
        self.logged_in = True

    def _on_command_after_login(self, name: bytes, data: bytes) -> None:
        if name == b"PING":
            context = data[2:18]  # After a time-to-live, which Live's stalls make meaningless.
            self._put_frame(_COMMAND, b"\x04PONG" + context)


def _short(field: bytes) -> bytes:
    return bytes((len(field),)) + field


def _split(data: bytes, width: int) -> tuple[bytes, bytes]:
    """Split off a field whose first `width` bytes give its length."""
    end = width + int.from_bytes(data[:width])
    if len(data) < end:
        raise ProtocolError("a command that is cut short")
    return data[width:end], data[end:]


def _properties(data: bytes) -> dict[bytes, bytes]:
    properties: dict[bytes, bytes] = {}
    while data:
        name, data = _split(data, 1)
        properties[name.lower()], data = _split(data, 4)
    return properties
