"""What a caller asks of a take."""

from attrs import frozen

from ... import INVALID_ARGUMENTS, SPARSE, Refusal, argument
from ...live import guards
from ...live.meanings import END, LEAD_IN, START, TRACK

MAX_TRACKS = 16
MAX_PRE_ROLL_BEATS = 128.0


@frozen(kw_only=True)
class RecordTake:
    track_id: str | None = argument("The armed track.", default=None, means=TRACK, metadata=SPARSE)
    track_ids: tuple[str, ...] = argument(
        "Instead: several, in one pass.", default=(), means=TRACK, metadata=SPARSE
    )
    start_beats: float = argument("Punch-in, in quarter notes of song time.", means=START)
    end_beats: float = argument("Punch-out: 1 to 512 beats later, and at most 300 s.", means=END)
    pre_roll_beats: float = argument(
        "Run-up before the punch-in.", default=0.0, means=LEAD_IN, metadata=SPARSE
    )
    retake: bool = argument(
        "Replace Punchin's own unedited takes, which stay in take lanes.",
        default=False,
        metadata=SPARSE,
    )

    def named_tracks(self) -> tuple[str, ...]:
        if self.track_id is None and not self.track_ids:
            raise Refusal(INVALID_ARGUMENTS("trackId is required.").about("trackId"))
        if self.track_id is None:
            guards.require(guards.one_to(MAX_TRACKS, self.track_ids, "tracks"))
            return self.track_ids
        if self.track_ids:
            found = "trackIds cannot be given together with a single track."
            raise Refusal(INVALID_ARGUMENTS(found).about("trackIds"))
        return (self.track_id,)

    @property
    def play_from(self) -> float:
        """A run-up cannot begin before the song does."""
        return max(self.start_beats - self.pre_roll_beats, 0.0)
