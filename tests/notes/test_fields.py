"""Any edit of notes: `setFields`, `plan_edit`, and putting one back."""

import json
from fractions import Fraction

import pytest
from attrs import evolve
from probes import (
    after,
    contents,
    notes_of,
    partly,
    refused,
    restart,
    saved_set,
    simulated,
    written,
)

from punchin.journal.audit import Audit
from punchin.simulator import LiveSet

EDIT = "Clip.apply_note_modifications"


def phrase(live):
    return live.simulator.set.track("Keys").slots[0]


def plan(live, function, **options):
    return live.plan_edit(live.clip("Keys", 0), function, **options)


def set_fields(live, *notes, **more):
    operation = {"type": "setFields", "notes": notes}
    where = {"track_id": "track-3", "clip_id": "track-3:clip-0"}
    return live.plan("transform_midi_notes", **where, operation=operation, **more)


def octave_up(note):
    return evolve(note, pitch=note.pitch + 12)


def everything(note):
    moved = evolve(octave_up(note), start=note.start + 1 / 3, duration=note.duration / 2)
    louder = evolve(moved, velocity=90.1, velocity_deviation=-3, release_velocity=0)
    return evolve(louder, probability=Fraction(1, 3), mute=True)


@pytest.mark.parametrize("switches", [{}, {"copies_keep_note_ids": True, "note_time_step": 2**-23}])
def test_a_function_edits_every_field_of_a_copy_and_the_original_stays(switches):
    with simulated(**switches) as live:
        before, notes = contents(live.simulator.set), live.notes(live.clip("Keys", 0))

        receipt = plan(live, everything).confirm()

        assert receipt.verified and receipt.copy.name == "Phrase (edited)"
        assert contents(live.simulator.set).items() > before.items()
        for got, note in zip(live.notes(receipt.copy), notes, strict=True):
            assert (got.pitch, got.mute, got.velocity_deviation) == (note.pitch + 12, True, -3)
            assert (got.start, got.duration, got.velocity, got.probability) == pytest.approx(
                (note.start + 1 / 3, note.duration / 2, 90.1, 1 / 3), abs=1e-5
            )


def test_set_fields_changes_only_what_is_named_in_one_call(live, sim):
    expected = notes_of(phrase(live))
    expected[4] = (*expected[4][:3], 1.0, *expected[4][4:])
    expected[5] = (0, -1.0, *expected[5][2:])

    planned = set_fields(live, {"noteId": 4, "velocity": 1}, {"noteId": 5, "pitch": 0, "start": -1})
    receipt = planned.confirm()

    assert planned.summary.startswith("Set the pitch, start, velocity of 2 notes of 'Phrase'")
    assert "1 note will move out of that, and fall silent" in planned.warnings[0]
    assert notes_of(phrase(live)) == expected
    assert receipt["verified"] and "reversalVerified" not in receipt
    assert (written(sim).count(EDIT), sim.undo_steps) == (1, 1)


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"pitch": 128}, "out_of_range"),
        ({"pitch": -1}, "out_of_range"),
        ({"velocity": 0}, "out_of_range"),
        ({"velocity": 127.5}, "out_of_range"),
        ({"duration": 0}, "out_of_range"),
        ({"start": 1e300}, "out_of_range"),
        ({"probability": 1.1}, "out_of_range"),
        ({"release_velocity": -1}, "out_of_range"),
        ({"velocity_deviation": 128}, "out_of_range"),
        ({"pitch": 67, "duration": 1.5}, "new_overlap"),
        ({"pitch": 67, "start": 3}, "new_overlap"),
        ({"pitch": 60.5}, "invalid_arguments"),
        ({"velocity": "loud"}, "invalid_arguments"),
        ({"mute": 0.5}, "invalid_arguments"),
    ],
    ids=str,
)
def test_a_bad_value_is_refused_before_any_write_and_before_any_copy(live, fields, code):
    with refused(live, code):
        set_fields(live, {"noteId": 4, **fields})
    with refused(live, code):
        plan(live, lambda note: evolve(note, **fields) if note.note_id == 4 else note)


@pytest.mark.parametrize("notes", [[], [{"noteId": 99}], [{"noteId": 4}] * 2], ids=str)
def test_each_note_is_named_once(live, notes):
    with refused(live, "bad_selection"):
        set_fields(live, *notes)


@pytest.mark.parametrize(
    ("function", "code"),
    [
        (lambda _: None, "invalid_arguments"),
        (lambda note: evolve(note, note_id=1), "invalid_arguments"),
        (lambda note: evolve(note, start=float("nan")), "out_of_range"),
    ],
)
def test_a_function_must_give_its_note_back(live, function, code):
    with refused(live, code):
        plan(live, function)


