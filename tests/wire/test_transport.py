import gc
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import attrs
import pytest
from signals import INTERRUPTIBLE, ctrl_c
from wire.peers import PATIENCE, SECRET, until

from punchin.adapters.client.errors import NotConnected
from punchin.adapters.client.transports.zeromq import MAX_BYTES, ZmqTransport
from punchin.adapters.host.connection import new_secret, publish

# An exchange with this time-out must end for some other reason.
HOUR = 3600.0


@pytest.fixture
def threads():
    pool = ThreadPoolExecutor(16)
    yield pool
    pool.shutdown(wait=False)


@pytest.fixture
def process(cleanup):
    """Start Python on a script that can print lines and wait on its input."""

    def process(script="input()", *arguments):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | INTERRUPTIBLE
        child = subprocess.Popen([sys.executable, "-c", script, *arguments], text=True, **pipes)
        cleanup.enter_context(child)
        cleanup.callback(child.kill)
        return child

    return process


@pytest.fixture
def dead_pid(process):
    child = process("pass")
    child.wait()
    return child.pid


def echoes(transport, request=b"request"):
    return transport.exchange(request, PATIENCE) == request


def test_a_request_at_the_size_limit_is_sent_and_one_past_it_is_not(start_live, connect):
    live, transport = start_live(), connect()

    with pytest.raises(NotConnected, match="at most 1,048,568"):
        transport.exchange(bytes(MAX_BYTES + 1), HOUR)

    assert echoes(transport, bytes(MAX_BYTES))
    assert len(live.requests) == 1


def test_a_late_reply_is_never_taken_for_the_next_one(start_live, connect):
    live, transport = start_live(), connect()
    assert echoes(transport, b"first")

    assert transport.exchange(b"hold", 0.05) is None
    live.wait_for(b"hold")
    live.answer_held()

    assert echoes(transport, b"next")
    assert live.requests == [b"first", b"hold", b"next"]


def test_a_slow_exchange_holds_up_no_other(start_live, connect, threads):
    live, transport = start_live(), connect()
    slow = threads.submit(transport.exchange, b"hold", HOUR)
    requests = [b"%d" % number for number in range(500)]

    replies = list(threads.map(lambda each: transport.exchange(each, PATIENCE), requests))

    assert replies == requests
    live.wait_for(b"hold")
    live.answer_held()
    assert slow.result(PATIENCE) == b"hold"
    assert sorted(live.requests) == sorted([*requests, b"hold"])


def test_a_set_load_ends_the_exchange_and_the_next_one_reconnects(start_live, connect, threads):
    live, transport = start_live(), connect()
    lost = threads.submit(transport.exchange, b"hold", HOUR)
    live.wait_for(b"hold")

    live.stop()
    assert lost.result(PATIENCE) is None
    with pytest.raises(NotConnected, match="loading a Set"):
        transport.exchange(b"unsent", 0.05)
    waiting = threads.submit(transport.exchange, b"after", HOUR)
    live.start()

    assert waiting.result(PATIENCE) == b"after"
    assert live.requests == [b"hold", b"after"]


def test_a_client_never_moves_to_another_live(start_live, connect):
    first, transport = start_live(), connect()
    assert echoes(transport)
    second = start_live()
    assert echoes(transport)

    first.stop()

    with pytest.raises(NotConnected, match="connect again"):
        until(lambda: transport.exchange(b"request", 0.1))
    assert second.requests == []


def test_a_live_that_has_quit_is_reported_at_once(tmp_path, start_live, connect, process):
    live, transport, child = start_live(), connect(), process()
    publish(tmp_path, attrs.evolve(live.connection, pid=child.pid))
    assert echoes(transport)

    live.crash()
    child.kill()
    child.wait()

    with pytest.raises(NotConnected, match=r"has quit.*connect again"):
        until(lambda: transport.exchange(b"request", HOUR))


