"""`Live.TakeLane.TakeLane`."""

from typing import Any

from .. import model
from ..runtime import clip_edits
from .members import command, member
from .native import LiveObject, typed, wrap, wrap_all


class TakeLane(LiveObject[model.TakeLane]):
    __slots__ = ()

    canonical_parent = member(
        read=lambda doc, lane: wrap("Track", doc, lane.track), observable=False
    )
    name = member(str, edit=True)
    arrangement_clips = member(read=lambda doc, lane: wrap_all("Clip", doc, lane.arrangement))

    @command(edit=True)
    def create_midi_clip(self, start_time: float, length: float, /) -> Any:
        doc, track = self._doc, self._model.track
        start, length = typed(start_time, float), typed(length, float)
        if track.kind != "midi" or start < 0 or length <= 0:
            raise RuntimeError("A new clip needs a MIDI track, a position and a length")
        if track.is_frozen or (track.records_input and doc.set.record_mode and doc.set.is_playing):
            raise RuntimeError("Clips cannot be created on a frozen or recording track")
        clip = track.new_arrangement_clip(start, start + length, "", (), lane=self._model)
        return wrap("Clip", doc, clip_edits.put_in_arrangement(doc, clip))
