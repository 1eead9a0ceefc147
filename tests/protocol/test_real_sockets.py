"""The protocol over ZeroMQ, against a simulated Live on the wall clock."""

import json
import socket
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import msgpack
import pytest
import zmq
from protocol.talk import error_of, logged_faults, plan_reversal, reversals

import punchin
from punchin.adapters.host import host
from punchin.adapters.host.connection import read_connections
from punchin.simulator import LiveSet, builtin_set
from punchin.testing.server import serve_simulator

SECRET = "correct horse battery staple"


@pytest.fixture
def served(home):
    with serve_simulator(home) as simulator:
        yield simulator
        assert logged_faults(simulator) == []


@pytest.fixture
def endpoint(home):
    """Settings that fix the port and the secret."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    home.mkdir()
    (home / "settings.json").write_text(json.dumps({"port": port, "secret": SECRET}))
    return f"tcp://127.0.0.1:{port}"


def test_connect_fails_without_live_and_says_what_to_do():
    with pytest.raises(punchin.NotConnected, match="punchin doctor"):
        punchin.connect(wait=0.1)


def test_connect_waits_for_live_to_start(home):
    with ThreadPoolExecutor() as threads:
        connecting = threads.submit(punchin.connect, wait=30)
        with pytest.raises(TimeoutError):
            connecting.result(0.2)

        with serve_simulator(home), connecting.result() as live:
            assert live.state().simulated


def test_a_fixed_port_and_secret_need_no_files_and_outlast_a_set_load(home, endpoint, tmp_path):
    elsewhere = {"endpoint": endpoint, "secret": SECRET, "home": tmp_path / "other computer"}
    with serve_simulator(home) as simulator, punchin.connect(**elsewhere) as live:
        plan = plan_reversal(live)
        receipt = plan.confirm()

        simulator.submit(lambda: simulator.open_set(builtin_set()))

        assert (plan.confirm(), reversals(simulator)) == (receipt, 1)


def test_a_wrong_secret_causes_no_native_call_and_a_clear_message(home, endpoint):
    with serve_simulator(home) as simulator, punchin.connect() as live:
        plan = plan_reversal(live)

        with (
            punchin.connect(endpoint=endpoint, secret=SECRET.upper(), lazy=True) as stranger,
            pytest.raises(punchin.NotConnected, match="refused the secret"),
        ):
            stranger.call(plan.tool, plan.confirmation)

        assert (live.receipt(plan.command_id).outcome, simulator.calls) == ("planned", [])


def test_the_journal_holds_no_secret(home, endpoint):
    with serve_simulator(home), punchin.connect() as live:
        plan_reversal(live).confirm()

    contents = [path.read_bytes() for path in home.rglob("*.journal")]
    assert contents and not any(SECRET.encode() in each for each in contents)


def test_a_client_and_its_stream_carry_on_after_a_set_load(served):
    with punchin.connect() as live, ThreadPoolExecutor() as threads:
        stream = live.events(idle=30)
        old = live.plan_arm("Vocal")
        take = live.plan_take("Bass", start=16, end=400).confirm()
        ending = threads.submit(next, (e for e in stream if e.final and e.command_id == take.id))

        served.submit(lambda: served.open_set(builtin_set()))

        assert ending.result().observed["status"] == "interrupted"
        assert error_of(old.confirm).outcome == "not_executed"
        assert plan_reversal(live).confirm().reversal_verified


def test_reloads_leave_no_socket_or_connection_file_over(served, home):
    ports = set()
    for _ in range(20):
        ports.add(read_connections(home)[0].port)
        served.submit(served.reload_scripts)

    (current,) = read_connections(home)
    for port in ports - {current.port}:
        socket.create_server(("127.0.0.1", port)).close()


def test_another_process_gets_the_same_receipt_for_the_same_confirm(served):
    script = (
        "import json, sys, punchin\n"
        "print(json.dumps(punchin.connect().call(*json.load(sys.stdin))))"
    )
    with punchin.connect() as live:
        plan = plan_reversal(live)
        first = live.call(plan.tool, plan.confirmation)

    request = json.dumps([plan.tool, plan.confirmation])
    output = subprocess.check_output([sys.executable, "-c", script], input=request, text=True)

    assert (json.loads(output), reversals(served)) == (first | {"replayed": True}, 1)


def test_one_confirm_from_many_threads_at_once_makes_one_write(served):
    with punchin.connect() as live, ThreadPoolExecutor(8) as threads:
        plan = plan_reversal(live)
        replies = list(threads.map(lambda _: live.call(plan.tool, plan.confirmation), range(8)))

    assert [reply["outcome"] for reply in replies] == ["applied"] * 8
    assert reversals(served) == 1


def test_a_raw_confirm_that_connects_during_a_stall_is_not_done_late(served, home, monkeypatch):
    monkeypatch.setattr(host, "DEADLINE_SECONDS", 0.5)
    (connection,) = read_connections(home)
    with punchin.connect() as live, zmq.Context() as context, context.socket(zmq.REQ) as raw:
        plan = plan_reversal(live)
        raw.linger, raw.rcvtimeo = 0, 30_000
        raw.plain_username, raw.plain_password = b"punchin", connection.secret.encode()

        def stall():
            raw.connect(f"tcp://127.0.0.1:{connection.port}")
            raw.send(
                msgpack.packb({"protocol": 1, "tool": plan.tool, "arguments": plan.confirmation})
            )
            time.sleep(0.6)

        served.submit(stall)

        assert msgpack.unpackb(raw.recv())["error"]["code"] == "deadline_passed"
    assert served.calls == []


def test_a_request_too_large_for_the_socket_is_refused_like_any_other(served):
    with punchin.connect() as live:
        for size in (1 << 19, 1 << 21):
            error = error_of(live.call, "list_clips", {"trackId": "x" * size})
            assert type(error) is punchin.Refused and "327680" in str(error).replace(",", "")


def test_4096_notes_pass_through_a_socket_that_takes_1_kb_a_write(home, monkeypatch):
    live_set, writes_in_tick, real_send = LiveSet(), Counter(), socket.socket.send
    notes = [(36 + step % 64, step / 4, 0.125) for step in range(4096)]
    live_set.add_track("Busy").add_clip(0, "Run", 1024.0, notes)

    with serve_simulator(home, live_set) as simulator:

        def send(self, data, flags=0):
            # It has room again only in a later tick, so a tick that waited for room would hang.
            if writes_in_tick[simulator.now] == 16:
                raise BlockingIOError
            writes_in_tick[simulator.now] += 1
            return real_send(self, data[:1024], flags)

        monkeypatch.setattr(socket.socket, "send", send)
        with punchin.connect() as live:
            clip = live.clip("Busy", "Run")
            read = live.notes(clip)
            ids = [note.note_id for note in read]
            plan = live.plan_reverse(clip, start=0, end=1024, note_ids=ids, mode="in-place")

            assert plan.confirm().reversal_verified

    assert sorted((note.pitch, note.start, note.duration) for note in read) == sorted(notes)
    assert writes_in_tick.total() > 400
