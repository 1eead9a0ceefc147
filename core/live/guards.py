"""Guards that the workflows share. Each checks one condition, and repairs nothing."""

from collections.abc import Iterable, Iterator, Sized

from ..kernel.refusals import Blocker, Refusal
from . import codes
from .limits import MAX_BEATS_PAST_SONG, MAX_PASSAGE_BEATS, MAX_SONG_BEATS, SPAN_TOLERANCE
from .observations import STOP_FIRED, Clip, Span, Track, Transport
from .wording import label, listed

Blockers = Iterator[Blocker]


def require(blockers: Iterable[Blocker]) -> None:
    """Refuse at once, where reading on would make no sense."""
    if found := list(blockers):
        raise Refusal(*found)


def one_to(most: int, given: Sized, what: str) -> Blockers:
    if not 1 <= len(given) <= most:
        yield codes.OUT_OF_RANGE(f"Give 1 to {most} {what}, not {len(given)}.")


def stopped(transport: Transport) -> Blockers:
    if transport.playing:
        yield codes.TRANSPORT_RUNNING("Live is playing.")


def playing(transport: Transport) -> Blockers:
    if not transport.playing:
        yield codes.TRANSPORT_STOPPED("Live is not playing.")


def not_recording(transport: Transport) -> Blockers:
    if transport.counting_in:
        yield codes.RECORDING("Live is counting in.")
    elif transport.slot_record:
        yield codes.RECORDING("A Session slot is recording.")
    elif transport.recording:
        yield codes.RECORDING(f"{'Arrangement' if transport.record else 'Session'} Record is on.")


def idle(transport: Transport) -> Blockers:
    yield from list(not_recording(transport)) or stopped(transport)


def ordinary(track: Track) -> Blockers:
    if track.is_group:
        yield codes.GROUP_TRACK(f"Track {track.name!r} is a Group.")


def readable(track: Track) -> Blockers:
    if unknown := track.unread:
        yield codes.FLAG_UNREADABLE(f"Track {track.name!r} does not give its {', '.join(unknown)}.")


def unfrozen(track: Track) -> Blockers:
    if track.frozen:
        yield codes.TRACK_FROZEN(f"Track {track.name!r} is frozen.")


def editable(track: Track) -> Blockers:
    yield from ordinary(track)
    yield from readable(track)
    yield from unfrozen(track)


def unarmed(track: Track, because: str = "") -> Blockers:
    if track.armed:
        how = "implicitly armed by a controller" if track.implicit_arm else "armed"
        found = f"Track {track.name!r} is {how}{because}."
        yield codes.TRACK_ARMED(found, trackId=track.ref, armed=False)


def no_pending_launch(track: Track) -> Blockers:
    slot = track.fired_slot_index
    if slot == STOP_FIRED or track.waits_to_launch:
        what = "stop its clip" if slot == STOP_FIRED else f"launch slot {slot}"
        when = "which Live does at the launch quantization"
        yield codes.LAUNCH_PENDING(f"Track {track.name!r} is waiting to {what}, {when}.")


def returnable(track: Track) -> Blockers:
    yield from editable(track)
    yield from unarmed(track)
    yield from no_pending_launch(track)


def no_clip_playing(track: Track, but: int | None = None) -> Blockers:
    slot = track.playing_slot_index
    if slot is not None and slot >= 0 and slot != but:
        found = f"Track {track.name!r} has the clip in slot {slot} launched."
        yield codes.CLIP_PLAYING(found, trackId=track.ref, clipId=f"{track.ref}:clip-{slot}")


def in_session(clip: Clip) -> Blockers:
    if clip.slot is None:
        yield codes.WRONG_KIND_OF_CLIP(f"Clip {label(clip)} is not a Session clip.")


def midi(clip: Clip) -> Blockers:
    if clip.type != "midi":
        yield codes.WRONG_KIND_OF_CLIP(f"Clip {label(clip)} is audio, not MIDI.")


def at_most(count: int, limit: int, what: str) -> Blockers:
    if count > limit:
        yield codes.SET_TOO_LARGE(f"There are {count} {what}; the limit is {limit}.")


def vacant(track: Track, occupants: tuple[Span, ...]) -> Blockers:
    if occupants:
        yield codes.RANGE_OCCUPIED(
            f"On track {track.name!r} the range already holds {listed(occupants)}."
        )


def in_song(beat: float) -> Blockers:
    if not 0 <= beat <= MAX_SONG_BEATS:
        yield codes.OUT_OF_RANGE(f"Beat {beat:g} is not from 0 to {MAX_SONG_BEATS:.0f}.")


def fits_loop_brace(start: float, end: float, transport: Transport) -> Blockers:
    yield from in_song(start)
    length, past = end - start, end - transport.song_length
    if length <= 0:
        yield codes.BACKWARDS(f"The end, beat {end:g}, must come after the start, {start:g}.")
    elif length < 1 - SPAN_TOLERANCE:
        yield codes.OUT_OF_RANGE(f"{length:g} beats is under one, so Live would widen the range.")
    elif length > MAX_PASSAGE_BEATS + SPAN_TOLERANCE:
        yield codes.OUT_OF_RANGE(f"{length:g} beats is over the limit of {MAX_PASSAGE_BEATS:g}.")
    if past > MAX_BEATS_PAST_SONG:
        found = f"It ends {past:g} beats past the Set's end; the limit is {MAX_BEATS_PAST_SONG:g}."
        yield codes.OUT_OF_RANGE(found)
