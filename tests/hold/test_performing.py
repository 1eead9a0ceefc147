"""Stutters, cues and following the show, through the shell and MCP."""

import json
from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from click.testing import CliRunner
from mcp_server.agent import agent_of

from punchin.adapters.mcp import build_server
from punchin.cli import main
from punchin.core.workflows.catalogue import CATALOGUE
from punchin.testing.server import serve_simulator


@pytest.fixture
def served(home):
    with serve_simulator(home) as simulator:
        simulator.submit(simulator.user.play)
        yield simulator


def run(*words):
    result = CliRunner().invoke(main, words, env={"COLUMNS": "200"}, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def test_an_agent_stutters_in_three_calls_and_sees_it_in_the_show(live, sim):
    clip, drums = {"trackId": "drums", "clipId": 0}, sim.set.track("Drums").slots[0]
    settings = {"launchMode": "repeat", "launchQuantization": "1/16", "duringPlayback": True}
    steps = [
        {"tool": "set_clip_timing", "arguments": {**clip, **settings}},
        {"tool": "hold_session_clip", "arguments": {**clip, "durationBeats": 2, "at": "2.1.1"}},
    ]
    sim.user.play()
    with agent_of(build_server(CATALOGUE, live)) as agent:
        cursor = agent.call("get_show_changes")["cursor"]

        confirm = agent.call("run_steps", steps=steps, restore=True)["confirmCall"]
        job = agent.call(confirm["tool"], **confirm["arguments"])["observed"]
        job = agent.call("get_job", jobId=job["jobId"], waitSeconds=10)

        changes = agent.call("get_show_changes", after=cursor, waitSeconds=1)["changes"]
    assert job["status"] == "complete" and (drums.launch_mode, drums.launch_quantization) == (0, 0)
    started = next(change for change in changes if change["kind"] == "clip_started")
    assert started["beats"] == pytest.approx(4, abs=0.03)


def test_the_shell_stutters_in_one_command(served):
    output = run("stutter", "drums", "0", "1", "--every", "1/8", "--yes").output

    assert "for 1 beat, in repeat mode" in output
    assert served.set.is_playing and served.set.track("Drums").slots[0].launch_mode == 0


def test_the_shell_plans_a_hold_in_bars(served):
    output = run("hold", "pad", "swell", "--beats", "1 bar", "--at", "65.1.1", "--dry-run").output

    assert "for 4 beats at beat 256 (bar 65.1.1" in output


def test_the_shell_waits_for_a_change(served):
    with ThreadPoolExecutor() as pool:
        following = pool.submit(run, "follow", "--count", "1", "--json")
        tempo = 100
        while not following.done():
            tempo = 201 - tempo
            served.submit(lambda tempo=tempo: served.user.set(tempo=tempo))
            wait([following], 0.05)

    assert json.loads(following.result().stdout)["kind"] == "tempo"
