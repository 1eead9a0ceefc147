"""From a messy Set to a recorded take and back, as an agent and as a person at a terminal."""

import json
import time

import pytest
from mcp_server.agent import agent_of, command
from shell.conftest import run  # noqa: F401

import punchin
from punchin.simulator import builtin_set
from punchin.testing.server import serve_simulator


def settings(song):
    controls = (song.loop, song.loop_start, song.loop_length, song.punch_in, song.punch_out)
    return controls, [track.name for track in song.tracks if track.arm]


@pytest.fixture
def messy(home):
    """Session clips play, the target's among them, and another track is armed."""
    song = builtin_set()
    song.tempo = 480.0

    def make_a_mess():
        served.user.set(loop=True, loop_start=4.0, loop_length=8.0)
        served.user.set_track("Vocal", arm=True)
        served.user.launch("Drums", 0)
        served.user.launch("Bass", 0)

    with serve_simulator(home, song) as served:
        served.submit(make_a_mess)
        while not (song.track("Bass").playing_clip and song.track("Drums").playing_clip):
            time.sleep(0.01)
        yield served
        assert served.escaped == []


def recorded(song):
    return [(clip.start, clip.end) for clip in song.track("Bass").arrangement if clip.start >= 64]


def test_an_agent_needs_four_calls_and_under_12_kb(home, messy):
    before, replies = settings(messy.set), []

    with agent_of(command(home)) as agent:

        def call(tool, arguments):
            replies.append(agent.result(tool, arguments))
            return replies[-1].structured_content

        wish = {"trackId": "Bass", "startBeats": 64, "endBeats": 68}
        fix = call("record_arrangement_take", wish)["error"]["fixAll"]
        started = call(**call(**fix)["confirmCall"])
        job = call("get_job", {"jobId": started["commandId"], "waitSeconds": 30})

    assert job["status"] == "complete"
    assert recorded(messy.set) == [(64, 68)] and settings(messy.set) == before
    text = sum(len(reply.content[0].text.encode()) for reply in replies)
    structured = sum(len(json.dumps(reply.structured_content)) for reply in replies)
    assert max(text, structured) <= 12_000


@pytest.mark.parametrize("options", [(), ("--prepare", "--restore")])
def test_a_person_needs_one_command_and_one_yes(messy, run, options):  # noqa: F811
    before = settings(messy.set)

    result = run("take", "Bass", 64, 68, *options, answer="y")

    assert result.exit_code == 0 and result.output.count("Go ahead?") == 1
    assert "Disarm 'Vocal'." in result.output.partition("Go ahead?")[0]
    assert recorded(messy.set) == [(64, 68)] and settings(messy.set) == before


def test_nothing_is_prepared_unasked(messy, run):  # noqa: F811
    assert run("take", "Bass", 64, 68, "--yes").exit_code != 0
    assert run("take", "Bass", 64, 68, answer="n").exit_code != 0
    assert run("take", "Bass", 64, 68, "--prepare", "--dry-run").exit_code == 0

    assert messy.calls == []


def test_the_shell_shows_and_cancels_a_job(messy, run):  # noqa: F811
    before = settings(messy.set)
    with punchin.connect() as live:
        job = live.plan_take("Bass", start=64, end=500, prepare=True, restore=True).confirm()
        while not messy.set.record_mode:
            time.sleep(0.01)

    assert job.id in run("status").output
    assert "job of 6 steps: cancelled" in run("cancel", "--yes").output
    assert settings(messy.set) == before and not messy.set.record_mode
