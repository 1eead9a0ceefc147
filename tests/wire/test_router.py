import os
import socket
import subprocess
import sys
from contextlib import closing
from types import SimpleNamespace

import pytest
import zmq
from wire.peers import (
    LOGIN,
    SECRET,
    frame,
    greeting,
    hello,
    initiate,
    long_header,
    next_request,
    offer,
    until,
    was_dropped,
)
from zmq.utils.monitor import recv_monitor_message

from punchin.adapters.host.router import (
    LOGIN_SECONDS,
    MAX_LOGINS,
    MAX_PEERS,
    MAX_UNREAD_BYTES,
    Router,
)
from punchin.adapters.host.zmtp import MAX_MESSAGE_BYTES


def serve_until(router, condition):
    """Keep the router working, with no request expected."""

    def step():
        assert router.receive(0.001) is None
        return condition()

    until(step)


def echo(router, client, *frames):
    client.send_multipart(frames)
    router.send(*next_request(router))
    serve_until(router, lambda: client.poll(0))
    return client.recv_multipart()


@pytest.mark.parametrize(
    ("kind", "frames"),
    [
        (zmq.DEALER, [b"request"]),
        (zmq.DEALER, [b""]),
        (zmq.DEALER, [b"id", b"", b"request"]),
        (zmq.DEALER, [bytes(MAX_MESSAGE_BYTES)]),
        (zmq.REQ, [b"request"]),
    ],
)
def test_libzmq_clients_get_their_reply_in_their_envelope(router, libzmq, kind, frames):
    client = libzmq(kind)
    if kind == zmq.REQ:
        client.req_correlate = 1
    client.connect(f"tcp://127.0.0.1:{router.port}")

    assert echo(router, client, *frames) == frames
    assert echo(router, client, b"again") == [b"again"]


@pytest.mark.parametrize(
    ("secret", "event"),
    [
        ("wrong", zmq.EVENT_HANDSHAKE_FAILED_AUTH),
        (None, zmq.EVENT_DISCONNECTED),
    ],
)
def test_libzmq_learns_of_a_failed_login_and_delivers_nothing(
    router, libzmq, cleanup, secret, event
):
    client = libzmq(secret=secret)
    monitor = cleanup.enter_context(client.get_monitor_socket(event))
    cleanup.callback(client.disable_monitor)
    client.connect(f"tcp://127.0.0.1:{router.port}")
    client.send(b"request")

    serve_until(router, lambda: monitor.poll(0))

    assert recv_monitor_message(monitor)["event"] == event


def test_libzmq_heartbeats_do_not_disturb_requests(router, libzmq):
    client = libzmq()
    client.heartbeat_ivl, client.heartbeat_timeout = 1, 60_000
    client.connect(f"tcp://127.0.0.1:{router.port}")
    echo(router, client, b"first")

    for _ in range(5):
        serve_until(router, lambda: router.busy)

    assert echo(router, client, b"second") == [b"second"]


def test_a_large_reply_passes_through_small_writes_a_little_each_call(router, libzmq, monkeypatch):
    writes, send = [], socket.socket.send

    def send_little(self, data, flags=0):
        writes.append(1)
        return send(self, data[:1024], flags)

    client, reply = libzmq(), os.urandom(2 << 20)
    client.connect(f"tcp://127.0.0.1:{router.port}")
    client.send(b"request")
    route, _ = next_request(router)
    monkeypatch.setattr(socket.socket, "send", send_little)

    router.send(route, reply)
    router.receive()

    assert 0 < len(writes) < 512
    serve_until(router, lambda: client.poll(0))
    assert client.recv() == reply


def test_a_request_can_come_a_byte_at_a_time(router, call):
    caller, stream = call(router), LOGIN + frame(b"request")
    for byte in stream[:-1]:
        caller.send(bytes([byte]))
        assert router.receive() is None

    caller.send(stream[-1:])

    assert next_request(router)[1] == b"request"


