"""The transport to a Live in another process, on pyzmq."""

import itertools
import math
import os
import struct
import threading
import time
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import zmq

from ..host.home import home as default_home
from ..host.zmtp import MAX_MESSAGE_BYTES, USER_NAME
from .abandoning import SLICE_SECONDS, stop_if_abandoned
from .discovery import Absent, Address, Answer, FixedLive, LocalLive, Quit
from .errors import NoAnswer, NotConnected

_T = TypeVar("_T")

_MAX_IDLE_SOCKETS = 4
_KNOCK_SECONDS = 0.5
_CONNECT_MILLISECONDS = 400  # Windows takes seconds to report a closed port.
_ENDINGS = (
    zmq.EVENT_CLOSED
    | zmq.EVENT_DISCONNECTED
    | zmq.EVENT_HANDSHAKE_FAILED_AUTH
    | zmq.EVENT_HANDSHAKE_FAILED_PROTOCOL
)
_STAYS = "If it was started again, connect again: a client never moves to another Live by itself."
_REJOINS = "The next call looks for a running Live again; check which Set that one has open."
_monitor_numbers = itertools.count()


class ZmqTransport:
    """A `Transport` that finds Live through the connection files in `home`, or at `endpoint`.

    It opens nothing before the first exchange, which waits up to `wait` seconds for Live to
    start. `instance`, or else PUNCHIN_LIVE, picks one of several Lives by pid or instance.
    With `rejoin`, the exchange that finds its Live gone fails, and the next one looks afresh.
    """

    def __init__(
        self,
        home: Path | None = None,
        *,
        endpoint: str | None = None,
        secret: str | None = None,
        instance: str | int | None = None,
        wait: float = 0.0,
        rejoin: bool = False,
    ) -> None:
        if endpoint is None and secret is None:
            choice = os.environ.get("PUNCHIN_LIVE", "") if instance is None else str(instance)
            self._live = LocalLive(home or default_home(), choice.strip() or None)
        elif instance is None:
            self._live = FixedLive(endpoint, secret)
        else:
            raise NotConnected("Give either an instance, or an endpoint and its secret.")
        self._wait = wait
        self._rejoin = rejoin
        self._found = False
        self._finding = threading.Lock()
        self._pool = _Pool()
        # Left to the garbage collector, a context can wait for ever on its own sockets.
        weakref.finalize(self, self._pool.close)

    def exchange(self, request: bytes, timeout: float) -> bytes | None:
        if len(request) > MAX_MESSAGE_BYTES:
            raise NotConnected(
                f"The request has {len(request):,} bytes; Live takes at most {MAX_MESSAGE_BYTES:,}."
            )
        with self._pool as pool:
            if not self._found:
                self._keep_trying(self._find, self.now() + self._wait, NotConnected)
            deadline = self.now() + timeout
            try:
                dealer = self._keep_trying(
                    lambda: self._send(request, deadline), deadline, NoAnswer
                )
            except Quit as gone:
                self._found = not self._rejoin
                raise NotConnected(f"{gone} {_REJOINS if self._rejoin else _STAYS}") from None
            reply = None
            try:
                reply = dealer.receive(deadline)
            finally:
                # A socket that is still owed a reply would hand it to the next request.
                pool.release(dealer, reusable=reply is not None)
            return reply

    def now(self) -> float:
        return time.monotonic()

    def close(self) -> None:
        self._pool.close()

    def _keep_trying(
        self, attempt: Callable[[], _T], deadline: float, failure: type[NotConnected]
    ) -> _T:
        while True:
            try:
                return attempt()
            except Absent as absence:
                self._pool.require_open()
                left = deadline - self.now()
                if not left > 0:
                    raise failure(str(absence)) from None
            stop_if_abandoned()
            time.sleep(min(left, SLICE_SECONDS))

    def _find(self) -> None:
        knocked: list[_Dealer] = []
        chosen = None

        def knock(address: Address) -> Answer:
            knocked.append(self._pool.connect(address))
            return knocked[-1].log_in(self.now() + _KNOCK_SECONDS)

        with self._finding:
            try:
                if not self._found:
                    chosen = self._live.find(knock)
                    self._found = True
            finally:
                for dealer in knocked:
                    self._pool.release(dealer, dealer.logged_in and dealer.address == chosen)

    def _send(self, request: bytes, deadline: float) -> "_Dealer":
        dealer = self._pool.take_idle() or self._pool.connect(self._live.address())
        try:
            answer = dealer.log_in(deadline)
            if answer is not Answer.ACCEPTED:
                raise self._live.failure(answer)
            if not dealer.send(request):
                raise self._live.failure(Answer.CLOSED)
        except BaseException:
            self._pool.release(dealer, reusable=False)
            raise
        return dealer


