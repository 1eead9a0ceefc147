"""A ZeroMQ ROUTER socket on loopback that works only when it is called, and never blocks."""

import socket
import struct
import sys
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from selectors import EVENT_READ, EVENT_WRITE, DefaultSelector

from attrs import define, frozen

from .zmtp import Conversation, ProtocolError

LOOPBACK = "127.0.0.1"
MAX_PEERS = 64
MAX_LOGINS = 64
MAX_UNREAD_BYTES = 16 << 20
LOGIN_SECONDS = 5.0

_LONGEST_TICK = 0.1
# How long a peer can count on to take its next step, before it may have to make way.
_GRACE_SECONDS = 0.5
_READ_BYTES = 64 << 10
_STEPS_A_CALL = 32
_WRITES_A_STEP = 8
_RESET_ON_CLOSE = struct.pack("HH" if sys.platform == "win32" else "ii", 1, 0)
# A send to a peer that has gone raises SIGPIPE, which ends a program that does not ignore it.
# Linux has a flag against that, and macOS a socket option that Python does not name.
_SEND_FLAGS: int = getattr(socket, "MSG_NOSIGNAL", 0)
_SO_NOSIGPIPE = 0x1022 if sys.platform == "darwin" else None


@define(eq=False)
class _Peer:
    socket: socket.socket
    conversation: Conversation
    awaits_room: bool = False
    replies_owed: int = 0
    active_at: float = 0.0


@frozen
class Route:
    """The way back to whoever sent a request."""

    peer: _Peer
    envelope: tuple[bytes, ...]