def test_busy_tells_progress_from_idleness(router, log_in):
    caller = log_in(router)
    assert (router.receive(), router.busy) == (None, False)

    caller.send(frame(b"request")[:4])
    serve_until(router, lambda: router.busy)

    assert (router.receive(), router.busy) == (None, False)


def test_a_message_past_the_limit_ends_its_connection(router, log_in):
    caller = log_in(router)

    caller.send(long_header(MAX_MESSAGE_BYTES + 1))

    serve_until(router, lambda: was_dropped(caller))


def test_a_flooding_peer_gets_one_turn_like_any_other(router, log_in):
    flooder, other = log_in(router), log_in(router)
    flooder.send(frame(b"flood") * 5000)
    next_request(router)
    other.send(frame(b"other") * 10)

    until(lambda: next_request(router)[1] == b"other")

    assert [next_request(router)[1] for _ in range(18)] == [b"flood", b"other"] * 9


def test_a_flooding_peer_is_not_read_faster_than_it_is_served(router, log_in):
    flooder, flood, sent = log_in(router), frame(b"ab") * (1 << 16), 0

    for _ in range(2000):
        sent += offer(flooder, flood[sent % 4 :])
        next_request(router)

    assert sent < 32 << 20  # What the system's buffers hold, of 500 MiB on offer.


def test_a_peer_that_never_reads_is_dropped(router, log_in):
    log_in(router).send(frame(b"request"))
    route, _ = next_request(router)

    router.send(route, bytes(MAX_UNREAD_BYTES - 9))
    assert router.is_open(route)
    for _ in range(2):
        router.send(route, bytes(MAX_UNREAD_BYTES))

    assert not router.is_open(route)


def test_a_reply_to_a_peer_that_has_gone_reaches_nobody(router, log_in):
    caller = log_in(router)
    caller.send(frame(b"request"))
    caller.close()
    route, request = next_request(router)
    serve_until(router, lambda: not router.is_open(route))
    successor = log_in(router)

    router.send(route, request)

    with pytest.raises(BlockingIOError):
        successor.recv(1)


@pytest.fixture
def clock():
    return SimpleNamespace(now=0.0)


@pytest.fixture
def timed_router(clock):
    with closing(Router(SECRET, clock=lambda: clock.now)) as router:
        yield router


def test_the_idlest_peer_makes_way_and_one_that_is_owed_a_reply_stays(timed_router, clock, log_in):
    callers = []
    for _ in range(MAX_PEERS):
        callers.append(log_in(timed_router))
        if len(callers) == 1:
            callers[0].send(frame(b"wait"))
            next_request(timed_router)
        clock.now += 1

    log_in(timed_router).send(frame(b"stop"))

    assert next_request(timed_router)[1] == b"stop"
    until(lambda: was_dropped(callers[1]))
    assert sum(map(was_dropped, callers)) == 1


@pytest.mark.parametrize("reply", [None, 1 << 20], ids=["waiting", "not reading"])
def test_newcomers_get_in_whatever_the_rest_are_doing(timed_router, clock, log_in, reply):
    for _ in range(MAX_PEERS):
        log_in(timed_router).send(frame(b"wait"))
        route, _ = next_request(timed_router)
        if reply:
            timed_router.send(route, bytes(reply))
    clock.now += 1

    for caller in [log_in(timed_router) for _ in range(3)]:
        caller.send(frame(b"stop"))
        assert next_request(timed_router)[1] == b"stop"


def test_a_login_does_not_queue_behind_floods(router, log_in, call):
    for flooder in [log_in(router) for _ in range(MAX_PEERS)]:
        flooder.send(frame(b"flood") * 1000)
    caller, served = call(router), []

    for part in (greeting(), hello(), initiate() + frame(b"stop")):
        caller.send(part)
        served.append(next_request(router)[1])
    while b"stop" not in served:
        served.append(next_request(router)[1])

    assert len(served) < MAX_PEERS


