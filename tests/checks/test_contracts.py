import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from punchin.adapters.client.transports.zeromq import ZmqTransport
from punchin.adapters.host.router import Router
from punchin.journal import DiskStore, MemoryStore
from punchin.testing import contracts
from punchin.testing.faults import FaultyStore
from punchin.testing.loopback import Loopback, LoopbackTransport

SECRET = "s" * 32


class TestDiskStore(contracts.StoreContract):
    @pytest.fixture
    def store(self, tmp_path):
        return DiskStore(tmp_path / "journal")


class TestMemoryStore(contracts.StoreContract):
    @pytest.fixture(params=[MemoryStore, FaultyStore])
    def store(self, request):
        return request.param()


class TestZmqTransport(contracts.TransportContract):
    @pytest.fixture
    def endpoint(self):
        with closing(Router(SECRET)) as router:
            yield router

    @pytest.fixture
    def transport(self, endpoint):
        return ZmqTransport(endpoint=f"tcp://127.0.0.1:{endpoint.port}", secret=SECRET)


def wall_clock_loopback():
    return Loopback(time.monotonic, lambda: time.sleep(0))


class TestLoopbackTransport(contracts.TransportContract):
    @pytest.fixture
    def loopback(self):
        return wall_clock_loopback()

    @pytest.fixture
    def endpoint(self, loopback):
        return loopback.listen(None)

    @pytest.fixture
    def transport(self, loopback):
        return LoopbackTransport(loopback)


def test_a_store_that_overwrites_breaks_the_contract():
    class Overwriting(MemoryStore):
        def create(self, name):
            self.contents.pop(name, None)
            return super().create(name)

    with pytest.raises(pytest.fail.Exception):
        contracts.StoreContract().test_a_file_is_never_replaced(Overwriting())


def test_a_transport_that_retries_breaks_the_contract():
    class Retrying(LoopbackTransport):
        def exchange(self, request, timeout):
            return super().exchange(request, timeout / 2) or super().exchange(request, timeout / 2)

    loopback = wall_clock_loopback()
    endpoint, test = loopback.listen(None), contracts.TransportContract()

    with (
        ThreadPoolExecutor(2) as threads,
        closing(Retrying(loopback)) as transport,
        pytest.raises(AssertionError, match=r"more than once|arrived again"),
    ):
        test.test_silence_is_none_and_nothing_is_sent_twice(transport, endpoint, threads)