def test_notes_can_trade_places_in_one_edit(live):
    set_fields(live, {"noteId": 4, "pitch": 67, "start": 3}, {"noteId": 5, "start": 2}).confirm()

    assert [notes_of(phrase(live))[id][:2] for id in (4, 5)] == [(67, 3), (67, 2)]


def test_an_edit_made_in_live_while_the_function_runs_is_not_written_over(live, sim):
    def interfering(note):
        sim.user.edit_note(phrase(live), 4, velocity=7)
        return octave_up(note)

    with refused(live, "state_changed"):
        plan(live, interfering, mode="in-place")


def test_only_the_selected_notes_reach_the_function(live, sim):
    before = notes_of(phrase(live))
    sim.user.select_clip(phrase(live), [4, 6])

    plan(live, octave_up, selected=True, mode="in-place").confirm()

    assert [id for id, note in notes_of(phrase(live)).items() if note != before[id]] == [4, 6]


def test_an_edit_that_changes_nothing_writes_nothing(live, sim):
    assert not plan(live, lambda note: note, mode="in-place").confirm().write_requested
    assert sim.calls == []


def test_a_field_that_does_not_land_is_partial(live, sim):
    after(sim, EDIT, lambda: sim.user.edit_note(phrase(live), 4, pitch=1))

    assert partly(plan(live, octave_up, mode="in-place")).verified is False


def test_4096_notes_fit_in_one_request_and_go_back():
    live_set = LiveSet(scenes=2)
    notes = [(n % 100, n / 7, 0.1) for n in range(4096)]
    clip = live_set.add_track("Keys").add_clip(0, "Phrase", 1024, notes)
    with simulated(live_set) as live:
        before, planned = notes_of(clip), plan(live, everything, mode="in-place")
        live.call(planned.tool, json.loads(json.dumps(planned.confirmation)))
        assert [note.pitch for note in clip.notes] == [note[0] + 12 for note in notes]

        live.plan_revert(planned.command_id).confirm()
        assert notes_of(clip) == before

        plain = [{"noteId": id, "pitch": 1, "start": id / 7, "velocity": 9.5} for id in before]
        where = {"track_id": "track-0", "clip_id": "track-0:clip-0"}
        operation = {"type": "setFields", "notes": plain}
        live.plan("transform_midi_notes", **where, operation=operation).confirm()
        assert {note.velocity for note in clip.notes} == {9.5}


def test_the_journal_has_each_changed_field(live):
    planned = plan(live, lambda note: octave_up(note) if note.pitch == 65 else note)
    planned.confirm()

    audit = Audit(live.simulation.store)
    (note,) = audit.show(planned.command_id).notes.changing
    assert [(f.name, f.before, f.intended, f.seen) for f in note.fields] == [("pitch", 65, 77, 77)]
    assert note.shaped_as("seen").pitch == 77 and audit.verify().ok


def reverse_in_place(live):
    return live.plan_reverse(live.clip("Keys", 0), 2, 6, mode="in-place")


def renumber_and_restart(live):
    for note in phrase(live).notes:
        note.note_id = 11 - note.note_id
    restart(live)


@pytest.mark.parametrize("meanwhile", [lambda _: None, renumber_and_restart])
@pytest.mark.parametrize(
    "edit", [reverse_in_place, lambda live: plan(live, everything, mode="in-place")]
)
def test_a_revert_puts_the_notes_back(edit, meanwhile):
    with simulated(saved_set()) as live:
        before, planned = notes_of(phrase(live)), edit(live)
        planned.confirm()
        meanwhile(live)

        live.plan_revert(planned.command_id).confirm()

        assert sorted(n[:-1] for n in notes_of(phrase(live)).values()) == sorted(
            n[:-1] for n in before.values()
        )
        with refused(live, "nothing_to_revert"):
            live.plan_revert(planned.command_id)


def test_notes_go_back_all_or_none_and_other_notes_keep_their_changes(live, sim):
    before, planned = notes_of(phrase(live)), reverse_in_place(live)
    planned.confirm()
    sim.user.edit_note(phrase(live), 1, velocity=7)
    sim.user.edit_note(phrase(live), 4, start=5)
    with refused(live, "nothing_to_revert") as caught:
        live.plan_revert(planned.command_id)
    assert "1 edited note changed since" in str(caught.value)

    sim.user.edit_note(phrase(live), 4, start=5.5)
    live.plan_revert(planned.command_id).confirm()

    assert notes_of(phrase(live)) == {**before, 1: (*before[1][:3], 7, *before[1][4:])}


def test_a_revert_keeps_a_copy_and_names_it(live):
    planned = plan(live, octave_up)
    planned.confirm()

    with refused(live, "nothing_to_revert") as caught:
        live.plan_revert(planned.command_id)

    assert "'Phrase (edited)' stays" in str(caught.value)
