"""Any number of exchanges on one connection, matched to their replies by ID.

A ZeroMQ socket belongs to one thread, and asyncio's loop on Windows cannot watch one. So one thread
owns the connection, and callers hand it their requests through a queue. They take no lock, so a
signal handler can cancel a command even while the call that it interrupted is waiting.
"""

import itertools
import math
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from queue import Empty, SimpleQueue

import zmq
from attrs import define

from ..errors import NoAnswer, NotConnected, Rejoined
from .dealer import Dealer
from .discovery import Absent, Address, Answer, FixedServer, LocalServer, Quit

Result = bytes | Exception | None

ID_BYTES = 8

_RETRY_SECONDS = 0.05
_KNOCK_SECONDS = 0.5
_LONGEST_POLL_SECONDS = 60.0
_STAYS = "If it was started again, connect again: a client never moves to another by itself."
_LOOKS_AGAIN = "The next call looks for a running one again."
_MOVED = "The next call goes to the one that runs now; check what that one has open."


@define(eq=False)
class Exchange:
    """`deliver` is called once, in the connection's thread, unless it was `abandoned` unsent."""

    request: bytes
    timeout: float
    deliver: Callable[[Result], object]
    # First the time by which a server must be found. Its `timeout` starts only then.
    give_up: float
    is_timed: bool = False
    abandoned: bool = False


class Multiplexer:
    def __init__(self, server: FixedServer | LocalServer, *, rejoin: bool) -> None:
        self._server, self._rejoin = server, rejoin
        self._arrivals: SimpleQueue[Exchange] = SimpleQueue()
        self._closed = False
        self._bell, self._ringer = socket.socketpair()
        self._ringer.setblocking(False)
        # Only the thread touches these.
        self._context: zmq.Context[zmq.Socket[bytes]] = zmq.Context()
        self._dealer: Dealer | None = None
        self._unsent: list[Exchange] = []
        self._sent: dict[bytes, Exchange] = {}
        self._ids = itertools.count()
        self._thread = threading.Thread(target=self._run, name="punchin connection", daemon=True)
        self._thread.start()

    def submit(self, exchange: Exchange) -> None:
        self._arrivals.put(exchange)
        self._ring()
        if self._closed:  # The thread may have looked at the queue for the last time.
            self._refuse_arrivals()

    def close(self) -> None:
        self._closed = True
        self._ring()
        # The garbage collector can call this from any thread.
        if threading.current_thread() is not self._thread:
            self._thread.join()

    def _ring(self) -> None:
        with suppress(OSError):  # It is ringing already, or closed.
            self._ringer.send(b"!")

    def _run(self) -> None:
        try:
            while not self._closed:
                self._turn()
        finally:
            self._closed = True
            self._hang_up()
            self._fail_unsent(closed())
            self._refuse_arrivals()
            self._context.destroy(linger=0)
            self._bell.close()
            self._ringer.close()

    def _turn(self) -> None:
        self._unsent += self._new_arrivals()
        self._unsent = [each for each in self._unsent if not each.abandoned]
        self._receive()
        try:
            self._send()
        except Absent as absence:
            self._give_up_on_overdue(absence)
        except NotConnected as failure:
            self._fail_unsent(failure)
        except (OSError, zmq.ZMQError) as error:
            self._fail_unsent(NotConnected(f"Cannot connect: {error}."))
        self._expire_sent()
        self._wait()

    def _receive(self) -> None:
        if dealer := self._dealer:
            while received := dealer.receive():
                if exchange := self._sent.pop(received[0], None):
                    exchange.deliver(received[1])
            if dealer.was_logged_in and dealer.state() is not Answer.ACCEPTED:
                self._hang_up()

    def _send(self) -> None:
        if self._unsent and not self._server.is_found:
            self._find()
        for each in self._unsent:
            if not each.is_timed:
                each.give_up, each.is_timed = time.monotonic() + each.timeout, True
        while self._unsent:
            dealer, id = self._logged_in(), next(self._ids).to_bytes(ID_BYTES)
            if dealer.send(id, self._unsent[0].request):
                self._sent[id] = self._unsent.pop(0)

    def _logged_in(self) -> Dealer:
        try:
            self._dealer = self._dealer or Dealer(self._context, self._server.address())
            if (answer := self._dealer.state()) is Answer.ACCEPTED:
                return self._dealer
            if answer is not Answer.SILENT:
                self._hang_up()
            raise self._server.failure(answer)
        except Quit as gone:
            raise self._move_on(gone) from None
        except Absent:
            if self._rejoin and not self._dealer and (gone := self._server.replaced()):
                raise self._move_on(gone) from None
            raise

    def _move_on(self, gone: Quit) -> NotConnected:
        if not self._rejoin:
            return NotConnected(f"{gone} {_STAYS}")
        try:
            self._find()
        except NotConnected:
            return NotConnected(f"{gone} {_LOOKS_AGAIN}")
        return Rejoined(f"{gone} {_MOVED}")

    def _find(self) -> None:
        knocked: list[Dealer] = []

        def knock(address: Address) -> Answer:
            knocked.append(dealer := Dealer(self._context, address))
            give_up = time.monotonic() + _KNOCK_SECONDS
            while dealer.state() is Answer.SILENT and time.monotonic() < give_up:
                zmq.zmq_poll(dealer.watched(), _milliseconds(give_up - time.monotonic()))
            return dealer.state()

        chosen = None
        try:
            chosen = self._server.find(knock)
        finally:
            for dealer in knocked:
                if dealer.address == chosen:
                    self._dealer = dealer
                else:
                    dealer.close()

    def _give_up_on_overdue(self, absence: Absent) -> None:
        now = time.monotonic()
        for each in [each for each in self._unsent if not now < each.give_up]:
            self._unsent.remove(each)
            each.deliver((NoAnswer if each.is_timed else NotConnected)(str(absence)))
        if not self._unsent:  # A login that nobody waits for would be stale by the next call.
            self._hang_up()

    def _expire_sent(self) -> None:
        now = time.monotonic()
        overdue = [id for id, each in self._sent.items() if not now < each.give_up]
        for id in overdue:
            self._sent.pop(id).deliver(None)
        # A tunnel can die without a word, and resends would pile up behind a stall.
        if overdue and not self._sent:
            self._hang_up()

    def _wait(self) -> None:
        now = time.monotonic()
        seconds = [each.give_up - now for each in (*self._unsent, *self._sent.values())]
        seconds.append(_RETRY_SECONDS if self._unsent else _LONGEST_POLL_SECONDS)
        watched = self._dealer.watched() if self._dealer and (self._unsent or self._sent) else []
        bell = self._bell.fileno()
        if bell in dict(zmq.zmq_poll([(bell, zmq.POLLIN), *watched], _milliseconds(min(seconds)))):
            self._bell.recv(4096)

    def _hang_up(self) -> None:
        if dealer := self._dealer:
            self._dealer = None
            dealer.close()
        while self._sent:
            self._sent.popitem()[1].deliver(None)

    def _fail_unsent(self, failure: NotConnected) -> None:
        while self._unsent:
            self._unsent.pop().deliver(type(failure)(str(failure)))

    def _refuse_arrivals(self) -> None:
        for each in self._new_arrivals():
            each.deliver(closed())

    def _new_arrivals(self) -> Iterator[Exchange]:
        with suppress(Empty):
            while True:
                yield self._arrivals.get_nowait()


def closed() -> NotConnected:
    return NotConnected("This connection has been closed.")


def _milliseconds(seconds: float) -> int:
    return math.ceil(max(0.0, seconds) * 1000)
