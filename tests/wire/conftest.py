import socket
from contextlib import ExitStack, closing

import pytest
import zmq
from wire.peers import LOGIN, READY, SECRET, EchoLive, until

from punchin.adapters.client.transports.zeromq import ZmqTransport
from punchin.adapters.host.router import Router


@pytest.fixture
def cleanup():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def router():
    with closing(Router(SECRET)) as router:
        yield router


@pytest.fixture
def call(cleanup):
    """Open a plain non-blocking socket to a router, and send it some first bytes."""

    def call(router, data=b""):
        caller = cleanup.enter_context(socket.create_connection(("127.0.0.1", router.port)))
        caller.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        caller.sendall(data)
        caller.setblocking(False)
        return caller

    return call


@pytest.fixture
def log_in(call):
    def log_in(router):
        caller, heard = call(router, LOGIN), bytearray()

        def is_ready():
            assert router.receive() is None
            try:
                heard.extend(caller.recv(1024))
            except BlockingIOError:
                return False
            return heard.endswith(READY)

        until(is_ready)
        return caller

    return log_in


@pytest.fixture
def libzmq(cleanup):
    """Make a pyzmq socket that is ready to connect."""
    context = zmq.Context()
    cleanup.callback(context.term)

    def libzmq(kind=zmq.DEALER, secret=SECRET):
        client = cleanup.enter_context(context.socket(kind))
        client.linger = 0
        if secret:
            client.plain_username, client.plain_password = b"punchin", secret.encode()
        return client

    return libzmq


@pytest.fixture
def start_live(tmp_path, cleanup):
    def start_live(**options):
        live = EchoLive(tmp_path, **options)
        cleanup.callback(live.stop)
        return live

    return start_live


@pytest.fixture
def connect(tmp_path, cleanup, monkeypatch):
    monkeypatch.delenv("PUNCHIN_LIVE", raising=False)
    return lambda **options: cleanup.enter_context(closing(ZmqTransport(tmp_path, **options)))