class _Pool:
    """Lends each exchange a socket of its own. Exchanges run inside `with pool`."""

    def __init__(self) -> None:
        self._closed = False
        self._lock = threading.RLock()  # A signal handler may call close() while it is held.
        self._context: zmq.Context[zmq.Socket[bytes]] | None = None
        self._dealers: set[_Dealer] = set()
        self._idle: list[_Dealer] = []
        self._exchanges = 0

    def __enter__(self) -> "_Pool":
        with self._lock:
            self.require_open()
            self._exchanges += 1
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._exchanges -= 1
            if self._closed:
                self.close()

    def require_open(self) -> None:
        if self._closed:
            raise NotConnected("This connection has been closed.")

    def connect(self, address: Address) -> "_Dealer":
        with self._lock:
            self.require_open()
            try:
                self._context = self._context or zmq.Context()
                dealer = _Dealer(self._context, address, lambda: self._closed)
            except zmq.ZMQError as error:
                raise NotConnected(f"Cannot connect to {address.endpoint}: {error}.") from error
            self._dealers.add(dealer)
            return dealer

    def take_idle(self) -> "_Dealer | None":
        with self._lock:
            while self._idle:
                dealer = self._idle.pop()
                if dealer.is_quiet():
                    return dealer
                self.release(dealer, reusable=False)
            return None

    def release(self, dealer: "_Dealer", reusable: bool) -> None:
        with self._lock:
            if reusable and len(self._idle) < _MAX_IDLE_SOCKETS:
                self._idle.append(dealer)
            else:
                self._dealers.remove(dealer)
                dealer.close()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            # No thread may close a socket that another is using, so the last one out tidies up.
            if self._context and not self._exchanges:
                context, self._context = self._context, None
                self._idle.clear()
                while self._dealers:
                    self._dealers.pop().close()
                context.destroy(linger=0)


class _Dealer:
    """One connection, with a monitor that speaks only when the connection has ended."""

    def __init__(
        self,
        context: "zmq.Context[zmq.Socket[bytes]]",
        address: Address,
        closed: Callable[[], bool],
    ) -> None:
        self.address = address
        self.logged_in = False
        self._closed = closed
        self._socket = context.socket(zmq.DEALER)
        self._socket.linger = 0
        # Together these keep libzmq from saving a request for whoever listens here next.
        self._socket.immediate = 1
        self._socket.reconnect_ivl = -1
        self._socket.connect_timeout = _CONNECT_MILLISECONDS
        self._socket.handshake_ivl = 0  # Live can stall for any length of time.
        self._socket.plain_username = USER_NAME
        self._socket.plain_password = address.secret.encode()
        self._monitor = self._socket.get_monitor_socket(
            _ENDINGS, f"inproc://monitor-{next(_monitor_numbers)}"
        )
        self._poller = zmq.Poller()
        self._poller.register(self._monitor, zmq.POLLIN)
        self._poller.register(self._socket, zmq.POLLOUT)  # Writable means logged in.
        self._socket.connect(address.endpoint)

    def log_in(self, deadline: float) -> Answer:
        if self.logged_in:
            return Answer.ACCEPTED
        ready = self._wait(deadline)
        if self._monitor in ready:
            (event,) = struct.unpack_from("=H", self._monitor.recv_multipart()[0])
            return Answer.REFUSED if event == zmq.EVENT_HANDSHAKE_FAILED_AUTH else Answer.CLOSED
        if not ready:
            return Answer.SILENT
        self.logged_in = True
        self._poller.modify(self._socket, zmq.POLLIN)
        return Answer.ACCEPTED

    def is_quiet(self) -> bool:
        return not self._poller.poll(0)

    def send(self, request: bytes) -> bool:
        try:
            self._socket.send(request, zmq.DONTWAIT)
        except zmq.Again:
            return False
        return True

    def receive(self, deadline: float) -> bytes | None:
        if self._socket not in self._wait(deadline):
            return None
        try:
            return self._socket.recv(zmq.DONTWAIT)
        except zmq.Again:  # The connection dropped, and libzmq discarded the reply with it.
            return None

    def close(self) -> None:
        # The monitor goes first, or libzmq's thread blocks on telling it of the closing.
        self._socket.disable_monitor()
        self._monitor.close(linger=0)
        self._socket.close()

    def _wait(self, deadline: float) -> dict[object, int]:
        while True:
            left = max(0.0, deadline - time.monotonic())
            ready = self._poller.poll(math.ceil(min(left, SLICE_SECONDS) * 1000))
            if ready or not left or self._closed():
                return dict(ready)
            stop_if_abandoned()
