"""`punchin status`: the transport, the tracks, their clips, and what Punchin has under way."""

from typing import TYPE_CHECKING

import click

from ...core.kernel.codec import Reply
from ..confirmation import connected
from ..render.command_lines import spells
from ..render.page import Page
from ..render.terminal import console, print_json

if TYPE_CHECKING:
    from ...adapters.client.live import Live


@spells("list_clips", lambda trackId: ["status", trackId])
@spells("list_tracks", lambda: ["status"])
@spells("get_arrangement_take", lambda takeId: ["status"])
@spells("get_session_clip_hold", lambda holdId: ["status"])
@spells("get_job", lambda jobId: ["status"])
@click.command()
@click.argument("track", required=False)
@click.option("--json", "as_json", is_flag=True, help="Print everything as JSON.")
def status(track: str | None, as_json: bool) -> None:
    """Show the transport, tracks, clips, locators and what is under way.

    With TRACK, list all of that track's clips, with their IDs.
    """
    from ..render import overview
    from ..render.progress import retained

    with connected(as_json=as_json) as live:
        if as_json:
            print_json(_everything(live, track))
            return
        page, only = Page(console()), None if track is None else live.track(track)
        now = live.overview(*filter(None, [only]))
        overview.show_song(page, now, live.state())
        for handle in (each for each in retained(live) if each.is_open):
            page.say("open", f"{handle} ID {handle.id}", "yellow")
        if only is None:
            overview.show_tracks(page, now)
        else:
            overview.show_clips(page, now.tracks[0], live.slots(only), live.spans(only))


def _everything(live: "Live", only: str | None) -> Reply:
    """The overview, with nothing cut and every field of each track and clip."""
    tracks = live.call("list_tracks")["tracks"]
    if only is not None:
        ref = live.track(only).ref
        tracks = [track for track in tracks if track["ref"] == ref]
    for track in tracks:
        which = {"trackId": track["ref"]}
        slots = live.call("list_clips", which)["clips"]
        track["sessionClips"] = [slot for slot in slots if slot["hasClip"]]
        track["arrangementClips"] = live.call("list_arrangement_clips", which)["clips"]
    return {
        **live.call("get_set_overview", {"full": True}),
        **live.call("get_live_state"),
        "transport": live.call("get_transport_recording_context"),
        "tracks": tracks,
        "cut": [],
        "takes": live.call("get_arrangement_take")["takes"],
        "holds": live.call("get_session_clip_hold")["holds"],
    }
