"""What a return knows, and what it sees."""

from collections.abc import Iterable

from attrs import frozen

from ... import Observed, Target, digest
from ...live.observations import Music, Timeline, Track, Transport
from .receipt import ReturnChecks


@frozen
class Preserved:
    """Digests of what a return must leave as it found it."""

    topology: str = ""
    sources: str = ""
    other_overrides: str = ""
    controls: str = ""


@frozen(kw_only=True)
class Return:
    """`overridden` are the tracks that need a write, and `requested` those that got one."""

    tracks: tuple[Target, ...]
    overridden: tuple[Target, ...]
    session_clips: tuple[str, ...] = ()
    preserved: Preserved = Preserved()
    position_before: float = 0.0
    requested: tuple[Target, ...] = ()
    position_after: float | None = None
    checks: ReturnChecks | None = None
    error: str | None = None


@frozen
class ReturnSeen:
    """`not_returned` are the targets, by ref, that are not seen to follow the Arrangement."""

    transport: Transport
    not_returned: tuple[str, ...] = ()
    targets_safe: bool = True
    preserved: Preserved = Preserved()


Look = Observed[ReturnSeen]


# What must not change


def controls_digest(transport: Transport, music: Music) -> str:
    # Tempo and meter are left out: automation moves them while Live plays.
    return digest((transport.playing, transport.setup, music.metronome, music.launch_quantization))


def sources_digest(timelines: Iterable[Timeline], session_clips: int) -> str:
    return digest(([timeline.identity for timeline in timelines], session_clips))


def what_to_preserve(
    tracks: tuple[Track, ...], targets: set[str], sources: str, controls: str
) -> Preserved:
    # A Group's indicator follows the tracks inside it.
    others = [t.ref for t in tracks if t.arrangement_override is not False and not t.is_group]
    return Preserved(
        topology=digest([(track.ref, track.group_track_id) for track in tracks]),
        sources=sources,
        other_overrides=digest([ref for ref in others if ref not in targets]),
        controls=controls,
    )
