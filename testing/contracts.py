"""The tests that a custom `Store` or `Transport` must pass. Inherit them in a pytest class."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from typing import Any

import pytest

from ..adapters.client.errors import NotConnected
from ..adapters.client.transports import Transport
from ..adapters.host.endpoint import Endpoint
from ..journal import FileName, Store
from .simulation import simulate

_FIRST, _SECOND = FileName("0run00000001", 1, 1), FileName("0run00000001", 2, 40)
_PATIENCE = 20.0


class StoreContract:
    """Define a `store` fixture that gives an empty store."""

    def test_it_starts_empty(self, store: Store) -> None:
        assert (store.runs(), store.files(_FIRST.run)) == ([], [])

    def test_writes_can_be_read_at_once_and_in_order(self, store: Store) -> None:
        chunks = [b"\r\n\x1a\x00", bytes(range(256)) * 8192, b"\n"]
        with closing(store.create(_FIRST)) as file:
            assert store.read(_FIRST) == b""
            for chunk in chunks:
                file.write(chunk)
            assert store.read(_FIRST) == b"".join(chunks)

    def test_a_file_outlasts_its_sync_and_its_closing(self, store: Store) -> None:
        with closing(store.create(_FIRST)) as file:
            file.write(b"one")
            file.sync()
            file.write(b"two")
        assert store.read(_FIRST) == b"onetwo"

    def test_a_file_is_never_replaced(self, store: Store) -> None:
        with closing(store.create(_FIRST)) as file:
            file.write(b"kept")
        with pytest.raises(OSError):
            store.create(_FIRST)
        assert store.read(_FIRST) == b"kept"

    def test_runs_sort_by_name_and_files_by_number(self, store: Store) -> None:
        files = [FileName("0run00000002", number, number * 7) for number in (10, 9, 1_000_000)]
        for name in (*files, _FIRST):
            store.create(name).close()
        assert store.runs() == [_FIRST.run, "0run00000002"]
        assert store.files("0run00000002") == sorted(files)

    def test_deleting_takes_one_file_and_a_run_goes_with_its_last(self, store: Store) -> None:
        for name in (_FIRST, _SECOND):
            store.create(name).close()
        store.delete(_FIRST)
        assert store.files(_FIRST.run) == [_SECOND]
        store.delete(_SECOND)
        assert store.runs() == []

    def test_a_missing_file_is_an_os_error(self, store: Store) -> None:
        for use in (store.read, store.delete):
            with pytest.raises(OSError):
                use(_FIRST)

    def test_a_receipt_outlives_a_crash(self, store: Store) -> None:
        with simulate(journal=store) as live:
            plan = live.plan_play()
            plan.confirm()
            live.simulation.kill_script()
            live.simulation.start_script()
            assert live.call(plan.tool, plan.confirmation)["replayed"]


class TransportContract:
    """Define `transport` and `endpoint` fixtures: the two ends of one wire, on the wall clock."""

    @pytest.fixture
    def threads(self, transport: Transport) -> Iterator[ThreadPoolExecutor]:
        with ThreadPoolExecutor(2) as threads, closing(transport):
            yield threads

    def test_any_bytes_go_and_come_back_unchanged(
        self, transport: Transport, endpoint: Endpoint, threads: ThreadPoolExecutor
    ) -> None:
        request = bytes(range(256)) * 128
        reply = threads.submit(transport.exchange, request, _PATIENCE)
        endpoint.send(_route_of(request, endpoint), request[::-1])
        assert _result(reply, endpoint) == request[::-1]

    def test_silence_is_none_and_nothing_is_sent_twice(
        self, transport: Transport, endpoint: Endpoint, threads: ThreadPoolExecutor
    ) -> None:
        self._time_out(transport, endpoint, threads)
        threads.submit(transport.exchange, b"next", _PATIENCE)
        _route_of(b"next", endpoint)

    def test_a_late_reply_is_not_taken_for_the_next(
        self, transport: Transport, endpoint: Endpoint, threads: ThreadPoolExecutor
    ) -> None:
        abandoned = self._time_out(transport, endpoint, threads)
        reply = threads.submit(transport.exchange, b"next", _PATIENCE)
        route = _route_of(b"next", endpoint)
        endpoint.send(abandoned, b"late")
        endpoint.send(route, b"on time")
        assert _result(reply, endpoint) == b"on time"

    def test_no_thread_waits_for_another_threads_reply(
        self, transport: Transport, endpoint: Endpoint, threads: ThreadPoolExecutor
    ) -> None:
        slow = threads.submit(transport.exchange, b"slow", _PATIENCE)
        slow_route = _route_of(b"slow", endpoint)
        quick = threads.submit(transport.exchange, b"quick", _PATIENCE)
        endpoint.send(_route_of(b"quick", endpoint), b"second")
        assert (_result(quick, endpoint), slow.done()) == (b"second", False)
        endpoint.send(slow_route, b"first")
        assert _result(slow, endpoint) == b"first"

    def test_closing_ends_an_exchange_without_calling_it_unsent(
        self, transport: Transport, endpoint: Endpoint, threads: ThreadPoolExecutor
    ) -> None:
        reply = threads.submit(transport.exchange, b"sent", 3 * _PATIENCE)
        _route_of(b"sent", endpoint)
        transport.close()
        assert _result(reply, endpoint) is None
        with pytest.raises(NotConnected):
            transport.exchange(b"too late", _PATIENCE)

    def test_a_lost_peer_does_not_make_a_request_unsent(
        self, transport: Transport, endpoint: Endpoint, threads: ThreadPoolExecutor
    ) -> None:
        reply = threads.submit(transport.exchange, b"sent", _PATIENCE / 4)
        _route_of(b"sent", endpoint)
        endpoint.close()
        assert reply.result(_PATIENCE) is None

    def _time_out(
        self, transport: Transport, endpoint: Endpoint, threads: ThreadPoolExecutor
    ) -> object:
        """Leave one request unanswered. A busy computer may need longer just to connect."""
        for timeout in (0.2, 1.0, 5.0):
            began, reply = transport.now(), threads.submit(transport.exchange, b"lost", timeout)
            arrivals = list(_arrivals(endpoint, reply.done))
            with suppress(NotConnected):
                assert reply.result() is None
                assert transport.now() - began >= timeout
                arrivals = arrivals or [next(_arrivals(endpoint, lambda: False))]
                assert len(arrivals) == 1, "The request was sent more than once."
                return arrivals[0][0]
        raise AssertionError("The transport never connected.")


def _arrivals(endpoint: Endpoint, done: Any) -> Iterator[tuple[object, bytes]]:
    give_up = time.monotonic() + _PATIENCE
    while not done():
        assert time.monotonic() < give_up, "The exchange does not get on."
        if received := endpoint.receive():
            yield received
        else:
            time.sleep(0.001)


def _route_of(request: bytes, endpoint: Endpoint) -> object:
    route, received = next(_arrivals(endpoint, lambda: False))
    assert received == request, "Something else arrived, or something arrived again."
    return route


def _result(reply: Any, endpoint: Endpoint) -> bytes | None:
    assert not list(_arrivals(endpoint, reply.done)), "A request was sent more than once."
    return reply.result()
