"""What all of the user's actions share."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from ..model import Clip, Track
from ..runtime import automation, routing
from ..runtime.document import Document
from . import lookup
from .lookup import ClipLike, TrackLike

P = ParamSpec("P")
R = TypeVar("R")
A = TypeVar("A", bound="Actions")

ROUTING_SIDES: dict[str, routing.Side] = {f"{side}_routing_type": side for side in routing.SIDES}
UNDOABLE = {
    *("tempo", "signature_numerator", "signature_denominator", "loop_start", "loop_length"),
    *("name", "mute", "is_frozen", "input_routing_channel", "output_routing_channel"),
    *ROUTING_SIDES,
}


def action(method: Callable[Concatenate[A, P], R]) -> Callable[Concatenate[A, P], R]:
    @wraps(method)
    def act(user: A, *args: P.args, **kwargs: P.kwargs) -> R:
        result = method(user, *args, **kwargs)
        user._doc.launcher.end_batch()
        automation.follow(user._doc)
        user._doc.listeners.deliver()
        return result

    return act


def edit(method: Callable[Concatenate[A, P], R]) -> Callable[Concatenate[A, P], R]:
    """An action that Live can undo, which closes the scripts' open undo step."""

    @wraps(method)
    def act(user: A, *args: P.args, **kwargs: P.kwargs) -> R:
        result = method(user, *args, **kwargs)
        user._doc.ledger.undo_step_open = False
        return result

    return action(act)


class Actions:
    def __init__(self, document: Callable[[], Document]) -> None:
        self._document = document
        self._last_deletion: tuple[Document, Callable[[], Any]] | None = None

    @property
    def _doc(self) -> Document:
        return self._document()

    def _track(self, track: TrackLike) -> Track:
        return lookup.track(self._doc.set, track)

    def _clip(self, clip: ClipLike) -> Clip:
        return lookup.clip(self._doc.set, clip)

    def _one_or_all(self, track: TrackLike | None) -> list[Track]:
        return self._doc.set.tracks if track is None else [self._track(track)]
