"""Calls as real MCP clients deliver them."""

import json

import pytest
from mcp_server.agent import agent_of

from punchin.adapters.mcp import build_server
from punchin.core.workflows.catalogue import CATALOGUE


@pytest.fixture
def agent(live):
    with agent_of(build_server(CATALOGUE, live)) as agent:
        yield agent


def as_text(arguments):
    return {k: v if isinstance(v, str) else json.dumps(v) for k, v in arguments.items()}


def as_text_throughout(value):
    if isinstance(value, dict):
        return json.dumps({key: as_text_throughout(each) for key, each in value.items()})
    if isinstance(value, list):
        return [as_text_throughout(each) for each in value]
    return value if isinstance(value, str) else json.dumps(value)


def send(agent, tool, arguments):
    result = agent.result(tool, arguments)
    assert not result.is_error, result.content[0].text
    return result.structured_content


def carry_out(agent, tool, arguments, alter_plan=dict, alter_confirm=dict):
    arguments = agent.versioned(**arguments)
    plan = send(agent, tool, alter_plan(arguments))["confirmation"]
    proof = {"dryRun": False, "confirmationToken": plan["token"], "planHash": plan["planHash"]}
    return send(agent, tool, alter_confirm(arguments | proof))


@pytest.mark.parametrize(
    "alterations",
    [
        (as_text, as_text),
        (dict, as_text),
        (lambda sent: {key: as_text_throughout(value) for key, value in sent.items()}, dict),
    ],
    ids=["both", "confirm", "nested in the plan"],
)
def test_values_sent_as_json_text_are_decoded(agent, sim, alterations):
    keys = agent.clip("Keys")
    ids = [note["noteId"] for note in agent.call("get_midi_clip_notes_extended", **keys)["notes"]]
    operation = {"type": "reverseTime", "startBeats": 0, "endBeats": 8.0}
    writes = {
        "transform_midi_notes": {**keys, "noteIds": ids, "operation": operation},
        "arm_track": {"trackId": agent.track("Bass"), "armed": False},
        "set_clip_timing": {**keys, "launchMode": 2},
        "return_tracks_to_arrangement": {"trackIds": [agent.track("Pad")]},
    }

    for tool, arguments in writes.items():
        assert carry_out(agent, tool, arguments, *alterations)["outcome"] == "applied"

    assert not sim.set.track("Bass").arm
    assert agent.call("get_clip_timing", **keys)["launchMode"]["name"] == "toggle"


@pytest.mark.parametrize("name", ["2", "null", "true", '["a"]', '"quoted"'])
def test_a_name_that_looks_like_json_stays_text(agent, sim, name):
    carry_out(agent, "create_track", {"type": "midi", "name": name}, as_text, as_text)
    window = {**agent.clip("Keys"), "startBeats": 0, "endBeats": 8, "name": name}
    copy = carry_out(agent, "reverse_midi_phrase", window, as_text, as_text)["observed"]["copy"]

    assert name == copy["name"]
    assert name in [track.name for track in sim.set.tracks]


@pytest.mark.parametrize("blank", [None, ""])
def test_blank_optional_arguments_and_the_scheduling_hint_are_left_out(agent, blank):
    tool = "reverse_midi_phrase"
    unset = dict.fromkeys(agent.tools[tool].input_schema["properties"], blank)
    window = {**agent.clip("Keys"), "startBeats": 0, "endBeats": 8}

    def filled(arguments):
        return unset | {"destinationStartBeats": "null", "wait_for_previous": True} | arguments

    assert carry_out(agent, tool, window, filled, filled)["observed"]["copy"]


def test_a_made_up_key_is_dropped_only_where_there_are_no_arguments(agent):
    assert send(agent, "list_tracks", {"random_string": "x"})["tracks"]
    assert agent.error("get_events", random_string="x")["code"] == "invalid_arguments"


@pytest.mark.parametrize(
    "wrong",
    [
        {"startBeats": "true"},
        {"startBeats": "NaN"},
        {"startBeats": "1e999"},
        {"trackId": None},
        {"noteIds": "[]"},
        {"noteIds": "1"},
        {"noteIds": '["1.5"]'},
        {"noteIds": "[" * 50_000},
        {"dryRun": "0"},
        {"name": 2},
        {"nmae": None},
    ],
    ids=lambda wrong: str(wrong)[:30],
)
def test_what_is_still_wrong_is_refused(agent, sim, wrong):
    window = agent.versioned(**agent.clip("Keys"), startBeats=0, endBeats=8)

    error = agent.error("reverse_midi_phrase", **window | wrong)

    assert error["code"] in ("invalid_arguments", "bad_selection")
    assert sim.calls == []


@pytest.mark.parametrize("sent", [{"dryRun": True}, {"confirmationToken": "x", "takeId": [None]}])
def test_the_emergency_stop_stops_whatever_it_is_sent(agent, sim, sent):
    agent.do("record_arrangement_take", trackId=agent.track("Bass"), startBeats=32, endBeats=96)
    sim.advance(1)
    assert sim.set.record_mode

    assert send(agent, "cancel_all_workflows", sent)["outcome"] == "applied"
    assert not sim.set.record_mode


def test_a_confirm_with_a_newer_version_is_refused_with_the_corrected_confirm(agent, sim):
    confirm = agent.plan("arm_track", trackId="track-0", armed=True)
    agent.do("set_clip_timing", **agent.clip("Keys"), launchMode=2)
    newer = agent.versioned(**confirm)

    refused = agent.result("arm_track", newer)
    other = agent.error("arm_track", **newer | {"armed": False})

    assert refused.is_error
    assert not sim.set.track("Drums").arm
    (blocker,) = refused.structured_content["error"]["blockers"]
    assert blocker["nextCall"] == {"tool": "arm_track", "arguments": confirm}
    assert json.loads(refused.content[0].text.partition("Next call: arm_track ")[2]) == confirm
    assert other["blockers"][0]["nextCall"]["tool"] == "get_command_receipt"
    assert agent.call("arm_track", **confirm)["outcome"] == "applied"
