"""What a simple write reports."""

from attrs import frozen

from ...live.observations import Setup
from ...live.properties import Readback


@frozen(kw_only=True)
class WriteReceipt:
    """The receipt of a simple write. The fields after `error` are each for a few tools.

    They are None unless it is `verified`; `setup_reached` only needs a readback.
    """

    write_requested: bool
    verified: bool
    changes: tuple[Readback, ...]
    error: str | None
    copied_clip_id: str | None = None
    track_id: str | None = None
    armed: bool | None = None
    clip_is_playing: bool | None = None
    launch_pending: bool | None = None
    setup_reached: Setup | None = None
