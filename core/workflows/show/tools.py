"""The tool that waits for the show to change."""

import re

from attrs import frozen

from ... import INVALID_ARGUMENTS, UNREADABLE, Reader, Refusal, argument
from ...live.world import LiveContext
from .listener import ShowListener
from .receipt import ShowChange, ShowChanges

_MOST_A_REPLY = 100
_CURSOR = re.compile(r"([0-9a-z]{12}):([0-9]{1,15})")


@frozen
class AfterCursor:
    after: str | None = argument("The last reply's cursor. Omit it to get a first.", default=None)
    wait_seconds: float = argument("Wait up to 30 s for a change after it.", default=0.0)


def _listener(context: LiveContext) -> ShowListener:
    listener = context.world.listener(ShowListener)
    listener.listen(context.history.run)
    if context.world.native.deaf:
        raise Refusal(UNREADABLE("Live has refused a listener, so changes could go unnoticed."))
    return listener


def _number(context: LiveContext, listener: ShowListener, cursor: str) -> int:
    """A cursor of another run lies before every change of this one."""
    found = _CURSOR.fullmatch(cursor)
    if found and found[1] != context.history.run:
        return -1
    if not found or int(found[2]) > listener.count:
        raise Refusal(INVALID_ARGUMENTS("after is not the cursor of a reply.").about("after"))
    return int(found[2])


def _read(context: LiveContext, request: AfterCursor) -> ShowChanges:
    listener, song = _listener(context), context.world.native.song
    seen = listener.count if request.after is None else _number(context, listener, request.after)
    beats, tempo, start = song.current_song_time, song.tempo, max(seen, listener.forgotten)
    gap = ShowChange(kind="missed", beats=beats, tempo=tempo, cursor=listener.cursor(start))
    changes = (gap,) * (seen < start) + listener.after(start, _MOST_A_REPLY)
    return ShowChanges(
        changes=changes,
        cursor=changes[-1].cursor if changes else listener.cursor(start),
        is_playing=song.is_playing,
        beats=beats,
        tempo=tempo,
    )


def _ready(context: LiveContext, request: AfterCursor) -> bool:
    listener = _listener(context)
    return request.after is None or _number(context, listener, request.after) < listener.count


GET_SHOW_CHANGES = Reader(
    name="get_show_changes",
    description=(
        "Wait for play, stop, tempo changes and clip launches, each with its song position."
    ),
    arguments=AfterCursor,
    result=ShowChanges,
    read=_read,
    ready=_ready,
    brief=True,
)
