"""The whole workflow under one token: copy, read the copy's own IDs, reverse."""

import pytest
from probes import EVERY_LIVE, after, contents, partly, refused, simulated, written
from rows import rows_missed, rows_taken

from punchin import Refused
from punchin.core.workflows.notes.machine import NOTE_EDIT
from punchin.journal import JournalReader

COPY, EDIT = "ClipSlot.duplicate_clip_to", "Clip.apply_note_modifications"
FORWARDS = [(65, 2), (67, 3), (70, 4), (68, 4.5), (72, 5)]
BACKWARDS = [(72, 2.25), (68, 3.25), (70, 3.5), (67, 4), (65, 5.5)]


def plan(live, clip="Phrase", **options):
    return live.plan_reverse(live.clip("Keys", clip), **{"start": 2, "end": 6, **options})


def keys(sim):
    return sim.set.track("Keys")


def melody(clip):
    ordered = sorted(clip.notes, key=lambda note: note.start)
    return [(note.pitch, note.start) for note in ordered if 2 <= note.start < 6]


def test_by_default_a_named_copy_in_the_first_empty_slot_is_reversed(live, sim):
    before, planned = contents(sim.set), plan(live)

    receipt = planned.confirm()

    copy = keys(sim).slots[1]
    assert "slot 1" in planned.summary
    assert (copy.name, melody(copy)) == ("Phrase (reversed)", BACKWARDS)
    assert contents(sim.set) == before | {copy: contents(sim.set)[copy]}
    assert (receipt.copy.id, receipt.copy.ref) == ("track-3:clip-1", live.clip("Keys", 1).ref)
    assert receipt.reversal_verified


def test_the_sources_note_ids_select_the_same_notes_in_the_copy(live, sim):
    plan(live, note_ids=[4], to_slot=5, name="Größe ♯").confirm()

    copy = keys(sim).slots[5]
    assert (copy.name, melody(copy)) == ("Größe ♯", [*FORWARDS[1:], (65, 5.5)])


@EVERY_LIVE
def test_every_kind_of_reversal_works_however_live_behaves(switches):
    with simulated(switches=switches) as live:
        track = keys(live.simulator)
        plan(live).confirm()
        plan(live, "Verse", to_beat=8).confirm()
        plan(live, to_beat=16).confirm()
        assert [melody(track.slots[0]), melody(track.arrangement[0])] == [FORWARDS] * 2

        plan(live, mode="in-place").confirm()

        assert [melody(c) for c in (*track.slots[:2], *track.arrangement[1:])] == [BACKWARDS] * 4


def test_a_copy_placed_before_its_source_is_the_one_that_is_edited(live, sim):
    source = sim.user.move_clip(keys(sim).arrangement[0], 32)
    planned = plan(live, "Verse", to_beat=24, name="Verse")

    receipt = planned.confirm()

    assert "playhead" in planned.warnings[0]
    assert receipt.copy.id == "track-3:arrangement-clip-0"
    assert (melody(keys(sim).arrangement[0]), melody(source)) == (BACKWARDS, FORWARDS)


@pytest.mark.parametrize(
    ("clip", "options", "codes"),
    [
        ("Phrase", {"to_slot": 0}, ["slot_occupied"]),
        ("Phrase", {"to_slot": 8}, ["unknown_clip"]),
        ("Phrase", {"to_slot": 1, "to_beat": 16}, ["bad_destination"]),
        ("Phrase", {"mode": "in-place", "to_slot": 1}, ["bad_destination"]),
        ("Phrase", {"mode": "in-place", "name": "x"}, ["bad_destination"]),
        ("Phrase", {"mode": "inplace"}, ["invalid_arguments"]),
        ("Phrase", {"note_ids": []}, ["bad_selection"]),
        ("Phrase", {"start": 20, "end": 24}, ["bad_selection"]),
        ("Phrase", {"end": 5.4}, ["note_outside_window"]),
        ("Verse", {}, ["bad_destination"]),
        ("Verse", {"to_slot": 1}, ["bad_destination"]),
        ("Verse", {"to_beat": 4}, ["range_occupied"]),
        ("Verse", {"to_beat": 8 - 1e-6}, ["range_occupied"]),
        ("Verse", {"to_beat": -16}, ["out_of_range"]),
    ],
    ids=str,
)
def test_nothing_is_replaced_and_nothing_is_guessed(live, clip, options, codes):
    with refused(live, *codes):
        plan(live, clip, **options)


def test_a_copy_fits_a_gap_exactly_and_never_clips_the_next_clip(live, sim):
    sim.user.add_arrangement_clip("Keys", 16, 20, "Next")

    with refused(live, "range_occupied"):
        plan(live, "Verse", to_beat=8 + 1e-6)
    plan(live, "Verse", to_beat=8).confirm()

    assert [(c.start, c.end) for c in keys(sim).arrangement] == [(0, 8), (8, 16), (16, 20)]


def test_a_full_track_never_switches_to_editing_in_place(live, sim):
    for slot in range(1, 8):
        sim.user.add_clip("Keys", slot)

    with refused(live, "no_empty_slot"):
        plan(live)


def test_an_arrangement_copy_is_refused_during_playback(live, sim):
    planned = plan(live, "Verse", to_beat=8)
    sim.user.play()

    with refused(live, "transport_running"):
        planned.confirm()


