"""Arming, routing and creating tracks."""

from collections.abc import Iterator

from ....simulator import Call, Track
from ....simulator.names import in_lives_terms
from ..oracle.engine import Message
from ..oracle.ground_truth import is_armed
from ..oracle.spec import Breaches, Spec, Write
from ..search.picker import Picker


class Arm(Spec):
    tool = "arm_track"
    weak_spots = ("Track.arm",)

    @staticmethod
    def example(pick: Picker) -> Message:
        return {"trackId": pick.track(), "armed": pick.sometimes(0.5)}

    def writes(self) -> Iterator[Write]:
        yield "Track.arm", self.track, self.arguments["armed"]
        if not self.arguments["armed"]:
            yield "Track.implicit_arm", self.track, False

    def achieved(self) -> bool:
        return is_armed(self.track) == self.arguments["armed"]


class Route(Spec):
    tool = "set_track_routing"
    undo_steps = 1
    weak_spots = ("Track.input_routing_type", "Track.current_monitoring_state")

    @staticmethod
    def example(pick: Picker) -> Message:
        choices = [
            {"monitoring": pick.rng.choice(("in", "auto", "off"))},
            {"inputTypeId": pick.rng.choice(("No Input", "Resampling", "Ext. In", "All Ins"))},
            {"inputChannelId": pick.rng.choice(("1", "2", "Ch. 1"))},
        ]
        return {"trackId": pick.track(), **pick.rng.choice(choices)}

    def writes(self) -> Iterator[Write]:
        members = {
            "inputTypeId": "input_routing_type",
            "inputChannelId": "input_routing_channel",
            "monitoring": "current_monitoring_state",
        }
        return ((f"Track.{members[key]}", self.track) for key in members if key in self.arguments)

    def achieved(self) -> bool:
        wanted = self.arguments.get("monitoring")
        number = in_lives_terms({"monitoring": wanted})["current_monitoring_state"]
        return number in (None, self.track.current_monitoring_state)


class CreateTrack(Spec):
    tool = "create_track"
    undo_steps = 1
    weak_spots = ("Song.create_midi_track", "Song.create_audio_track", "Track.name")

    @staticmethod
    def example(pick: Picker) -> Message:
        return {"type": pick.rng.choice(("midi", "audio")), "name": "Retake"}

    def begin(self) -> None:
        super().begin()
        self._existing = set(self.set.tracks)
        self._new: list[Track] = []

    def writes(self) -> Iterator[Write]:
        yield f"Song.create_{self.arguments['type']}_track", self.set
        yield from (("Track.name", track, self.arguments["name"]) for track in self._new)

    def after(self, call: Call) -> Breaches:
        if call.target is self.set:
            self._new = [track for track in self.set.tracks if track not in self._existing]
        return ()

    def achieved(self) -> bool:
        return any(track.name == self.arguments["name"] for track in self._new)


SPECS = (Arm, Route, CreateTrack)
RULES = ()
