import json

import pytest

import punchin
from punchin.adapters.host.messages import MAX_REQUEST_BYTES
from punchin.core.workflows.catalogue import CATALOGUE

ARM = {"trackId": "track-0", "armed": True}


def test_a_reader_prints_its_reply(served, run):
    result = run("call", "get_live_state")

    assert result.exit_code == 0
    assert json.loads(result.stdout)["simulated"] is True


def test_a_writer_only_plans_unless_confirmed(served, run):
    planned = run("call", "arm_track", json.dumps(ARM))
    assert json.loads(planned.stdout)["dryRun"] is True
    assert served.calls == []

    confirmed = run("call", "arm_track", "-", "--confirm", stdin=json.dumps(ARM))
    assert json.loads(confirmed.stdout)["outcome"] == "applied"
    assert served.set.track("Drums").arm


def test_a_plan_confirmed_twice_by_hand_writes_once(served, run):
    plan = json.loads(run("call", "arm_track", json.dumps(ARM)).stdout)
    confirm = ARM | {
        "dryRun": False,
        "confirmationToken": plan["confirmation"]["token"],
        "planHash": plan["confirmation"]["planHash"],
    }

    first = run("call", "arm_track", json.dumps(confirm))
    confirm["expectedStateVersion"] = plan["stateVersion"]
    second = run("call", "arm_track", json.dumps(confirm), "--confirm")

    assert [json.loads(each.stdout)["replayed"] for each in (first, second)] == [False, True]
    assert len(served.calls) == 1


def test_a_given_version_is_never_replaced(served, run):
    result = run("call", "arm_track", json.dumps(ARM | {"expectedStateVersion": 1}), "--confirm")

    assert result.exit_code == 3
    assert json.loads(result.stdout)["error"]["code"] == "stale_state_version"
    assert served.calls == []


def test_an_explicit_dry_run_is_never_confirmed(served, run):
    result = run("call", "arm_track", json.dumps(ARM | {"dryRun": True}), "--confirm")

    assert result.exit_code == 2
    assert served.calls == []


def test_a_partial_result_prints_its_receipt_and_exits_4(served, run):
    served.fail("Clip.apply_note_modifications")
    phrase = {"trackId": "track-3", "clipId": "track-3:clip-0", "startBeats": 0, "endBeats": 8}

    result = run("call", "reverse_midi_phrase", json.dumps(phrase), "--confirm")

    assert result.exit_code == 4
    assert json.loads(result.stdout)["outcome"] == "partial"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{trackId: 1}", "double quotes"),
        ("[1]", "must be an object"),
        ('{"startBeats": NaN}', "NaN is not a finite number"),
        ('{"startBeats": 1e999}', "1e999 is not a finite number"),
        ('{"a":' * 50 + "1" + "}" * 50, "nests"),
        ("[" * 60_000, "nests"),
        (" " * (MAX_REQUEST_BYTES + 1), "longer than"),
        (b'{"name": "\xff"}', "utf-8"),
    ],
    ids=["syntax", "list", "nan", "overflow", "deep", "very deep", "long", "bytes"],
)
def test_bad_json_is_a_usage_error_that_names_the_cause(run, text, cause):
    result = run("call", "list_tracks", "-", stdin=text)

    assert result.exit_code == 2
    assert cause in result.stderr


def test_a_spent_token_never_becomes_a_second_plan(served, run):
    with punchin.connect() as live:
        plan = live.plan("create_track", type="midi", name="New")
        plan.confirm()
        again = {name: value for name, value in plan.confirmation.items() if name != "dryRun"}
        with pytest.raises(punchin.Refused, match="would be a new plan"):
            live.plan(plan.tool, **again)

    assert run("call", plan.tool, json.dumps(again)).exit_code == 3
    assert json.loads(run("call", plan.tool, json.dumps(again), "--confirm").stdout)["replayed"]
    assert [track.name for track in served.set.tracks].count("New") == 1


def test_a_tool_that_may_be_an_absent_machines_is_not_called_unknown(run):
    assert run("call", "fog").exit_code == 6


def test_an_unknown_tool_is_refused(served, run):
    result = run("call", "list_trax")

    assert result.exit_code == 3
    assert json.loads(result.stdout)["error"]["code"] == "unknown_tool"


def test_with_no_tool_it_lists_them_all(run):
    listed = [line.split()[0] for line in run("call").stdout.splitlines() if line[0] != " "]

    assert listed == [tool.name for tool in CATALOGUE]


@pytest.mark.parametrize(
    ("tool", "key"), [("get_command_receipt", "commands"), ("get_producer_workflow", "workflows")]
)
def test_tools_that_need_no_live_work_without_one(run, tool, key):
    result = run("call", tool)

    assert result.exit_code == 0
    assert key in json.loads(result.stdout)


@pytest.mark.parametrize(
    "words", [("call", "list_tracks"), ("status", "--json"), ("return", "Pad", "--json")]
)
def test_an_absent_live_exits_6_and_says_how_to_connect(run, words):
    result = run(*words)

    assert result.exit_code == 6
    assert json.loads(result.stdout)["error"]["code"] == "not_connected"
    assert "punchin sim" in result.stderr
