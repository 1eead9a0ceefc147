"""What each simple tool may write, when it may not, and what `applied` must then mean.

This is a second, independent statement of the tools' promises, in Live's own terms.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from ...simulator import Call, Track
from ...simulator.names import in_lives_terms
from .auditor import Case, Message
from .errors import Invariant
from .truth import RECORD, STOP, TOLERANCE, Truth, is_armed

# A member, the object that it is called on, and its one argument if only one value will do.
Write = tuple[str, object] | tuple[str, object, object]
Findings = dict[str, object]

BRACE = ("Song.loop_start", "Song.loop_length")
SWITCHES = ("loop", "punch_in", "punch_out", "arrangement_overdub", "session_automation_record")


def on_track(track: Track) -> Findings:
    return {
        "the track is a Group": track.kind == "group",
        "the track is frozen": track.is_frozen,
        "a launch is pending": track.fired_slot_index != -1,
    }


class Order:
    """One plan, with its IDs resolved to the objects that they named when it was made."""

    def __init__(self, truth: Truth, case: Case):
        self.truth, self.case, self.arguments, self.set = truth, case, case.arguments, truth.set
        self.track: Any = truth.find(self.arguments.get("trackId"))
        self.clip: Any = truth.find(self.arguments.get("clipId"))
        self.tracks: list[Any] = [truth.find(each) for each in self.arguments.get("trackIds", ())]
        self._tally = Counter[str]()
        self.bind()

    def bind(self) -> None:
        """Note what the plan was made on."""

    def begin(self) -> None:
        self._tally = self.truth.tally.copy()

    def since(self, what: str) -> int:
        return self.truth.tally[what] - self._tally[what]

    def writes(self) -> Iterable[Write]:
        return ()

    def most(self, call: Call) -> int:
        """How often this same call may be made."""
        return 1

    def obstacles(self, call: Call) -> Findings:
        """Each true entry is a reason not to make this call now."""
        return {"Live is recording": self.truth.recording}

    def disowned(self, call: Call) -> Findings:
        return {}

    def achieved(self) -> bool:
        return True

    def claims(self, receipt: Message) -> Iterable[tuple[str, object]]:
        """Fields of a receipt, each with whether it is entitled to be true."""
        return ()

    def after(self, call: Call) -> Iterable[tuple[Invariant, str]]:
        return ()

    def watch(self) -> Iterable[tuple[Invariant, str]]:
        """Called after each tick while the command runs."""
        return ()

    def made(self, name: str, *args: object) -> list[Call]:
        return [c for c in self.case.writes if c.name == name and c.args[: len(args)] == args]

    def permits(self, call: Call) -> bool:
        return any(
            (name, target) == (call.name, call.target) and (not value or (*value,) == call.args)
            for name, target, *value in self.writes()
        )

    def has_room_for(self, call: Call) -> bool:
        same = [each for each in self.made(call.name, *call.args) if each.target is call.target]
        return len(same) < self.most(call)


class Arm(Order):
    def writes(self) -> Iterator[Write]:
        yield "Track.arm", self.track, self.arguments["armed"]
        if not self.arguments["armed"]:
            yield "Track.implicit_arm", self.track, False

    def achieved(self) -> bool:
        return is_armed(self.track) == self.arguments["armed"]


class Route(Order):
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


class CreateTrack(Order):
    def begin(self) -> None:
        super().begin()
        self._existing = set(self.set.tracks)
        self._new: list[Track] = []

    def writes(self) -> Iterator[Write]:
        yield f"Song.create_{self.arguments['type']}_track", self.set
        yield from (("Track.name", track, self.arguments["name"]) for track in self._new)

    def after(self, call: Call) -> Iterable[tuple[Invariant, str]]:
        if call.target is self.set:
            self._new = [track for track in self.set.tracks if track not in self._existing]
        return ()

    def achieved(self) -> bool:
        return any(track.name == self.arguments["name"] for track in self._new)


class SetTiming(Order):
    def writes(self) -> Iterator[Write]:
        members = {
            "launchMode": "launch_mode",
            "launchQuantization": "launch_quantization",
            "launchLegato": "legato",
        }
        return ((f"Clip.{members[key]}", self.clip) for key in members if key in self.arguments)

    def obstacles(self, call: Call) -> Findings:
        return {**super().obstacles(call), "Live is playing": self.truth.started}

    def achieved(self) -> bool:
        wanted = in_lives_terms({"launch_mode": self.arguments.get("launchMode")})
        return wanted["launch_mode"] in (None, self.clip.launch_mode)


class Launch(Order):
    def writes(self) -> Iterator[Write]:
        yield "Clip.fire", self.clip


class StopClip(Order):
    def writes(self) -> Iterator[Write]:
        yield from (("Track.stop_all_clips", self.track), ("Clip.stop", self.clip))

    def obstacles(self, call: Call) -> Findings:
        waits = self.track.fired_slot_index == self.clip.scene.index
        other = self.track.playing_clip not in (None, self.clip) and not waits
        return {**super().obstacles(call), "another clip is playing": other}


class Play(Order):
    def writes(self) -> Iterator[Write]:
        resumes = self.arguments.get("from") == "continue"
        yield "Song.continue_playing" if resumes else "Song.start_playing", self.set

    def obstacles(self, call: Call) -> Findings:
        return {**super().obstacles(call), "Live is already playing": self.truth.started}

    def achieved(self) -> bool:
        return self.truth.started


class Stop(Order):
    def writes(self) -> Iterator[Write]:
        yield STOP, self.set
        yield from ((RECORD, self.set, False), ("Song.session_record", self.set, False))

    def obstacles(self, call: Call) -> Findings:
        return {}

    def achieved(self) -> bool:
        return not (self.truth.started or self.truth.recording)


class Return(Order):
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


class Audition(Return):
    def writes(self) -> Iterator[Write]:
        yield from super().writes()
        yield from ((name, self.set) for name in (*BRACE, "Song.start_playing"))
        yield "Song.loop", self.set, True
        yield "Song.start_time", self.set, self.arguments["startBeats"]

    def obstacles(self, call: Call) -> Findings:
        return {**super().obstacles(call), "Live is playing": self.truth.started}

    def achieved(self) -> bool:
        return self.truth.started and self.set.loop and brace_is_at(self)


class Restore(Order):
    def writes(self) -> Iterator[Write]:
        names = (*BRACE, "Song.start_time", *(f"Song.{name}" for name in SWITCHES))
        return ((name, self.set) for name in names)

    def obstacles(self, call: Call) -> Findings:
        name, ours = call.name.removeprefix("Song."), self.truth.written[call.name]
        theirs = name not in ("loop_start", "loop_length") and getattr(self.set, name) not in ours
        return {**super().obstacles(call), "the control holds the user's value": ours and theirs}


def brace_is_at(order: Order) -> bool:
    start, end = order.arguments["startBeats"], order.arguments["endBeats"]
    return max(abs(order.set.loop_start - start), abs(order.set.loop_end - end)) <= 2 * TOLERANCE
