"""One connection for every caller, and what is said when nobody answers on it."""

import asyncio
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import attrs
import pytest

import punchin
from punchin.adapters.host.connection import publish, read_connections
from punchin.adapters.host.router import Router
from punchin.adapters.serving import serve
from punchin.core import GET_COMMAND_RECEIPT, Catalogue, World
from punchin.testing import LossyTransport, serve_simulator


def test_threads_and_tasks_share_one_connection(home, monkeypatch):
    peers, receive = set(), Router.receive

    def noting_the_peer(router, wait=0.0):
        if received := receive(router, wait):
            peers.add(received[0].peer)
        return received

    async def read_all(live, names):
        return await asyncio.gather(*map(live.track, names))

    monkeypatch.setattr(Router, "receive", noting_the_peer)
    monkeypatch.setattr("punchin.adapters.client.requester._RESEND_SECONDS", 60)
    with serve_simulator(home), punchin.connect() as live, ThreadPoolExecutor(8) as threads:
        names = [track.name for track in live.tracks()] * 5
        in_threads = threads.map(live.track, names)
        in_tasks = asyncio.run(read_all(punchin.AsyncLive(live), names))

        assert [each.name for each in (*in_threads, *in_tasks)] == names * 2
    assert len(peers) == 1


def run_python(source):
    run = subprocess.run([sys.executable, "-c", source], capture_output=True, text=True, timeout=60)
    assert run.returncode == 0, run.stderr
    return run.stdout.split()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork here")
def test_a_forked_child_connects_afresh_and_leaves_its_parents_connection_alone(served):
    said = run_python("""
import os, sys, punchin
live = punchin.connect()
if not os.fork():
    print(live.track("bass").name, flush=True)
    live.close()
    sys.exit()
print(os.wait()[1], live.track("keys").name)
""")

    assert said == ["Bass", "0", "Keys"]


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="there is no interval timer here")
def test_a_signal_handler_can_cancel_what_the_interrupted_call_waits_for(served):
    said = run_python("""
import signal, punchin
live = punchin.connect()
take = live.plan_take("Bass", 64, 512).confirm()
signal.signal(signal.SIGALRM, lambda *_: live.cancel_all())
signal.setitimer(signal.ITIMER_REAL, 0.1)
try:
    take.wait()
except punchin.Partial as partial:
    print(partial.receipt.status)
""")

    assert said == ["cancelled"]


@pytest.fixture
def stale_file(home):
    with serve_simulator(home):
        (connection,) = read_connections(home)
    return connection


@pytest.mark.parametrize("pid_was_reused", [False, True])
@pytest.mark.parametrize("greeting", [None, b"220 Hello\r\n"])
def test_a_stranger_on_a_stale_port_is_named(home, stale_file, greeting, pid_was_reused):
    def greet():
        with stranger.accept()[0] as caller:
            caller.sendall(greeting)

    with socket.create_server(("127.0.0.1", 0)) as stranger:
        port = stranger.getsockname()[1]
        pid = os.getpid() if pid_was_reused else int(run_python("import os; print(os.getpid())")[0])
        publish(home, attrs.evolve(stale_file, port=port, pid=pid))
        if greeting:
            threading.Thread(target=greet, daemon=True).start()

        with pytest.raises(punchin.NotConnected, match=f"another program holds port {port}"):
            punchin.connect(timeout=0.2)


class Desk(World):
    def perform(self, effect):
        raise NotImplementedError


def test_a_server_that_is_not_live_is_never_spoken_of_as_live(home):
    said = []

    def complaint(call):
        with pytest.raises(punchin.NotConnected) as caught:
            call()
        said.append(str(caught.value))

    with serve(Catalogue(GET_COMMAND_RECEIPT), Desk(), home):
        client, lossy = punchin.connect(), punchin.connect()
        lossy.transport, lossy.timeout = (
            LossyTransport(lossy.transport, time.sleep),
            0.1,
        )
        lossy.transport.fail(*["drop_request"] * 9)
        complaint(lambda: lossy.call("ping"))
        with serve(Catalogue(GET_COMMAND_RECEIPT), Desk(), home):
            complaint(punchin.connect)
        (connection,) = read_connections(home)
    client.timeout = 0.2
    complaint(lambda: client.call("ping"))
    publish(home, connection)
    complaint(punchin.connect)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        publish(home, attrs.evolve(connection, port=silent.getsockname()[1]))
        complaint(lambda: punchin.connect(timeout=0.2))

    assert [each for each in said if "Live" in each or "menu" in each] == []
