"""What a follower of the show is told."""

from typing import Literal

from attrs import field, frozen

from ... import SPARSE

ChangeKind = Literal[
    "play", "stop", "tempo", "clip_queued", "clip_started", "clip_stopped", "missed"
]  # fmt: skip


@frozen(kw_only=True)
class ShowChange:
    """Something happened at the song position `beats`. Resume after it with its `cursor`.

    `missed` stands for changes that were not kept, and has the position at which it was read.
    """

    kind: ChangeKind
    beats: float | None
    tempo: float
    cursor: str
    track_id: str | None = field(default=None, metadata=SPARSE)
    track_name: str | None = field(default=None, metadata=SPARSE)
    clip_id: str | None = field(default=None, metadata=SPARSE)
    clip_name: str | None = field(default=None, metadata=SPARSE)


@frozen(kw_only=True)
class ShowChanges:
    """The changes, oldest first, and the transport as it is now."""

    changes: tuple[ShowChange, ...]
    cursor: str
    is_playing: bool
    beats: float
    tempo: float
