"""`Live.Song.CuePoint` and `Live.Song.BeatTime`."""

from dataclasses import dataclass

from ..model import EPSILON, LiveSet, Locator
from .members import command, member
from .native import LiveObject, wrap

_TICKS = 60  # in a sixteenth


@dataclass(slots=True)
class BeatTime:
    bars: int = 1
    beats: int = 1
    sub_division: int = 1
    ticks: int = 1


def beat_time(song: LiveSet, beat: float, first: int = 1) -> BeatTime:
    """Divide by the playhead's meter, as Live does. After a meter change the bar is wrong."""
    sixteenths, ticks = divmod(int((beat + EPSILON) * 4 * _TICKS), _TICKS)
    beats, sub_division = divmod(sixteenths, 16 // song.signature_denominator)
    bars, beats = divmod(beats, song.signature_numerator)
    return BeatTime(bars + first, beats + first, sub_division + first, ticks + first)


class CuePoint(LiveObject[Locator]):
    __slots__ = ()

    canonical_parent = member(read=lambda doc, cue: wrap("Song", doc, doc.set), observable=False)
    name = member(str, edit=True)
    time = member(float)

    @command()
    def jump(self) -> None:
        doc, beat = self._doc, self._model.time

        def land() -> None:
            doc.launcher.at_next_line(doc.set.master_track, lambda: doc.playback.locate(beat))

        doc.defer("song time", land)