class Router:
    """Serves DEALER and REQ clients that log in with `secret`.

    A message's last frame is the request. Any frames before it come back with the reply.
    Whoever knows the secret always gets in: if there is no room, the idlest peer makes way.
    """

    def __init__(
        self, secret: str, port: int = 0, clock: Callable[[], float] = time.perf_counter
    ) -> None:
        self._secret = secret
        self._clock = clock
        self._listener = _listen(port)
        self.port: int = self._listener.getsockname()[1]
        self.busy = False
        """Whether the last `receive` got anywhere, so that more is likely to follow at once."""
        # Plain select() fails on descriptors past 1023, and Live holds many files open.
        self._selector = DefaultSelector()
        self._selector.register(self._listener, EVENT_READ)
        self._closed = False
        self._peers: set[_Peer] = set()
        self._turns: deque[_Peer] = deque()
        self._login_time_left: dict[_Peer, float] = {}
        self._last_call = 0.0

    def receive(self, wait: float = 0.0) -> tuple[Route, bytes] | None:
        """Return the next request, taking peers in turn, or None after at most `wait` seconds.

        Each call does a bounded amount of work. If that ends it early, `busy` is true.
        """
        self.busy = False
        if self._closed:
            return None
        if self._login_time_left:
            self._expire_logins()
        give_up = time.perf_counter() + wait if wait > 0 else 0.0
        steps = 0
        while steps < _STEPS_A_CALL:
            ready = self._selector.select(0 if self._turns else wait)
            if not ready and not self._turns:
                break
            for key, events in ready:
                if key.data is None:
                    self._accept()
                else:
                    self._move_bytes(key.data, events)
            steps += len(ready) + len(self._turns)
            for _ in range(len(self._turns)):
                # A login can have ended a peer whose turn was to come.
                if self._turns and (request := self._take_turn(self._turns.popleft())):
                    return request
            wait = give_up - time.perf_counter()
        return None

    def send(self, route: Route, reply: bytes) -> None:
        """Send what the socket takes now, and the rest during later calls of `receive`."""
        if self.is_open(route):
            route.peer.replies_owed -= 1
            route.peer.active_at = self._clock()
            route.peer.conversation.send(route.envelope, reply)
            self._write(route.peer)

    def is_open(self, route: Route) -> bool:
        return route.peer in self._peers

    def close(self) -> None:
        self._closed = True
        for peer in list(self._peers):
            self._drop(peer)
        self._selector.close()
        self._listener.close()

    def _accept(self) -> None:
        if len(self._login_time_left) == MAX_LOGINS:
            oldest, time_left = next(iter(self._login_time_left.items()))
            if time_left > LOGIN_SECONDS - _GRACE_SECONDS:
                return  # The caller keeps its place in the system's queue.
            self._drop(oldest)
        try:
            accepted, _ = self._listener.accept()
        except OSError:  # The caller has gone again, or Live has no descriptor to spare.
            return
        self.busy = True
        peer = _Peer(accepted, Conversation(self._secret))
        try:
            accepted.setblocking(False)
            accepted.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            # On Windows a connection that is still closing keeps the next run off a fixed port.
            accepted.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, _RESET_ON_CLOSE)
            if _SO_NOSIGPIPE:
                accepted.setsockopt(socket.SOL_SOCKET, _SO_NOSIGPIPE, 1)
            self._selector.register(accepted, EVENT_READ, peer)
        except OSError:
            accepted.close()
            return
        if not self._login_time_left:
            self._last_call = self._clock()
        self._peers.add(peer)
        self._login_time_left[peer] = LOGIN_SECONDS
        self._write(peer)

    def _admit(self, newcomer: _Peer) -> None:
        del self._login_time_left[newcomer]
        now = newcomer.active_at = self._clock()

        def need(peer: _Peer) -> tuple[bool, float]:
            return peer.replies_owed > 0 or now - peer.active_at < _GRACE_SECONDS, peer.active_at

        others = self._peers - self._login_time_left.keys() - {newcomer}
        if len(others) == MAX_PEERS:
            self._drop(min(others, key=need))

    def _expire_logins(self) -> None:
        now = self._clock()
        # A stall counts as one tick: nobody could have logged in during it.
        served = min(now - self._last_call, _LONGEST_TICK)
        self._last_call = now
        for peer in list(self._login_time_left):
            self._login_time_left[peer] -= served
            if self._login_time_left[peer] < 0:
                self._drop(peer)

    def _move_bytes(self, peer: _Peer, events: int) -> None:
        if events & EVENT_WRITE and peer in self._peers:
            self.busy = True
            self._write(peer)
        # A peer is read only once its last bytes are used up, so TCP holds back a flood.
        if events & EVENT_READ and peer in self._peers and peer.conversation.needs_bytes:
            self._read(peer)

    def _read(self, peer: _Peer) -> None:
        try:
            data = peer.socket.recv(_READ_BYTES)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        if not data:
            self._drop(peer)
            return
        peer.conversation.feed(data)
        if peer in self._login_time_left:
            # A login is a few cheap turns, which must not each wait for everyone's requests.
            self._turns.appendleft(peer)
        else:
            self._turns.append(peer)

    def _take_turn(self, peer: _Peer) -> tuple[Route, bytes] | None:
        self.busy = True
        conversation = peer.conversation
        try:
            message = conversation.next_message()
        except ProtocolError:
            self._drop(peer)
            return None
        if conversation.logged_in and peer in self._login_time_left:
            self._admit(peer)
        if not conversation.needs_bytes:
            self._turns.append(peer)
        if conversation.outbox:
            self._write(peer)
        if message is None:
            return None
        peer.replies_owed += 1
        peer.active_at = self._clock()
        return Route(peer, tuple(message[:-1])), message[-1]

    def _write(self, peer: _Peer) -> None:
        outbox = peer.conversation.outbox
        try:
            for _ in range(_WRITES_A_STEP):
                del outbox[: peer.socket.send(outbox, _SEND_FLAGS)]
                if not outbox:
                    break
        except BlockingIOError:
            pass
        except OSError:
            self._drop(peer)
            return
        if len(outbox) > MAX_UNREAD_BYTES:
            self._drop(peer)
        elif peer.awaits_room != bool(outbox):
            peer.awaits_room = bool(outbox)
            events = EVENT_READ | EVENT_WRITE if outbox else EVENT_READ
            self._selector.modify(peer.socket, events, peer)

    def _drop(self, peer: _Peer) -> None:
        self._peers.remove(peer)
        self._login_time_left.pop(peer, None)
        if peer in self._turns:
            self._turns.remove(peer)
        self._selector.unregister(peer.socket)
        peer.conversation.discard()
        with suppress(OSError):
            peer.socket.close()


def _listen(port: int) -> socket.socket:
    listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM)
    try:
        if sys.platform == "win32":  # There, SO_REUSEADDR would let others take the port.
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_EXCLUSIVEADDRUSE, 1)
        else:
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((LOOPBACK, port))
        listener.listen(2 * MAX_PEERS)
        listener.setblocking(False)
    except BaseException:
        listener.close()
        raise
    return listener
