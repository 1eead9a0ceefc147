"""The person at Live. Each action takes effect at once and fires the listeners it would."""

from typing import TYPE_CHECKING, Any, NoReturn

from ..names import closest
from .actions import edit
from .clips import ClipActions
from .mixer import MixerActions
from .playback import PlaybackActions
from .selection import SelectionActions
from .timeline import TimelineActions
from .tracks import TrackActions


class User(
    PlaybackActions, TrackActions, ClipActions, TimelineActions, SelectionActions, MixerActions
):
    @edit
    def undo_delete(self) -> Any:
        """Bring back the track, scene or clip deleted last, as the new object returned."""
        deletion, self._last_deletion = self._last_deletion, None
        if not deletion or deletion[0] is not self._doc:
            raise ValueError("There is no deletion to undo")
        return deletion[1]()

    def lose_audio_device(self) -> None:
        self._doc.studio.has_audio_device = False

    def restore_audio_device(self) -> None:
        self._doc.studio.has_audio_device = True

    def open_dialog(self) -> None:
        self._show_dialogs(self._doc.studio.open_dialogs + 1)

    def close_dialogs(self) -> None:
        self._show_dialogs(0)

    def stop_timers(self) -> None:
        """Stop every script's Timers, which leaves them `update_display` alone."""
        self._doc.clock.timers.clear()

    def _show_dialogs(self, count: int) -> None:
        studio = self._doc.studio
        if count != studio.open_dialogs:
            studio.open_dialogs = count
            self._doc.listeners.call_all(studio.dialog_listeners)

    if not TYPE_CHECKING:  # a type checker that saw this would accept any method

        def __getattr__(self, name: str) -> NoReturn:
            methods = (each for each in dir(User) if not each.startswith("_"))
            raise AttributeError(f"The simulated user has no {name!r}. {closest(name, methods)}")
