"""`punchin mcp` as a process, beside a simulated Live on a real socket."""

import json
import os
import subprocess
import sys
import time
from concurrent.futures import wait

import mcp
import pytest
from mcp_server.agent import agent_of, command
from signals import CTRL_C, INTERRUPTIBLE, SIGTERM

import punchin
from punchin.core.workflows.catalogue import CATALOGUE
from punchin.simulator import builtin_set
from punchin.testing.server import serve_simulator

NEWEST, OLDER = "2026-07-28", "2025-11-25"
HOLD = "hold_session_clip"


@pytest.fixture(scope="module")
def shared_home(tmp_path_factory):
    return tmp_path_factory.mktemp("shared home")


@pytest.fixture(scope="module")
def served(shared_home):
    live_set = builtin_set()
    live_set.tempo = 960.0  # Sixteen beats a second.
    with serve_simulator(shared_home, live_set) as simulator:
        yield simulator


@pytest.fixture(scope="module")
def agents(shared_home, served):
    with (
        agent_of(command(shared_home)) as newest,
        agent_of(command(shared_home), "legacy") as older,
    ):
        yield {NEWEST: newest, OLDER: older}


@pytest.fixture
def studio(served, agents):
    """The shared simulator, which is brought back to rest after each test."""

    def tidy_up():
        served.user.stop()
        served.user.stop_clips(quantized=False)
        served.user.back_to_arrangement()
        for track in served.set.tracks:
            if track.holds_clips:
                served.user.set_track(track, arm=track.name == "Bass")
            for clip in [clip for clip in track.arrangement if clip.start >= 64]:
                served.user.delete_clip(clip)
        served.calls.clear()

    yield served
    agents[NEWEST].call("cancel_all_workflows")
    served.submit(tidy_up)


@pytest.fixture(params=[NEWEST, OLDER])
def agent(request, agents, studio):
    assert agents[request.param].client.protocol_version == request.param
    return agents[request.param]


def button_states(simulator):
    calls = simulator.submit(lambda: list(simulator.calls))
    return [call.args[0] for call in calls if call.name.endswith("set_fire_button_state")]


def punchin_command(*arguments, **options):
    line = [sys.executable, "-m", "punchin", *arguments]
    return subprocess.run(line, capture_output=True, text=True, timeout=60, **options)


def test_following_only_the_remedies_leads_from_a_messy_set_to_a_checked_take(agent, studio):
    def make_a_mess():
        studio.user.set_track("Keys", arm=True)
        studio.user.launch("Drums", 0)
        studio.user.launch("Bass", 0)
        studio.user.play_notes([(40, 65, 1), (43, 70, 2)])

    studio.submit(make_a_mess)
    while any(row["firedSlotIndex"] != -1 for row in agent.call("list_tracks")["tracks"]):
        time.sleep(0.01)
    take = {"trackId": agent.track("Bass"), "startBeats": 64, "endBeats": 80}

    followed = []
    while (plan := agent.result("record_arrangement_take", agent.versioned(**take))).is_error:
        remedy = plan.structured_content["error"]["blockers"][0]["nextCall"]
        agent.do(remedy["tool"], **remedy["arguments"])
        followed.append(remedy["tool"])
        assert len(followed) < 10
    take_id = agent.do("record_arrangement_take", **take)["observed"]["takeId"]
    ended = agent.call("get_arrangement_take", takeId=take_id, waitSeconds=30)
    found = agent.call("inspect_arrangement_take", takeId=take_id)

    assert {"transport_stop", "arm_track", "return_tracks_to_arrangement"} <= set(followed)
    assert (ended["status"], ended["rangeCovered"]) == ("stopped", True)
    assert (found["empty"], found["silent"], found["short"]) == (False, False, False)
    assert found["clips"][0]["notes"]["count"] == 2
    assert found["simulated"] is True
    assert agent.do("finish_arrangement_take", takeId=take_id)["observed"]["released"]


def test_cancelling_a_request_does_not_cancel_the_hold_that_it_waits_for(agent, studio):
    agent.do("transport_play")
    hold_id = agent.do(HOLD, **agent.clip("Pad"), durationSeconds=0.5)["commandId"]
    waiting = agent.start("get_session_clip_hold", {"holdId": hold_id, "waitSeconds": 30})
    agent.call("get_live_state")

    waiting.cancel()

    hold = agent.call("get_session_clip_hold", holdId=hold_id, waitSeconds=30)
    assert hold["status"] == "complete"
    assert button_states(studio) == [True, False]


def test_a_wait_reports_progress_and_holds_up_no_other_call(agent):
    progress = []

    async def note(done, total, message):
        progress.append(done)

    after = agent.call("get_events")["position"]
    waiting = agent.start("get_events", {"after": after, "waitSeconds": 30}, progress_callback=note)
    while not progress:
        assert not wait([waiting], 0.05).done
    command_id = agent.do("arm_track", trackId="track-0", armed=True)["commandId"]

    assert waiting.result(30).structured_content["events"][0]["commandId"] == command_id