def test_a_fixed_port_and_secret_do_not_disguise_a_new_live(start_live, connect):
    old, transport = start_live(secret=SECRET), connect()
    assert echoes(transport)
    time.sleep(0.02)  # File times move in steps.

    old.crash()
    new = start_live(secret=SECRET, port=old.connection.port)

    with pytest.raises(NotConnected, match="connect again"):
        until(lambda: transport.exchange(b"old client", 0.1))
    assert echoes(connect(), b"new client")
    assert new.requests == [b"new client"]


def test_with_no_live_the_error_says_how_to_connect(connect):
    with pytest.raises(NotConnected, match=r"Control Surface.*install.*doctor.*punchin sim"):
        connect().exchange(b"request", HOUR)


def test_the_first_exchange_can_wait_for_live_to_start(start_live, connect, threads):
    started = threads.submit(lambda: time.sleep(1.2) or start_live())

    reply = connect(wait=HOUR).exchange(b"request", 1.0)

    assert reply == b"request"
    assert started.result().requests == [b"request"]


def test_two_lives_are_listed_and_either_can_be_chosen(
    tmp_path, start_live, connect, process, monkeypatch
):
    one, two = start_live(title="One\x1b[2J"), start_live(title="Two", simulated=False)
    pid = process().pid
    publish(tmp_path, attrs.evolve(two.connection, pid=pid))

    with pytest.raises(NotConnected, match="PUNCHIN_LIVE") as caught:
        connect(wait=HOUR).exchange(b"unsent", HOUR)
    assert f"'Two' (pid {pid}, port {two.connection.port}, not simulated)" in str(caught.value)
    assert r"'One\x1b[2J'" in str(caught.value)

    monkeypatch.setenv("PUNCHIN_LIVE", f" {pid} ")
    assert echoes(connect(), b"by pid")
    assert echoes(connect(instance=one.instance), b"by instance")
    with pytest.raises(NotConnected, match="pid or instance 'other'"):
        connect(instance="other").exchange(b"unsent", HOUR)
    assert (one.requests, two.requests) == ([b"by instance"], [b"by pid"])


def test_dead_runs_files_are_ignored(tmp_path, start_live, connect, cleanup, dead_pid):
    crashed, live = start_live(), start_live()
    crashed.crash()
    silent_program = cleanup.enter_context(socket.create_server(("127.0.0.1", 0)))
    leftovers = {
        "port-closed": {"port": crashed.connection.port, "pid": dead_pid},
        "port-of-another-run": {"pid": dead_pid},
        "pid-and-port-of-another-run": {},
        "port-of-another-program": {"port": silent_program.getsockname()[1], "pid": dead_pid},
    }
    for name, changes in leftovers.items():
        dead = attrs.evolve(live.connection, instance=name, secret=new_secret(), **changes)
        publish(tmp_path, dead)

    assert echoes(connect())


def test_a_live_whose_process_is_out_of_sight_is_reached(tmp_path, start_live, connect, dead_pid):
    live, transport = start_live(), connect()
    publish(tmp_path, attrs.evolve(live.connection, pid=dead_pid))

    assert echoes(transport)
    live.stop()
    live.start()
    assert until(lambda: echoes(transport))


def test_a_stalled_live_counts_as_running_and_is_sent_nothing(start_live, connect):
    live, transport = start_live(), connect()
    live.stall()

    with pytest.raises(NotConnected, match="does not answer"):
        transport.exchange(b"unsent", 0.05)
    start_live()
    with pytest.raises(NotConnected, match="2 Lives"):
        connect().exchange(b"unsent", HOUR)

    live.resume()
    assert echoes(transport)
    assert live.requests == [b"request"]


def test_a_wrong_secret_is_reported_at_once(tmp_path, start_live, connect):
    live = start_live()
    publish(tmp_path, attrs.evolve(live.connection, secret=SECRET))

    with pytest.raises(NotConnected, match="refused the secret"):
        connect(endpoint=live.endpoint, secret=SECRET, wait=HOUR).exchange(b"request", HOUR)
    with pytest.raises(NotConnected, match=r"secret .* was refused"):
        connect().exchange(b"request", HOUR)

    assert live.requests == []


