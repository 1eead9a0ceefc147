"""The four workflows on a scratch Set, through the public tools, with what was seen of each."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, TypeVar

from attrs import field, frozen

from ...adapters.client.errors import CommandError, NotConnected, Partial, PunchinError
from ...adapters.client.live import Live
from ...adapters.client.live.holds import Hold
from ...adapters.client.live.reading import Clip
from ...adapters.client.live.takes import Take
from ...adapters.client.plan import Plan
from ...core.kernel.codec import to_wire
from ...core.live.observations import Track
from ...core.live.results import ClipTiming, NoteRow, RecordingContext
from .errors import SetupError

R = TypeVar("R")
H = TypeVar("H", Take, Hold)
Facts = dict[str, Any]

TRACK_NAME = "Punchin selftest"
# Past the end of a new Set, so that the take has to lengthen it.
TAKE_START, TAKE_END = 256.0, 260.0
HOLD_SECONDS = 1.0
MOST_NOTES = 16

PREPARATION = (
    "In Live, choose File > New Live Set and do not save it. In the Session View, double-click an "
    f"empty slot of a MIDI track, and draw 2 to {MOST_NOTES} notes in that clip."
)
INTENT = (
    "disarm every track",
    "reverse the clip's notes, in a copy",
    f"set the clip to Gate, start playback, and hold the clip for {HOLD_SECONDS:g} s",
    "return its track to the Arrangement, and stop playback",
    f"add the track {TRACK_NAME!r}, and record beats {TAKE_START:g} to {TAKE_END:g} on it",
    "put the loop and punch controls back",
)

_PATIENCE_SECONDS = 60.0
_REST_SECONDS = 0.3
# The parts of a receipt that depend neither on names and IDs nor on timing.
_COMPARED = (
    "status", "reason", "verified", "recordingVerified", "rangeCovered", "releaseCallReturned",
    "playbackObserved", "reversalVerified", "noteIdsPreserved", "unrequestedNotesPreserved",
    "clipTimingPreserved", "returned", "verification", "error", "observationError",
    "cleanupErrors",
)  # fmt: skip
# Live may differ from the simulator in any other fact, and the step still passes.
_PROMISES = {
    "originalUntouched": "The original clip's notes changed.",
    "secondConfirmReplayed": "A second confirm did not replay the first.",
}
_TIMED = ("releaseLateSeconds", "elapsedSeconds", "positionBeats")


@frozen
class Scratch:
    """A Set with nothing to lose, as it was found. `run` changes when another Set opens."""

    run: str
    tracks: tuple[Track, ...]
    clip: Clip
    timing: ClipTiming
    notes: tuple[NoteRow, ...]
    context: RecordingContext = field(eq=False)


@frozen
class Step:
    """`facts` should be the same in every Live; `timings` will not be."""

    name: str
    outcome: str
    facts: Facts
    timings: dict[str, float]
    problem: str | None


def survey(live: Live) -> Scratch:
    """Refuses any Set but an unsaved one whose only material is one short MIDI clip."""
    run, state = live.call("ping")["run"], live.state()

    def refuse(found: str) -> SetupError:
        fix = "Serve one with `punchin sim --scratch`." if state.simulated else PREPARATION
        return SetupError(f"{found} The selftest runs only on a scratch Set.", fix)

    if state.file_path:
        raise refuse("The open Set has been saved, so it may be a song.")
    tracks = live.tracks()
    clips = [clip for track in tracks if not track.is_group for clip in live.clips(track)]
    if len(clips) != 1 or clips[0].slot is None or clips[0].track.type != "midi":
        raise refuse(f"It needs one Session MIDI clip and no other; the Set has {len(clips)}.")
    notes = live.notes(clips[0])
    if not 2 <= len(notes) <= MOST_NOTES:
        raise refuse(f"The number of notes in the clip is {len(notes)}.")
    context = live.transport_state()
    if context.is_playing or context.arrangement.record or context.session.record:
        raise SetupError("Live is playing or recording.", "Stop it, and run the selftest again.")
    return Scratch(run, tracks, clips[0], live.timing(clips[0]), notes, context)


class Selftest:
    """`rest(seconds)` lets time pass in Live."""

    def __init__(self, live: Live, scratch: Scratch, rest: Callable[[float], None] = time.sleep):
        self._live, self._scratch, self._rest = live, scratch, rest
        self._facts: Facts = {}
        self._timings: dict[str, float] = {}

    def steps(self) -> Iterator[Step]:
        """Each step as it ends. One that fails does not stop the next, unless Live has gone."""
        work = {
            "disarm": self._disarm,
            "reversal": self._reverse,
            "hold": self._hold,
            "return": self._return,
            "stop": self._stop,
            "take": self._take,
        }
        for name, perform in work.items():
            yield (step := self._step(name, perform))
            if step.outcome == "abandoned":
                return

    def _step(self, name: str, perform: Callable[[], None]) -> Step:
        self._facts, self._timings = {}, {}
        outcome, problem, started = "applied", None, self._live.transport.now()
        try:
            perform()
        except (NotConnected, SetupError) as error:
            outcome, problem = "abandoned", str(error)
        except CommandError as error:
            outcome, problem = error.outcome, str(error)
            self._facts["refusals"] = error.codes
        except Partial as error:
            outcome, problem = "partial", str(error)
            self._keep(error.reply["observed"] or {})
        except PunchinError as error:
            outcome, problem = "unknown", str(error)
        broken = [what for fact, what in _PROMISES.items() if self._facts.get(fact) is False]
        if broken and outcome == "applied":
            outcome, problem = "partial", " ".join(broken)
        self._timings["seconds"] = round(self._live.transport.now() - started, 3)
        if outcome != "abandoned":
            with suppress(PunchinError):
                self._rest(_REST_SECONDS)
                self._facts["afterwards"] = self._afterwards()
        return Step(name, outcome, self._facts, self._timings, problem)

    def _disarm(self, but: str | None = None) -> None:
        for track in self._live.tracks():
            if track.armed and track.ref != but:
                self._confirm(self._live.plan_arm(track, False))

    def _reverse(self) -> None:
        live, clip, notes = self._live, self._scratch.clip, self._scratch.notes
        start = min(self._scratch.timing.loop.start_beats, *(note.start for note in notes))
        end = max(note.start + note.duration for note in notes)
        plan = live.plan_reverse(clip, start=start, end=end)
        receipt = self._confirm(plan)
        self._keep(to_wire(receipt))
        self._facts["secondConfirmReplayed"] = live.call(plan.tool, plan.confirmation)["replayed"]
        self._facts["originalUntouched"] = live.notes(clip) == notes
        if receipt.copy:
            copied = live.notes(live.clip(clip.track, receipt.copy.ref))
            rows = ([n.pitch, round(n.start, 5), round(n.duration, 5)] for n in copied)
            self._facts["notes"] = sorted(rows)

    def _hold(self) -> None:
        clip = self._scratch.clip
        gate = {"launch_mode": "gate", "launch_quantization": "none"}
        self._confirm(self._live.plan("set_clip_timing", track_id=clip.track, clip_id=clip, **gate))
        self._confirm(self._live.plan_play())
        self._see_through(self._live.plan_hold(clip, seconds=HOLD_SECONDS))

    def _return(self) -> None:
        self._keep(to_wire(self._confirm(self._live.plan_return(self._scratch.clip.track))))

    def _stop(self) -> None:
        self._keep(to_wire(self._confirm(self._live.plan_stop())))

    def _take(self) -> None:
        live = self._live
        made = self._confirm(live.plan("create_track", type="midi", name=TRACK_NAME))
        track = live.track(made["trackId"])
        self._disarm(but=track.ref)
        self._confirm(live.plan_arm(track))
        take = self._see_through(live.plan_take(track, start=TAKE_START, end=TAKE_END))
        edges = ((clip.start_beats, clip.end_beats) for clip in take.clips)
        self._facts["clips"] = [[round(start, 3), round(end, 3)] for start, end in edges]
        self._facts["setupRestored"] = self._confirm(live.plan_restore(take.id)).verified

    def _confirm(self, plan: Plan[R]) -> R:
        # A plan works only in the run that made it, so asking after planning leaves no gap.
        if self._live.call("ping")["run"] != self._scratch.run:
            raise SetupError("Another Set was opened.", "The selftest has left it alone.")
        return plan.confirm()

    def _see_through(self, plan: Plan[H]) -> H:
        handle = self._confirm(plan)
        try:
            ended = handle.wait(_PATIENCE_SECONDS)
        except (PunchinError, KeyboardInterrupt):
            with suppress(PunchinError):
                handle.cancel(_PATIENCE_SECONDS)
            raise
        self._keep(self._live.receipt(ended.id).observed or {})
        ended.finish()
        return ended

    def _keep(self, receipt: Facts) -> None:
        self._facts |= {name: receipt[name] for name in _COMPARED if name in receipt}
        timed = {name: receipt.get(name) for name in _TIMED}
        self._timings |= {name: round(at, 3) for name, at in timed.items() if at is not None}

    def _afterwards(self) -> Facts:
        context, track = self._live.transport_state(), self._live.track(self._scratch.clip.track)
        return {
            "playing": context.is_playing,
            "record": context.arrangement.record,
            "punchIn": context.arrangement.punch_in,
            "punchOut": context.arrangement.punch_out,
            "loop": to_wire(context.loop),
            "setOverridden": context.arrangement.back_to_arranger,
            "trackOverridden": track.arrangement_override,
            "playingSlot": track.playing_slot_index,
            "firedSlot": track.fired_slot_index,
        }
