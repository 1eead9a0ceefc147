"""One ZeroMQ connection."""

import itertools
import struct

import zmq

from ...host.zmtp import USER_NAME
from .discovery import Address, Answer

_CONNECT_MILLISECONDS = 400  # Windows takes seconds to report a closed port.
_ENDINGS = (
    zmq.EVENT_CLOSED
    | zmq.EVENT_DISCONNECTED
    | zmq.EVENT_HANDSHAKE_FAILED_AUTH
    | zmq.EVENT_HANDSHAKE_FAILED_PROTOCOL
)
_monitor_numbers = itertools.count()


class Dealer:
    """Its monitor speaks only when the connection has ended. Nothing here blocks."""

    def __init__(self, context: "zmq.Context[zmq.Socket[bytes]]", address: Address) -> None:
        self.address = address
        self.was_logged_in = False
        self._answer = Answer.SILENT
        self._socket = context.socket(zmq.DEALER)
        self._socket.linger = 0
        # Together these keep libzmq from saving a request for whoever listens here next.
        self._socket.immediate = 1
        self._socket.reconnect_ivl = -1
        self._socket.connect_timeout = _CONNECT_MILLISECONDS
        self._socket.handshake_ivl = 0  # A server can stall for any length of time.
        self._socket.sndhwm = 0  # An emergency stop must never find the queue full.
        self._socket.plain_username = USER_NAME
        self._socket.plain_password = address.secret.encode()
        self._monitor = self._socket.get_monitor_socket(
            _ENDINGS, f"inproc://monitor-{next(_monitor_numbers)}"
        )
        self._socket.connect(address.endpoint)

    def state(self) -> Answer:
        """`SILENT` until it has logged in, then `ACCEPTED` until it ends."""
        if self._monitor.get(zmq.EVENTS) & zmq.POLLIN:  # pyright: ignore[reportOperatorIssue]
            (event,) = struct.unpack_from("=H", self._monitor.recv_multipart()[0])
            if self._answer in (Answer.SILENT, Answer.ACCEPTED):
                refused = event == zmq.EVENT_HANDSHAKE_FAILED_AUTH
                self._answer = Answer.REFUSED if refused else Answer.CLOSED
        elif self._answer is Answer.SILENT and self._socket.poll(0, zmq.POLLOUT):
            self._answer, self.was_logged_in = Answer.ACCEPTED, True
        return self._answer

    def watched(self) -> "list[tuple[zmq.Socket[bytes], int]]":
        """What to poll for news. Writable means logged in."""
        news = zmq.POLLOUT if self._answer is Answer.SILENT else zmq.POLLIN
        return [(self._monitor, zmq.POLLIN), (self._socket, news)]

    def send(self, id: bytes, request: bytes) -> bool:
        """The ID goes in a frame of its own, which the server sends back with the reply."""
        try:
            self._socket.send_multipart([id, request], zmq.DONTWAIT)
        except zmq.Again:
            self._answer = Answer.CLOSED
            return False
        return True

    def receive(self) -> tuple[bytes, bytes] | None:
        try:
            frames = self._socket.recv_multipart(zmq.DONTWAIT)
        except zmq.Again:
            return None
        return frames[0], frames[-1]

    def close(self) -> None:
        # The monitor goes first, or libzmq's thread blocks on telling it of the closing.
        self._socket.disable_monitor()
        self._monitor.close(linger=0)
        self._socket.close()
