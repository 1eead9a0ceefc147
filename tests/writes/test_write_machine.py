"""What every simple write has in common."""

import pytest
from probes import EVERY_LIVE, after, partly, refused, simulated, written
from rows import rows_missed, rows_taken

from punchin.core.live import properties
from punchin.core.workflows.catalogue import CATALOGUE
from punchin.core.workflows.writes.machine import WRITE

KEYS = {"track_id": "track-3"}
PHRASE = {**KEYS, "clip_id": "track-3:clip-0"}
VARIANTS = [{"clipId": "track-3:clip-1", "name": "Copy"}]


def keys(song):
    return song.track("Keys")


# In an order that works: each tool's arguments, its last native call, and what it brings about.
WRITES = {
    "arm_track": ({**KEYS, "armed": True}, "Track.arm", lambda song: keys(song).arm),
    "set_track_routing": (
        {**KEYS, "input_type_id": "Drums"},
        "Track.input_routing_type",
        lambda song: keys(song).input_routing_type.display_name == "Drums",
    ),
    "create_track": (
        {"type": "midi", "name": "New"},
        "Track.name",
        lambda song: song.tracks[-1].name == "New",
    ),
    "set_clip_timing": (
        {**PHRASE, "launch_legato": True},
        "Clip.legato",
        lambda song: keys(song).slots[0].legato,
    ),
    "duplicate_midi_clip_variations": (
        {**KEYS, "source_clip_id": "track-3:clip-0", "variants": VARIANTS},
        "ClipSlot.duplicate_clip_to",
        lambda song: getattr(keys(song).slots[1], "name", None) == "Copy",
    ),
    "duplicate_arrangement_clip": (
        {**PHRASE, "start_beats": 8},
        "Track.duplicate_clip_to_arrangement",
        lambda song: len(keys(song).arrangement) == 2,
    ),
    "audition_arrangement_passage": (
        {"track_ids": ["track-3"], "start_beats": 100, "end_beats": 104},
        "Song.start_playing",
        lambda song: song.is_playing and 100 <= song.current_song_time < 104,
    ),
    "transport_stop": ({}, "Song.stop_playing", lambda song: not song.is_playing),
    "launch_clip": (PHRASE, "Clip.fire", lambda song: keys(song).slots[0].is_playing),
    "stop_clip": (
        PHRASE,
        "Track.stop_all_clips",
        lambda song: keys(song).fired_slot_index == -2 or not keys(song).playing_clip,
    ),
    "transport_play": ({}, "Song.start_playing", lambda song: song.is_playing),
}


def ready(live, tool):
    """A plan for the tool that has something to write."""
    if tool in ("transport_stop", "stop_clip"):
        live.simulator.user.launch("Keys", 0)
    return live.plan(tool, **WRITES[tool][0])


def test_every_simple_write_is_listed_here():
    workflows = (tool for tool in CATALOGUE if hasattr(tool, "machine"))
    tools = {tool.name for tool in workflows if set(WRITE.rows) <= set(tool.machine.rows)}

    assert tools == WRITES.keys() - {"audition_arrangement_passage", "transport_stop"}


@EVERY_LIVE
def test_every_write_has_landed_when_it_replies_however_live_behaves(switches):
    with simulated(switches=switches) as live:
        song, commands = live.simulator.set, {}
        for tool, (arguments, _, landed) in WRITES.items():
            if tool == "transport_play":
                live.simulator.user.stop()
            plan = commands[tool] = live.plan(tool, **arguments)
            assert not landed(song), tool
            assert plan.confirm()["verified"] and landed(song), tool

        live.plan_restore(commands["audition_arrangement_passage"].command_id).confirm()
        assert (song.loop, song.loop_start, song.loop_length, song.start_time) == (False, 0, 16, 0)


@pytest.mark.parametrize("when", ["before", "after", "ignored"])
@pytest.mark.parametrize("tool", WRITES)
def test_a_failed_call_is_partial_made_once_and_read_back_truly(live, sim, tool, when):
    _, call, landed = WRITES[tool]
    plan = ready(live, tool)
    sim.fail(call, when=when)

    receipt = partly(plan)

    assert receipt["writeRequested"] and receipt["error"]
    assert receipt["verified"] == bool(landed(sim.set))
    assert partly(plan) == receipt and written(sim).count(call) == 1


# A stop reads what it can, so it never loses sight altogether.
@pytest.mark.parametrize("tool", [tool for tool in WRITES if tool != "transport_stop"])
def test_a_lost_readback_reports_no_earlier_look(live, sim, tool, monkeypatch):
    plan, call = ready(live, tool), WRITES[tool][1]
    sim.fail(call, when="ignored")
    looks, read = iter([True]), properties.read
    after(
        sim,
        call,
        lambda: monkeypatch.setattr(properties, "read", lambda *fact: next(looks) and read(*fact)),
    )

    receipt = partly(plan)

    assert not receipt["verified"]
    assert {change["observed"] for change in receipt["changes"]} == {None}
    assert {receipt.get(name) for name in ("trackId", "setupReached", "clipIsPlaying")} == {None}


def test_a_receipt_has_no_field_of_another_tool(live):
    shared = {"writeRequested", "verified", "changes", "error"}

    assert ready(live, "arm_track").confirm().keys() == shared
    assert ready(live, "create_track").confirm().keys() == shared | {"trackId", "armed"}


@pytest.mark.parametrize("tool", [tool for tool in WRITES if tool != "transport_stop"])
def test_nothing_but_a_stop_is_written_while_live_records(live, sim, tool):
    sim.user.set(session_record=True)

    with refused(live, "recording"):
        ready(live, tool)


def test_a_target_deleted_before_its_readback_is_partial(live, sim):
    after(sim, "Track.arm", lambda: sim.user.delete_track("Keys"))

    assert not partly(ready(live, "arm_track"))["verified"]


def test_every_row_of_the_table_is_taken(live, sim):
    ready(live, "create_track").confirm()
    after(sim, "Track.arm", lambda: sim.user.delete_track("Keys"))
    partly(ready(live, "arm_track"))

    assert rows_missed(WRITE, rows_taken(WRITE, live.simulation.store)) == []
