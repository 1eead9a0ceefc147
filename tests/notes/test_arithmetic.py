"""Reversal against a naive model, and on Sets that Live saved."""

from fractions import Fraction
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from probes import contents, notes_of, refused, simulated

from punchin.core.live import notes
from punchin.core.workflows.notes import rows
from punchin.simulator import LiveSet

twelfths = st.integers(-12, 60).map(lambda n: Fraction(n, 12))
lengths = st.integers(1, 18).map(lambda n: Fraction(n, 12))
phrases = st.lists(st.tuples(st.integers(60, 62), twelfths, lengths, st.booleans()), max_size=9)


def overlaps(phrase):
    return {
        (i, j)
        for (i, a), (j, b) in combinations(enumerate(phrase), 2)
        if a[0] == b[0] and a[1] < b[1] + b[2] and b[1] < a[1] + a[2]
    }


def shared_starts(phrase):
    return {(i, j) for i, j in overlaps(phrase) if phrase[i][1] == phrase[j][1]}


def reflected(phrase, start, end):
    return [(p, start + end - s - d if chosen else s, d, chosen) for p, s, d, chosen in phrase]


def as_floats(phrase):
    return [(pitch, float(start), float(length)) for pitch, start, length, _ in phrase]


def as_rows(phrase):
    return {id: notes.Note(id, *note) for id, note in enumerate(as_floats(phrase))}


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(phrases, st.data())
def test_a_clash_is_found_exactly_when_a_pair_newly_overlaps_or_starts_together(phrase, data):
    shift = st.sampled_from([0, 0, 0, Fraction(1, 12), -Fraction(1, 3), 1, -1])
    model = [
        (pitch + data.draw(st.sampled_from([0, 0, 0, 1])), start + data.draw(shift), length, chosen)
        for pitch, start, length, chosen in phrase
    ]
    new = overlaps(model) - overlaps(phrase) | shared_starts(model) - shared_starts(phrase)

    clash = rows.first_clash(as_rows(phrase), as_rows(model))

    assert (clash is None) == (not new)
    assert clash is None or tuple(sorted(note.note_id for note in clash)) in new
    assert rows.any_overlap(as_rows(phrase).values()) == bool(overlaps(phrase))


@settings(max_examples=30, derandomize=True, deadline=None, database=None)
@given(phrases.filter(lambda phrase: any(note[3] for note in phrase) and not overlaps(phrase)))
def test_a_reversal_is_refused_or_loses_nothing(phrase):
    live_set, model = LiveSet(), reflected(phrase, -1, 7)
    clip = live_set.add_track("Keys").add_clip(0, notes=as_floats(phrase))
    ids = [id for id, note in enumerate(phrase, 1) if note[3]]
    with simulated(live_set) as live:

        def plan():
            target = live.clip("Keys", 0)
            return live.plan_reverse(target, start=-1, end=7, note_ids=ids, mode="in-place")

        if overlaps(model):
            with refused(live, "new_overlap"):
                plan()
        else:
            plan().confirm()
            found = [(note.pitch, note.start, note.duration) for note in clip.notes]
            assert found == [pytest.approx(note, abs=1e-12) for note in as_floats(model)]


@pytest.mark.parametrize("field", notes.Note._fields[1:])
def test_the_fingerprint_follows_every_field_but_the_id(field):
    note = notes.Note(1, 60, 0.0, 1.0, probability=0.0)
    changed = note._replace(**{field: getattr(note, field) + 1})
    prints = [notes.fingerprint(notes.pack([n])) for n in (note, note._replace(note_id=2), changed)]

    assert prints[0] == prints[1] != prints[2]


@pytest.mark.parametrize(
    ("name", "count"), [("live11-fascination.als", 469), ("live12-ppal-e2e.als", 42)]
)
def test_reversing_twice_restores_every_midi_clip_of_a_real_set(real_sets, name, count):
    with simulated(real_sets / name) as live:
        live_set, seen = live.simulator.set, 0
        before = contents(live_set)
        for track, native in zip(live.tracks(), live_set.tracks, strict=True):
            for clip, truth in zip(live.clips(track), native.clips(), strict=True):
                if not truth.notes:
                    continue
                start = min(note.start for note in truth.notes)
                end = max(note.start + note.duration for note in truth.notes) + 1
                old = notes_of(truth)
                mirrored = {id: (n[0], start + end - n[1] - n[2], *n[2:]) for id, n in old.items()}
                for expected in (mirrored, old):
                    live.plan_reverse(clip, start=start, end=end, mode="in-place").confirm()
                    near = {id: pytest.approx(note, abs=1e-9) for id, note in expected.items()}
                    assert notes_of(truth) == near
                seen += len(old)

        assert seen == count
        assert [each[:2] for each in contents(live_set).values()] == [
            each[:2] for each in before.values()
        ]