def test_rival_holds_from_two_servers_give_one_press_and_one_refusal(agents, studio):
    rivals = agents[NEWEST], agents[OLDER]
    rivals[0].do("transport_play")
    confirms = [each.plan(HOLD, **each.clip("Pad"), durationSeconds=8) for each in rivals]

    sent = [each.start(HOLD, confirm) for each, confirm in zip(rivals, confirms, strict=True)]
    won, lost = sorted((each.result(30) for each in sent), key=lambda result: result.is_error)

    assert (won.is_error, lost.is_error) == (False, True)
    assert "track_held" in [each["code"] for each in lost.structured_content["error"]["blockers"]]
    assert button_states(studio) == [True]


def test_a_stalled_subscriber_delays_nobody_and_resumes_where_it_stopped(agents, studio):
    stalled, busy = agents[OLDER], agents[NEWEST]
    position = keeping_up = stalled.call("get_events")["position"]

    done, seen_at_once = [], []
    for armed in [True, False] * 18:
        done.append(busy.do("arm_track", trackId="track-0", armed=armed)["commandId"])
        page = busy.call("get_events", after=keeping_up)
        seen_at_once, keeping_up = seen_at_once + page["events"], page["position"]
    seen_late = []
    while (page := stalled.call("get_events", after=position))["events"]:
        seen_late, position = seen_late + page["events"], page["position"]

    assert [event["commandId"] for event in seen_late if event["final"]] == done
    assert seen_late == seen_at_once


def test_a_confirm_resent_through_another_server_writes_once(agents, studio):
    first, second = agents[NEWEST], agents[OLDER]
    confirm = first.plan("reverse_midi_phrase", **first.clip("Keys"), startBeats=2, endBeats=6)
    result = first.call("reverse_midi_phrase", **confirm)
    writes = len(studio.calls)

    again = second.call("reverse_midi_phrase", **confirm)

    assert (again["replayed"], again["observed"]) == (True, result["observed"])
    assert len(studio.calls) == writes


@pytest.fixture
def start_live(home):
    started = []

    def start():
        line = [sys.executable, "-m", "punchin", "sim"]
        started.append(subprocess.Popen(line, stdout=subprocess.DEVNULL))
        punchin.connect(wait=60).close()
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


def test_the_server_outlives_live_and_reads_the_next_one_at_once(home, start_live):
    with agent_of(command(home)) as agent:
        assert list(agent.tools) == [tool.name for tool in CATALOGUE]
        absent = agent.error("list_tracks")
        assert absent["code"] == "not_connected"
        assert "punchin doctor" in absent["message"]
        assert agent.call("get_producer_workflow")["workflows"]

        first = start_live()
        done = agent.do("arm_track", trackId="track-0", armed=True)["commandId"]
        unsent = agent.plan("arm_track", trackId="track-0", armed=False)
        first.kill()
        first.wait()
        start_live()

        assert agent.call("list_tracks")["tracks"][0]["armed"] is False
        assert agent.error("arm_track", **unsent)["outcome"] == "unknown"
        assert agent.call("get_command_receipt", commandId=done)["outcome"] == "applied"


def test_the_printed_configuration_starts_with_an_empty_path_and_keeps_its_options(home):
    printed = punchin_command("mcp", "--print-config", "--simulate", "--profile", "Read-Only")
    (entry,) = json.loads(printed.stdout)["mcpServers"].values()
    assert entry["env"] == {"PUNCHIN_HOME": str(home)}
    entry["env"] |= {"PATH": "", "PUNCHIN_LIVE": "some other Live"}

    with agent_of(mcp.StdioServerParameters(**entry)) as agent:
        assert "simulated" in agent.client.instructions
        assert agent.call("list_tracks")["simulated"] is True
        assert agent.error("transport_play", **agent.versioned())["code"] == "read_only"
    assert not home.exists()


def test_the_oldest_revision_is_served_and_stdout_carries_only_the_protocol():
    hello = {"protocolVersion": "2024-11-05", "capabilities": {}}
    hello["clientInfo"] = {"name": "by hand", "version": "1"}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "get_live_state"}},
    ]
    line = [sys.executable, "-m", "punchin", "mcp", "--simulate"]

    with subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        replies = []
        for message in messages:
            server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            server.stdin.flush()
            if "id" in message:
                replies.append(json.loads(server.stdout.readline())["result"])
        rest, _ = server.communicate(timeout=30)

    assert replies[0]["protocolVersion"] == "2024-11-05"
    assert json.loads(replies[1]["content"][0]["text"])["tempo"] == 120
    assert (rest, server.returncode) == (b"", 0)


@pytest.mark.parametrize("stop", [CTRL_C, SIGTERM])
def test_a_signal_ends_a_server_whose_stdin_is_open_and_leaves_no_files(tmp_path, stop):
    line = [sys.executable, "-m", "punchin", "mcp", "--simulate"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE) | INTERRUPTIBLE

    with subprocess.Popen(line, env={**os.environ, "TMPDIR": str(tmp_path)}, **pipes) as server:
        server.stdin.write(b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
        server.stdin.flush()
        assert server.stdout.readline()
        assert list(tmp_path.iterdir())

        stop(server)

        server.wait(30)
        assert b"Traceback" not in server.stderr.read()
    assert list(tmp_path.iterdir()) == []


def test_a_set_that_cannot_be_simulated_is_named_without_a_traceback(tmp_path):
    path = tmp_path / "My Song.als"
    path.write_bytes(b"not a Set")

    run = punchin_command("mcp", "--simulate", str(path), input="")

    assert run.returncode != 0
    assert "My Song.als" in run.stderr
    assert "Traceback" not in run.stderr
