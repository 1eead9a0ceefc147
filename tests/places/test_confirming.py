"""A confirm resolves nothing again, and the wire stays strict."""

import json

import pytest
from mcp_server.agent import agent_of

from punchin import Refused
from punchin.adapters.client.client import Client
from punchin.adapters.mcp import build_server
from punchin.core.workflows.catalogue import CATALOGUE

ARM = {"trackId": "selected", "armed": True}
COPY = {"trackId": "keys", "clipId": "verse", "start": "Chorus"}


def confirm_of(arguments, plan):
    proof = plan["confirmation"]
    return arguments | {
        "dryRun": False,
        "confirmationToken": proof["token"],
        "planHash": proof["planHash"],
    }


def test_a_confirm_takes_its_plans_track_after_a_click_elsewhere(live, sim):
    sim.user.select_track("Keys")
    confirm = confirm_of(ARM, live.call("arm_track", ARM))
    sim.user.select_track("Pad")

    live.simulation.connect().call("arm_track", confirm)

    assert (sim.set.track("Keys").arm, sim.set.track("Pad").arm) == (True, False)


def test_a_new_mcp_server_gives_the_stored_receipt_after_everything_is_renamed(live, sim):
    tool, keys = "duplicate_arrangement_clip", sim.set.track("Keys")
    with agent_of(build_server(CATALOGUE, live)) as agent:
        confirm = confirm_of(COPY, agent.call(tool, **COPY))
        first = agent.call(tool, **confirm)
    sim.user.set_track(keys, name="Piano")
    sim.user.delete_locator("Chorus")

    with agent_of(build_server(CATALOGUE, live.simulation.connect())) as agent:
        again = agent.call(tool, **confirm)

    assert (again["replayed"], again["observed"]) == (True, first["observed"])
    assert [clip.start for clip in keys.arrangement] == [0, 32]


def test_the_journal_answers_a_resend_by_name_when_the_script_has_gone(live):
    confirm = confirm_of(COPY, live.call("duplicate_arrangement_clip", COPY))
    live.call("duplicate_arrangement_clip", confirm)
    live.simulation.kill_script()

    assert live.simulation.connect().call("duplicate_arrangement_clip", confirm)["replayed"]


@pytest.mark.parametrize("other", [{"start": "Outro"}, {"trackId": "Bass"}, {"planHash": "0"}])
def test_a_confirm_with_other_names_is_not_the_plans(live, sim, other):
    confirm = confirm_of(COPY, live.call("duplicate_arrangement_clip", COPY))

    with pytest.raises(Refused, match="plan_mismatch"):
        live.call("duplicate_arrangement_clip", confirm | other)

    assert sim.calls == []


@pytest.mark.parametrize("position", [{"trackId": "track-3"}, {"clipId": "arrangement-clip-0"}])
def test_a_position_still_needs_the_version(live, position):
    with pytest.raises(Refused, match="expectedStateVersion"):
        live.call("duplicate_arrangement_clip", COPY | position)


def test_the_script_itself_takes_no_names(live):
    plain = Client(live.simulation.connect().transport)

    with pytest.raises(Refused, match="Give its ID: track-3"):
        plain.plan("arm_track", track_id="Keys", armed=True)


@pytest.mark.parametrize(
    "hints", [1, {"typed": 1}, {"facts": 1}, {"facts": {"bars": {"meters": [], "source": ""}}}]
)
def test_hints_that_make_no_sense_are_refused(live, hints):
    plain = Client(live.simulation.connect().transport)

    with pytest.raises(Refused, match="invalid_arguments"):
        plain.call("get_set_overview", {"_hints": hints})


def test_a_jobs_steps_take_names_and_places(live):
    steps = [
        {"tool": "arm_track", "arguments": {"trackId": "bass", "armed": False}},
        {"tool": "duplicate_arrangement_clip", "arguments": COPY},
    ]

    plan = live.plan("run_steps", steps=steps)
    job = live.handle(plan.confirm()).wait()

    assert "bars 9.1.1 to 11.1.1" in json.dumps(plan.details)
    assert "bars 9.1.1 to 11.1.1" in live.receipt(job.receipt["steps"][1]["commandId"]).summary
    assert [span.start_beats for span in live.spans("Keys")] == [0, 32]


def test_over_mcp_text_that_could_be_a_bar_is_not_made_a_number(live):
    with agent_of(build_server(CATALOGUE, live)) as agent:
        for name in ("start", "startBeats"):
            sent = {"trackId": "Keys", "clipId": "Verse", name: "17.1"}
            assert agent.error("duplicate_arrangement_clip", **sent)["code"] == "ambiguous_place"
