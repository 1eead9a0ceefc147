"""How plans and refusals put things into words."""

from collections.abc import Iterable

from .observations import Clip, Slot, Span


def label(clip: Clip | Slot | Span) -> str:
    """A clip's name in quotes, or its ID if it has no name."""
    return repr(clip.name) if clip.name and clip.name.strip() else clip.id


def listed(spans: Iterable[Span]) -> str:
    return ", ".join(f"{label(s)} ({s.start_beats:.12g} to {s.end_beats:.12g})" for s in spans)


def spoken(controls: Iterable[str]) -> str:
    return ", ".join(name.replace("_", " ") for name in controls)