def test_peers_that_never_log_in_push_out_neither_a_client_nor_a_login(
    timed_router, clock, log_in, call
):
    early, halfway = log_in(timed_router), call(timed_router, greeting() + hello())
    for _ in range(MAX_LOGINS + 8):
        call(timed_router, greeting())
        timed_router.receive()
    halfway.send(initiate() + frame(b"halfway"))
    assert next_request(timed_router)[1] == b"halfway"

    for _ in range(10):
        clock.now += 0.1
        timed_router.receive()

    for caller in (early, halfway, log_in(timed_router)):
        caller.send(frame(b"request"))
        assert next_request(timed_router)[1] == b"request"


LEAVES_WHILE_OWED = f"""
router, caller = Router({SECRET!r}), socket.socket()
caller.connect(("127.0.0.1", router.port))
caller.send({LOGIN + frame(b"request")!r})
route, _ = router.receive(20)
caller.recv(1024)
caller.close()
while router.is_open(route):
    router.send(route, b"reply")
print("alive")
"""
# A send raises the signal unless the socket has the option; this system's flag stands in for it.
AS_ON_MACOS = """
sys.platform, flag, quiet = "darwin", vars(socket).pop("MSG_NOSIGNAL"), set()
send, set_option = socket.socket.send, socket.socket.setsockopt
socket.socket.send = lambda self, data, _=0: send(self, data, flag * (self in quiet))
socket.socket.setsockopt = lambda self, *option: (
    quiet.add(self) if option == (socket.SOL_SOCKET, 0x1022, 1) else set_option(self, *option)
)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGPIPE")
@pytest.mark.parametrize("system", ["", AS_ON_MACOS][: 1 + (sys.platform == "linux")], ids=bool)
def test_a_peer_that_leaves_while_owed_replies_raises_no_signal(system):
    script = f"""
import importlib, signal, socket, sys
from punchin.adapters.host import router
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
{system}
Router = importlib.reload(router).Router
{LEAVES_WHILE_OWED}"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)

    assert (result.returncode, result.stdout) == (0, "alive\n"), result.stderr


def test_a_login_times_out_by_the_time_served_and_not_in_a_stall(call, log_in):
    now = 0.0
    with closing(Router(SECRET, clock=lambda: now)) as router:
        stranger = call(router)
        client = log_in(router)

        now += 3600
        for _ in range(1000):
            router.receive()
        assert not was_dropped(stranger)

        for _ in range(int(LOGIN_SECONDS * 100)):
            now += 0.01
            router.receive()
        until(lambda: was_dropped(stranger))
        assert not was_dropped(client)


def test_a_port_in_use_raises_and_is_free_again_after_closing(router, log_in):
    caller = log_in(router)
    with pytest.raises(OSError):
        Router(SECRET, router.port)

    router.close()

    assert router.receive() is None
    until(lambda: was_dropped(caller))
    with closing(Router(SECRET, router.port)) as successor:
        log_in(successor)


def test_the_router_listens_on_loopback_only(monkeypatch):
    bound, bind = [], socket.socket.bind
    monkeypatch.setattr(socket.socket, "bind", lambda s, to: (bound.append(to), bind(s, to)))

    Router(SECRET).close()

    assert bound == [("127.0.0.1", 0)]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not number its sockets")
def test_the_router_works_among_many_open_files_and_without_the_idna_codec():
    script = f"""
import os, resource, socket, sys
sys.modules["encodings.idna"] = None
from punchin.adapters.host.router import Router
resource.setrlimit(resource.RLIMIT_NOFILE, (2048, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
files = [os.dup(1) for _ in range(1100)]
router, caller = Router({SECRET!r}), socket.socket()
caller.connect(("127.0.0.1", router.port))
caller.send({LOGIN + frame(b"request")!r})
print(router.receive(20)[1])
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)

    assert result.stdout == "b'request'\n", result.stderr