def test_an_endpoint_needs_no_file_and_is_followed_through_a_restart(start_live, connect):
    old = start_live(secret=SECRET)
    old.file.unlink()
    transport = connect(endpoint=old.endpoint, secret=SECRET)
    assert echoes(transport)

    old.stop()
    with pytest.raises(NotConnected, match="takes no connection"):
        connect(endpoint=old.endpoint, secret=SECRET).exchange(b"unsent", HOUR)
    new = start_live(secret=SECRET, port=old.connection.port)

    assert until(lambda: echoes(transport))
    assert new.requests == [b"request"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"endpoint": "127.0.0.1:9710", "secret": SECRET}, "not of the form"),
        ({"endpoint": "tcp://127.0.0.1", "secret": SECRET}, "not of the form"),
        ({"endpoint": "tcp://127.0.0.1:65536", "secret": SECRET}, "not of the form"),
        ({"endpoint": "tcp://127.0.0.1:9710"}, "needs the secret"),
        ({"endpoint": "tcp://127.0.0.1:9710", "secret": "x" * 256}, "needs the secret"),
        ({"secret": SECRET}, "needs an endpoint"),
        ({"endpoint": "tcp://127.0.0.1:9710", "secret": SECRET, "instance": 1}, "either"),
    ],
)
def test_bad_options_name_their_fault(options, cause):
    with pytest.raises(NotConnected, match=cause):
        ZmqTransport(**options)


def test_closing_ends_the_exchanges_under_way(start_live, connect, threads):
    live, transport, searching = start_live(), connect(), connect(instance="none", wait=HOUR)
    sent = threads.submit(transport.exchange, b"hold", HOUR)
    unsent = threads.submit(searching.exchange, b"unsent", HOUR)
    live.wait_for(b"hold")

    transport.close()
    searching.close()

    assert sent.result(PATIENCE) is None
    assert isinstance(unsent.exception(PATIENCE), NotConnected)
    with pytest.raises(NotConnected, match="closed"):
        transport.exchange(b"unsent", HOUR)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no /dev/fd to count")
def test_nothing_is_opened_early_or_left_open(tmp_path, start_live, connect):
    def in_use():
        gc.collect()
        return len(list(Path("/dev/fd").iterdir()))

    before = in_use()
    closed, forgotten = connect(), [ZmqTransport(tmp_path)]
    forgotten.append(forgotten)
    assert in_use() <= before

    live = start_live()
    for _ in range(5):
        assert until(lambda: echoes(closed)) and until(lambda: echoes(forgotten[0]))
        assert closed.exchange(b"hold", 0) is None
        live.stop()
        live.start()
    live.stop()
    closed.close()
    forgotten = None

    assert in_use() <= before


CLIENT = """
import pathlib, sys, threading
from punchin.adapters.client.transports.zeromq import ZmqTransport
transport = ZmqTransport(pathlib.Path(sys.argv[1]))
"""


def test_python_exits_quietly_with_an_exchange_under_way(tmp_path, start_live, process):
    live = start_live()
    script = """
threading.Thread(target=transport.exchange, args=(b"hold", 3600), daemon=True).start()
idle = ZmqTransport(pathlib.Path(sys.argv[1]))
print(idle.exchange(b"request", 20), "asyncio" in sys.modules, input())
"""
    child = process(CLIENT + script, str(tmp_path))
    live.wait_for(b"hold")

    assert child.communicate("bye\n", PATIENCE) == ("b'request' False bye\n", "")


def test_ctrl_c_ends_an_exchange_and_the_next_one_works(tmp_path, start_live, process):
    live = start_live()
    script = """
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    transport.exchange(b"hold", 3600)
except KeyboardInterrupt:
    print(transport.exchange(b"next", 20))
"""
    child = process(CLIENT + script, str(tmp_path))
    live.wait_for(b"hold")

    ctrl_c(child)

    assert child.communicate(timeout=PATIENCE) == ("b'next'\n", "")
