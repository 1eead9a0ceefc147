"""Ways to provoke a simulated Live, and to read what really happened in it."""

import re
from contextlib import contextmanager
from dataclasses import astuple
from random import Random

import pytest

import punchin
from punchin.simulator import Switches, builtin_set

_rng = Random(7)
EVERY_LIVE = pytest.mark.parametrize(
    "switches",
    [pytest.param(switches, id=label) for label, switches in Switches.variants()]
    + [pytest.param(Switches.random(_rng), id=f"mixed-{n}") for n in range(8)],
)


@contextmanager
def simulated(live_set=None, switches=None, **changed):
    """A client whose script must log no fault."""
    with punchin.simulate(live_set, switches=switches or Switches(**changed), seed=1) as live:
        yield live
        assert live.simulator.escaped == []
        assert [line for line in live.simulator.log if not re.search("ready|stopped", line)] == []


def saved_set():
    live_set = builtin_set()
    live_set.file_path = "/Music/Song.als"
    return live_set


def restart(live):
    live.simulation.kill_script()
    live.simulation.start_script()


@contextmanager
def refused(live, *codes):
    """The block is refused for exactly these reasons, and nothing in it writes to Live."""
    before = len(live.simulator.calls)
    with pytest.raises(punchin.Refused) as caught:
        yield caught
    assert list(dict.fromkeys(caught.value.codes)) == list(codes), str(caught.value)
    assert live.simulator.calls[before:] == []


def partly(plan):
    """The receipt of a confirm that must end as partial."""
    with pytest.raises(punchin.Partial) as caught:
        plan.confirm()
    return caught.value.receipt


def written(sim):
    return [call.name for call in sim.calls]


def after(sim, call, action):
    """Act once, between the tick that makes a native call and the next."""
    step, earlier = sim.step, len(sim.calls)

    def interfere():
        if call in written(sim)[earlier:]:
            sim.step = step
            action()
        step()

    sim.step = interfere


def notes_of(clip):
    """Every field of every note, by ID."""
    return {note.note_id: astuple(note) for note in clip.notes}


def contents(live_set):
    """Every clip's place, name, loop and notes."""
    return {
        clip: (
            (track.name, clip.scene or (clip.start, clip.end), clip.name),
            (clip.looping, clip.loop_start, clip.loop_end, clip.start_marker, clip.end_marker),
            notes_of(clip),
        )
        for track in live_set.tracks
        for clip in track.clips()
    }


def play_from_session(sim, *tracks):
    for track in tracks:
        sim.user.launch(track, 0)
    sim.advance(2.1)
