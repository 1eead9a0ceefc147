"""What people really pass: accepted if it can mean only one thing, and explained if not."""

from decimal import Decimal
from fractions import Fraction

import numpy
import pytest

import punchin


def phrase(live):
    return live.clip("Keys", "Phrase")


@pytest.mark.parametrize(
    ("mistake", "advice"),
    [
        (lambda live: live.plan_hold("Swell", seconds=1), "not 'Swell'. Get one with live.clip("),
        (lambda live: live.notes(live.track("Keys")), "not the Track 'Keys'. Get one with"),
        (lambda live: live.plan_reverse(None), "live.clip("),
        (lambda live: live.timing(live.slots("Keys")[3]), "live.clip("),
        (lambda live: live.track(1), '"track-0"'),
        (lambda live: live.clips(None), "needs a track, not None"),
        (lambda live: live.plan_return([1, 2]), "needs a track, not 1"),
        (lambda live: live.plan_take(phrase(live), start=0, end=4), "Write clip.track"),
        (lambda live: live.clip("Keys", 3), "Slot 3 of 'Keys' is empty"),
        (lambda live: live.clip("Keys", -1), "8 slots, from 0, so no slot -1"),
        (lambda live: live.clip("Keys", True), "a slot's index, not True"),
        (lambda live: live.plan_reverse(phrase(live), to_slot=99), "so no slot 99"),
        (lambda live: live.plan_reverse(phrase(live), note_ids=3), "in a list"),
        (lambda live: live.plan("arm_track", track_id="Kees", armed=True), "Closest: 'Keys'"),
        (lambda live: live.plan_take("Bass", start=True, end=40), "finite number"),
        (lambda live: live.plan_take("Bass", start=numpy.True_, end=40), "finite number"),
        (
            lambda live: live.plan_take("Bass", start=Decimal("sNaN"), end=40),
            "arguments.startBeats is",
        ),
        (lambda live: live.plan_take("Bass", start=True, end=80), "start must be a finite"),
        (lambda live: live.plan_reverse(live.clip("Keys", "Verse")), "Pass to_beat=8"),
        (lambda live: live.plan_reverse(phrase(live), mode="in-place", name="x"), "Leave those"),
        (lambda live: live.plan_take("Bass", start=80, end=64), "Correct the range"),
        (lambda live: live.plan("list_tracks"), "only reads"),
        (
            lambda live: live.plan("launch_clip", track_id="Keys", clip_id="Phase"),
            "Closest: 'Phrase'",
        ),
        (lambda live: live.plan("stop_clip", clip=0), "track_id is required"),
        (lambda live: live.plan_remedy("track_armed"), "needs a blocker"),
        (lambda live: live.sleep("1"), "number of seconds"),
        (lambda live: live.sleep(-1), "number of seconds"),
        (lambda live: live.inspect_take(live.plan_take("Bass", 64, 80)), "not the ID of a started"),
        (lambda live: live.plan_reverse(phrase(live), 2.4, 6), "The selection spans 2 to"),
        (lambda live: next(live.events("")), "must be a position"),
    ],
)
def test_a_mistake_is_refused_with_what_to_write(live, sim, mistake, advice):
    with pytest.raises(punchin.Refused) as refused:
        mistake(live)

    assert advice in str(refused.value)
    assert sim.calls == []


def test_a_plan_used_as_its_take_says_to_confirm(live):
    with pytest.raises(AttributeError, match=r"no 'wait'. Only confirm\(\)"):
        live.plan_take("Bass", start=32, end=36).wait()


def test_a_missing_set_is_a_punchin_error(tmp_path):
    with pytest.raises(punchin.PunchinError, match="no such file"):
        punchin.simulate(tmp_path / "nope.als")


def test_a_part_of_a_name_is_suggested_but_never_taken_for_it(live, sim):
    sim.user.set_track("Bass", name="7-Beat That Bass")

    with pytest.raises(punchin.Refused, match="Closest: '7-Beat That Bass'"):
        live.track("bass")


@pytest.mark.parametrize("number", [numpy.int64, numpy.float32, numpy.array, Fraction, Decimal])
def test_any_real_number_is_a_beat(live, number):
    take = live.plan_take("Bass", start=number(32), end=number(33)).confirm().wait(number(30))

    assert (take.start_beats, take.end_beats) == (32, 33)