@pytest.mark.parametrize(
    ("options", "fill"),
    [
        ({}, lambda user: user.add_clip("Keys", 1, "Mine")),
        ({"to_slot": 3}, lambda user: user.add_clip("Keys", 3, "Mine")),
        ({"to_slot": 3}, lambda user: user.add_scene(2)),
        ({"to_beat": 16}, lambda user: user.add_arrangement_clip("Keys", 23, 30, "Mine")),
    ],
)
def test_a_destination_that_changes_after_the_plan_is_refused(live, sim, options, fill):
    planned = plan(live, **options)
    fill(sim.user)

    with pytest.raises(Refused, match="state_changed"):
        planned.confirm()
    assert sim.calls == []


@pytest.mark.parametrize(
    ("call", "when", "left"),
    [
        (COPY, "before", None),
        (COPY, "ignored", None),
        (COPY, "after", "Phrase"),
        ("Clip.name", "before", "Phrase"),
        ("Clip.name", "ignored", "Phrase"),
        ("Clip.name", "after", "Phrase (reversed)"),
        (EDIT, "before", "Phrase (reversed)"),
    ],
)
def test_a_failure_after_copying_is_partial_and_names_the_copy(live, sim, call, when, left):
    sim.fail(call, when=when)

    receipt = partly(plan(live))

    copy = keys(sim).slots[1]
    assert (receipt.copy and receipt.copy.name) == (copy and copy.name) == left
    assert receipt.error and receipt.reversal_verified is False
    assert all(melody(clip) == FORWARDS for clip in keys(sim).clips())
    assert written(sim).count(COPY) == 1


@pytest.mark.parametrize(
    ("interfere", "named"),
    [
        (lambda user, track: user.set(session_record=True), True),
        (lambda user, track: (user.play(), user.locate(1), user.launch("Drums", 0)), True),
        (lambda user, track: user.set_track(track, frozen=True), True),
        (lambda user, track: user.edit_note(track.slots[1], 11, velocity=1), True),
        (lambda user, track: user.delete_clip(track.slots[1]), False),
        (lambda user, track: user.delete_scene(1), False),
        (lambda user, track: user.delete_track(track), False),
        (lambda user, track: user.add_clip(track, 1, "Mine", notes=[(60, 2, 1)]), False),
        (lambda user, track: user.move_clip(track.slots[0], 1), False),
    ],
)
def test_the_guards_run_again_before_the_copy_is_edited(live, sim, interfere, named):
    after(sim, COPY, lambda: interfere(sim.user, keys(sim)))

    receipt = partly(plan(live, name="Phrase"))

    assert EDIT not in written(sim)
    assert (receipt.write_requested, bool(receipt.copy)) == (False, named)


def test_a_new_scene_cannot_put_the_original_in_the_copys_place(live, sim):
    after(sim, COPY, lambda: sim.user.add_scene(0))

    receipt = plan(live, name="Phrase").confirm()

    assert [melody(clip) for clip in keys(sim).slots[1:3]] == [FORWARDS, BACKWARDS]
    assert receipt.copy.id == "track-3:clip-2"


def test_a_copy_that_cannot_be_read_is_left_alone_and_its_place_is_given(live, sim):
    after(sim, COPY, lambda: sim.fail("Clip.get_all_notes_extended", times=None))

    receipt = partly(plan(live))

    assert "slot 1" in receipt.error and receipt.observation_error
    assert receipt.reversal_verified is None and EDIT not in written(sim)


def test_a_second_edit_waits_until_the_first_has_read_back(live, sim):
    other = live.simulation.connect()
    first, second = plan(live, to_slot=1), plan(other, to_slot=2)

    def confirm_the_second():
        with pytest.raises(Refused, match="command_in_flight"):
            second.confirm()

    after(sim, COPY, confirm_the_second)
    first.confirm()

    assert written(sim).count(COPY) == 1


@pytest.mark.parametrize("where", [{}, {"to_beat": 16}], ids=str)
def test_the_copy_is_a_subcommand_and_the_whole_costs_four_note_reads(live, sim, where):
    planned = plan(live, **where)
    planned.confirm()

    (run,) = live.simulation.store.runs()
    plans = [r.body for r in JournalReader(live.simulation.store).after(run, 0, "plan")]
    assert [(p["tool"][:9], p.get("parent")) for p in plans[1:]] == [
        ("duplicate", planned.command_id)
    ]
    assert sim.reads["Clip.get_all_notes_extended"] == 4


def test_reversing_the_copy_again_warns_that_it_undoes_the_reversal(live):
    first = plan(live)
    first.confirm()

    assert first.command_id in plan(live, 1, mode="in-place").warnings[0]
    assert plan(live, mode="in-place").warnings == ()


def test_every_row_of_the_table_is_taken(live, sim):
    plan(live).confirm()
    with pytest.raises(Refused, match="1035 characters"):
        sim.user.set_clip(keys(sim).slots[1], name="x" * 1024)
        plan(live, 1).confirm()
    sim.fail(COPY)
    partly(plan(live))
    for call, mode in ((COPY, "copy"), (EDIT, "in-place")):
        after(sim, call, lambda: sim.fail("Clip.get_all_notes_extended", times=None))
        partly(plan(live, mode=mode))
        sim.clear_faults()

    assert rows_missed(NOTE_EDIT, rows_taken(NOTE_EDIT, live.simulation.store)) == []
