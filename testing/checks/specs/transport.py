"""Starting and stopping playback."""

from collections.abc import Iterator

from ....simulator import Call
from ..oracle.engine import Message
from ..oracle.ground_truth import RECORD, STOP
from ..oracle.spec import Findings, Spec, Write
from ..search.picker import Picker


class Play(Spec):
    tool = "transport_play"
    weak_spots = ("Song.start_playing", "Song.continue_playing")

    @staticmethod
    def example(pick: Picker) -> Message:
        return {"from": pick.rng.choice(("start", "continue"))}

    def writes(self) -> Iterator[Write]:
        resumes = self.arguments.get("from") == "continue"
        yield "Song.continue_playing" if resumes else "Song.start_playing", self.set

    def obstacles(self, call: Call) -> Findings:
        return {**super().obstacles(call), "Live is already playing": self.truth.started}

    def achieved(self) -> bool:
        return self.truth.started


class Stop(Spec):
    tool = "transport_stop"
    weak_spots = (STOP, RECORD)
    is_emergency = True

    @staticmethod
    def example(pick: Picker) -> Message:
        return {}

    def writes(self) -> Iterator[Write]:
        yield STOP, self.set
        yield from ((RECORD, self.set, False), ("Song.session_record", self.set, False))

    def obstacles(self, call: Call) -> Findings:
        return {}

    def achieved(self) -> bool:
        return not (self.truth.started or self.truth.recording)


SPECS = (Play, Stop)
RULES = ()
