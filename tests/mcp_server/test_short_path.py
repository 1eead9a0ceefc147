"""A musician's requests, in the few calls that the server's instructions teach."""

import pytest
from mcp_server.agent import agent_of

from punchin.adapters.mcp import build_server
from punchin.core.workflows.catalogue import CATALOGUE

KEYS = {"trackId": "Keys", "clipId": "Phrase"}
ARM = {"tool": "arm_track", "arguments": {"trackId": "Keys", "armed": True}}
LAUNCHES = [
    {"tool": "launch_clip", "arguments": clip}
    for clip in ({"trackId": "Drums", "clipId": "0"}, KEYS)
]


@pytest.fixture
def agent(live):
    with agent_of(build_server(CATALOGUE, live)) as agent:
        yield agent


def send(agent, call):
    return agent.call(call["tool"], **call["arguments"])


def do(agent, tool, **arguments):
    return send(agent, agent.call(tool, **arguments)["confirmCall"])


def notes(agent, **clip):
    return agent.call("get_midi_clip_notes_extended", **KEYS | clip)["notes"]


def pitches(agent, **clip):
    return [note["pitch"] for note in notes(agent, **clip)]


def test_the_confirm_of_a_short_job_gives_its_ending(agent):
    done = do(agent, "run_steps", steps=LAUNCHES)

    assert (done["outcome"], done["observed"]["status"]) == ("applied", "complete")
    assert not done["replayed"]
    assert done["stateVersion"] == agent.call("get_live_state")["stateVersion"]


def test_the_confirm_of_a_long_job_leaves_it_running(agent):
    take = {"trackId": "Bass", "startBeats": 32, "endBeats": 64}

    started = do(agent, "run_steps", steps=[{"tool": "record_arrangement_take", "arguments": take}])

    assert (started["outcome"], started["observed"]["status"]) == ("pending", "running")
    assert agent.call("get_job", jobId=started["commandId"], waitSeconds=30)["outcome"] == "applied"


def test_a_job_that_soon_fails_is_an_error_with_its_receipt(agent, sim):
    confirm = agent.call("run_steps", steps=[LAUNCHES[0], ARM])["confirmCall"]
    sim.fail("Track.arm", when="ignored")

    reply = agent.result(**confirm).structured_content

    assert reply["error"]["outcome"] == "partial"
    assert [step["outcome"] for step in reply["observed"]["steps"]] == ["applied", "partial"]


def test_a_job_that_is_dropped_before_its_line_is_refused(agent, sim, monkeypatch):
    sim.user.play()
    sim.advance(0.2)
    confirm = agent.call("run_steps", steps=[ARM], at="2.1.1")["confirmCall"]
    step = sim.step
    monkeypatch.setattr(sim, "step", lambda: (step(), sim.now > 1 and sim.user.stop()))

    error = agent.error("run_steps", **confirm["arguments"])

    assert (error["code"], error["outcome"]) == ("cue_dropped", "refused")
    assert not error["replayed"]


def test_launches_together_from_a_stop_are_told_why_and_offered_in_turn(agent, sim):
    error = agent.error("run_steps", steps=LAUNCHES, together=True)

    assert "Step 1 starts playback" in error["message"]
    assert send(agent, send(agent, error["fixAll"])["confirmCall"])["outcome"] == "applied"
    assert sim.set.is_playing


def test_a_missing_version_is_explained_and_a_slots_number_needs_none(agent, sim):
    sim.user.play()
    take = {"trackId": "Bass", "lengthBeats": "1 bar"}

    (blocker,) = agent.error("record_session_take", **take, clipId="track-1:clip-3")["blockers"]
    plan = agent.call("record_session_take", **take, clipId="3")["plan"]

    assert "of the read that it came from" in blocker["remedy"]
    assert "slot 3 (scene 4)" in plan["summary"]


def test_a_fix_that_names_a_slot_can_be_sent_from_the_structured_content(agent):
    error = agent.error("record_session_take", trackId="Keys", clipId="3", lengthBeats=1)

    assert send(agent, send(agent, error["fixAll"])["confirmCall"])["outcome"] == "applied"


def test_a_clip_is_transposed_unread_and_the_examples_show_the_new_pitches(agent):
    before, octave = pitches(agent), {"type": "transpose", "semitones": 12}

    plan = agent.call("transform_midi_notes", **KEYS, mode="copy", name="Up", operation=octave)
    done = send(agent, plan["confirmCall"])

    after = [pitch + 12 for pitch in before]
    assert (pitches(agent), pitches(agent, clipId="Up")) == (before, after)
    copied = {(note["pitch"], note["start"]) for note in notes(agent, clipId="Up")}
    for examples in (plan["plan"]["examples"], done["observed"]["observed"]["examples"]):
        assert examples
        assert {(each["pitch"], each["startAfter"]) for each in examples} <= copied


def test_a_transposition_of_one_note_is_reverted(agent):
    first, *rest = before = pitches(agent)
    down = {"type": "transpose", "semitones": -13}

    do(agent, "transform_midi_notes", **KEYS, noteIds=[notes(agent)[0]["noteId"]], operation=down)
    assert pitches(agent) == [first - 13, *rest]

    do(agent, "revert_command")
    assert pitches(agent) == before


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ({"operation": {"type": "transpose", "semitones": 100}}, "out_of_range"),
        ({"operation": {"type": "transpose"}}, "invalid_arguments"),
        ({"operation": {"type": "transpose", "semitones": 1, "endBeats": 2}}, "invalid_arguments"),
        ({"operation": {"type": "transpose", "semitones": 1}, "noteIds": [999]}, "bad_selection"),
    ],
)
def test_a_bad_transposition_is_refused(agent, arguments, code):
    assert agent.error("transform_midi_notes", **KEYS, **arguments)["code"] == code


@pytest.mark.parametrize("prompt", CATALOGUE.prompts, ids=lambda prompt: prompt.name)
def test_a_prompt_teaches_the_short_path_and_no_other_reads(prompt):
    text = prompt.fill({})

    assert all(word in text for word in ("get_set_overview", "fixAll", "confirmCall"))
    assert "list_tracks" not in text
