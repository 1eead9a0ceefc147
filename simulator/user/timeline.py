"""Meter changes, locators, and saving them."""

import os
from pathlib import Path

from ..als.saving import save_timeline
from ..model import Locator
from ..model.timeline import song_position
from ..runtime import (
    timeline,
)
from . import lookup
from .actions import Actions, edit


class TimelineActions(Actions):
    @edit
    def add_meter_change(self, beat: float, numerator: int, denominator: int) -> None:
        meter = lookup.number(numerator, "numerator"), lookup.number(denominator, "denominator")
        self._doc.set.add_meter_change(lookup.number(beat, "beat"), *meter)
        timeline.follow_meter(self._doc)

    @edit
    def delete_meter_change(self, beat: float) -> None:
        meters, beat = self._doc.set.meters, lookup.number(beat, "beat")
        found = [each for each in meters[1:] if each.beat == beat]
        if not found:
            raise LookupError(f"The meter does not change at beat {beat}")
        meters.remove(found[0])
        timeline.follow_meter(self._doc)

    @edit
    def add_locator(self, beat: float, name: str = "") -> Locator:
        return timeline.add_locator(self._doc, lookup.number(beat, "beat"), name)

    @edit
    def set_locator(
        self, locator: Locator | str, *, name: str | None = None, beat: float | None = None
    ) -> None:
        doc = self._doc
        locator = lookup.locator(doc.set, locator)
        if beat is not None:
            if doc.set.locator_at(lookup.number(beat, "beat")) not in (None, locator):
                raise ValueError(f"There is already a locator at beat {beat:g}")
            doc.assign(locator, "time", song_position(beat))
            doc.listeners.notify(doc.set, "song_length")
        if name is not None:
            doc.assign(locator, "name", name)

    @edit
    def delete_locator(self, locator: Locator | str) -> None:
        timeline.delete_locator(self._doc, lookup.locator(self._doc.set, locator))

    def save(self, path: str | os.PathLike[str] | None = None) -> Path:
        """Save the meter changes and locators, and make that file the Song's `file_path`.

        The file holds nothing else, so it never replaces one that the simulator did not write.
        """
        live_set, studio = self._doc.set, self._doc.studio
        if path is None and Path(live_set.file_path) in studio.saved_paths:
            path = live_set.file_path
        file = Path(path or studio.recordings.folder() / f"{live_set.name or 'Untitled'}.als")
        file = file.resolve()
        if file not in studio.saved_paths:
            file.touch(exist_ok=False)
            studio.saved_paths.add(file)
        save_timeline(live_set, file)
        live_set.file_path, live_set.name = str(file), file.stem
        return file
