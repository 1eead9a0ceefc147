import os
import socket
import subprocess
import sys
from contextlib import closing

import pytest
import zmq
from wire.peers import (
    LOGIN,
    SECRET,
    frame,
    greeting,
    long_header,
    next_request,
    offer,
    until,
    was_dropped,
)
from zmq.utils.monitor import recv_monitor_message

from punchin.adapters.host.router import LOGIN_SECONDS, MAX_PEERS, MAX_UNREAD_BYTES, Router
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

    def send_little(self, data):
        writes.append(1)
        return send(self, data[:1024])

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


def test_one_peer_too_many_is_turned_away_and_the_rest_stay(router, log_in, call):
    callers = [log_in(router) for _ in range(MAX_PEERS)]

    extra = call(router, LOGIN)

    serve_until(router, lambda: was_dropped(extra))
    assert not any(was_dropped(each) for each in callers)


def test_peers_that_never_log_in_cannot_lock_a_client_out(router, log_in, call):
    early = log_in(router)
    for _ in range(2 * MAX_PEERS):
        call(router, greeting())
        router.receive()

    late = log_in(router)

    for caller in (early, late):
        caller.send(frame(b"request"))
        assert next_request(router)[1] == b"request"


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
