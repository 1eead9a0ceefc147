"""Returning tracks to the Arrangement, and auditioning a passage of them."""

from collections.abc import Iterator
from random import Random

from ....simulator import Call
from ..harness.script import Recorder
from ..oracle.engine import Message
from ..oracle.ground_truth import BRACE, SETUP, brace_is_at, is_armed
from ..oracle.spec import Breaches, Findings, Spec, Write, on_track
from ..search.command_rules import attempt, picker
from ..search.picker import Picker


def _some_tracks(pick: Picker) -> list[str]:
    count = pick.rng.choice((1, 1, 2, 3))
    return sorted({pick.track(lambda track: track.back_to_arranger) for _ in range(count)})


class Return(Spec):
    tool = "return_tracks_to_arrangement"
    weak_spots = ("Track.back_to_arranger",)
    needs_unheld_track = True

    @staticmethod
    def example(pick: Picker) -> Message:
        return {"trackIds": _some_tracks(pick)}

    def writes(self) -> Iterator[Write]:
        return (("Track.back_to_arranger", track, False) for track in self.tracks)

    def obstacles(self, call: Call) -> Findings:
        found = super().obstacles(call)
        if (track := call.target) is not self.set:
            found |= on_track(track) | {"the track is armed": is_armed(track)}
            found["the track has already returned"] = not track.back_to_arranger
        return found

    def achieved(self) -> bool:
        return not any(track.back_to_arranger for track in self.tracks)

    def claims(self, receipt: Message) -> Iterator[tuple[str, object]]:
        yield "returned", self.achieved()


class LoopPassage(Spec):
    tool = "loop_passage"

    def writes(self) -> Iterator[Write]:
        yield from ((name, self.set) for name in BRACE)
        yield "Song.loop", self.set, True
        yield "Song.start_time", self.set, self.arguments["startBeats"]

    def obstacles(self, call: Call) -> Findings:
        return {**super().obstacles(call), "Live is playing": self.truth.started}

    def achieved(self) -> bool:
        return self.set.loop and brace_is_at(self.set, self.arguments)


class Audition(Spec):
    """It writes nothing itself."""

    tool = "audition_arrangement_passage"
    weak_spots = (*SETUP, "Song.start_playing", "Track.back_to_arranger")

    @staticmethod
    def example(pick: Picker) -> Message:
        return {"trackIds": _some_tracks(pick), **pick.passage()}

    def starts(self, step: Spec) -> Breaches:
        passage = {key: self.arguments[key] for key in ("startBeats", "endBeats")}
        planned = {
            Return.tool: {*step.tracks} <= {*self.tracks},
            LoopPassage.tool: step.arguments == passage,
            "transport_play": step.arguments == {"from": "start"} and not self.truth.started,
        }
        if not planned.get(step.tool):
            yield "inside_the_plan", f"started {step.tool} with {step.arguments}"

    def achieved(self) -> bool:
        return self.truth.started and self.set.loop and brace_is_at(self.set, self.arguments)


def launch_and_return(s: Recorder, rng: Random) -> None:
    pick = picker(s, rng)
    for _ in range(rng.randint(1, 2)):
        if (where := pick.on_clip()) and pick.clip and pick.clip.scene:
            s.user("launch", where["trackId"], pick.clip.scene.index)
    s.crawl(rng.choice((0.1, 2.0)))
    attempt(s, pick, Return)


SPECS = (Return, LoopPassage, Audition)
RULES = (launch_and_return,)