def test_numpy_gives_slots_and_note_ids(live):
    clip = live.clip("Keys", numpy.int64(0))
    ids = numpy.array([note.note_id for note in live.notes(clip)])

    plan = live.plan_reverse(clip, note_ids=ids, to_slot=numpy.int8(5))

    assert plan.confirm().copy.id == "track-3:clip-5"


def test_a_reversal_defaults_to_the_clips_loop(live):
    loop = live.timing(phrase(live)).loop

    window = live.plan_reverse(phrase(live)).confirm().window

    assert (window.start_beats, window.end_beats) == (loop.start_beats, loop.end_beats)


def test_tracks_may_come_in_a_list_and_by_name_in_any_plan(live):
    refs = [live.track(name).ref for name in ("Keys", "Pad")]

    assert live.plan_return(["Keys", "Pad"]).confirmation["trackIds"] == refs
    generic = live.plan("return_tracks_to_arrangement", track_ids=["keys", refs[1]])
    assert generic.confirmation["trackIds"] == refs
    assert live.plan("arm_track", track_id="drums", armed=True).confirm()["verified"]
    assert live.track("Drums").armed


def test_a_take_and_its_clips_stand_for_themselves_after_tracks_move(live, sim):
    sim.user.play_notes([(40, 33, 1)])
    take = live.plan_take("Bass", start=32, end=36).confirm().wait()
    sim.user.move_track("Bass", 0)

    assert [note.pitch for note in live.notes(take.clips[0])] == [40]
    assert live.inspect_take(take).empty is False
    assert live.plan_restore(take).confirm().verified

    sim.user.delete_track("Bass")
    with pytest.raises(punchin.Refused, match="is gone"):
        live.notes(take.clips[0])


def test_only_a_remedy_that_writes_is_planned(live):
    with pytest.raises(punchin.Refused) as unarmed:
        live.plan_take("Keys", start=32, end=36)
    with pytest.raises(punchin.Refused) as only_reads:
        live.track("Nobody")
    with pytest.raises(punchin.Refused) as has_none:
        live.track(None)

    assert [live.plan_remedy(each).tool for each in unarmed.value.blockers] == ["arm_track"] * 2
    assert live.plan_remedy(only_reads.value.blockers[0]) is None
    assert live.plan_remedy(has_none.value.blockers[0]) is None


def test_a_clip_may_come_alone_or_by_name_in_any_plan(live):
    clip = phrase(live)

    for given in ({"clip_id": clip}, {"track_id": "keys", "clip_id": "phrase"}):
        sent = live.plan("launch_clip", **given).confirmation
        assert (sent["trackId"], sent["clipId"]) == (clip.track.ref, clip.ref)


def test_a_reversals_copy_stands_for_its_clip(live):
    copy = live.plan_reverse(phrase(live), start=2, end=6).confirm().copy

    assert len(live.notes(copy)) == len(live.notes(phrase(live)))
    assert live.plan_launch(copy).confirm().verified


def test_a_refusal_speaks_python_and_leaves_names_alone(live, sim):
    sim.user.set_track("Bass", name="it's arm_track, ask the user")

    with pytest.raises(punchin.Refused) as refused:
        live.plan_take("Keys", start=32, end=36)

    assert str(refused.value).splitlines()[:2] == [
        """Track "it's arm_track, ask the user" is armed. Disarm it. [track_armed]""",
        f"    live.plan_arm({live.track('track-1').ref!r}, armed=False)",
    ]


def test_only_what_needs_a_session_clip_prefers_it_to_a_namesake(live):
    session = live.clip("Drums", 0)

    assert live.clip("Drums", "beat", in_session=True) == session
    assert (
        live.plan("launch_clip", track_id="Drums", clip_id="Beat").confirmation["clipId"]
        == session.ref
    )
    with pytest.raises(punchin.Refused, match="names 2 clips"):
        live.plan(
            "reverse_midi_phrase", track_id="Drums", clip_id="Beat", start_beats=0, end_beats=4
        )


def test_a_take_prints_as_a_sentence(live):
    take = live.plan_take("Bass", 64, 65).confirm().wait()

    assert str(take) == "The take on 'Bass', beats 64 to 65: stopped."


def test_a_slot_may_be_a_whole_float_as_controllers_send_it(live):
    assert live.clip("Drums", 1.0) == live.clip("Drums", 1)


def test_a_function_that_assigns_to_a_note_is_told_what_to_do(live):
    with pytest.raises(AttributeError, match=r"attrs\.evolve"):
        live.plan_edit(live.clip("Keys", 0), lambda note: setattr(note, "pitch", 60))
