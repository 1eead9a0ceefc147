"""The mixer. A `control` is volume, panning, track_activator, or a Return's name for its send."""

from collections.abc import Iterable

from ..runtime import automation
from . import lookup
from .actions import Actions, action, edit
from .lookup import TrackLike


class MixerActions(Actions):
    @edit
    def move_control(self, track: TrackLike, control: str, value: float) -> None:
        parameter = lookup.parameter(self._track(track), control)
        parameter.check(lookup.number(value, "value"))
        automation.move(self._doc, parameter, float(value))

    @edit
    def draw_automation(
        self, track: TrackLike, control: str, points: Iterable[tuple[float, float]]
    ) -> None:
        """Replace the automation by (beat, value) breakpoints. With none, it is removed."""
        parameter = lookup.parameter(self._track(track), control)
        parameter.automate(points)
        parameter.is_overridden = False
        self._doc.automated[parameter] = None

    @action
    def re_enable_automation(self) -> None:
        automation.re_enable(self._doc)

    @edit
    def map_control(self, track: TrackLike, control: str, mapped: bool = True) -> None:
        """Hand a control to a macro or to Max, so that it is not `is_enabled`."""
        lookup.parameter(self._track(track), control).is_enabled = not mapped
