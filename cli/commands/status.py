"""`punchin status`: the transport, the tracks, their clips, and what Punchin has under way."""

from pathlib import PureWindowsPath
from typing import TYPE_CHECKING

import click
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ...core.kernel.codec import Reply
from ...core.text import counted
from ..confirmation import connected
from ..render.page import Page, beats
from ..render.terminal import console, print_json, print_trimmed, short_name

if TYPE_CHECKING:
    from ...adapters.client.live import Live

_CLIPS_NAMED = 8
_WIDEST = 110


@click.command()
@click.argument("track", required=False)
@click.option("--json", "as_json", is_flag=True, help="Print everything as JSON.")
def status(track: str | None, as_json: bool) -> None:
    """Show the transport, tracks, clips, takes and holds.

    With TRACK, list all of that track's clips, with their IDs.
    """
    with connected(as_json=as_json) as live:
        now = _read(live, track)
        if as_json:
            print_json(now)
            return
        page = Page(console())
        _show_song(page, now)
        _show_open_handles(page, live)
    if track is None:
        table = _track_table(now["tracks"], page.out)
    else:
        only = now["tracks"][0]
        facts = f"{only['name']!r} ({only['id']})", only["type"], _state(only).plain
        page.say("track", ", ".join(filter(None, facts)))
        table = _clip_table(only)
    page.out.line()
    print_trimmed(page.out, table)


def _read(live: "Live", only: str | None) -> Reply:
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
        **live.call("get_live_state"),
        "transport": live.call("get_transport_recording_context"),
        "tracks": tracks,
        "takes": live.call("get_arrangement_take")["takes"],
        "holds": live.call("get_session_clip_hold")["holds"],
    }


def _show_song(page: Page, now: Reply) -> None:
    # This path type splits on both kinds of slash.
    song = PureWindowsPath(now["filePath"]).name or "an unsaved Set"
    page.say("set", f"{'Simulated ' * now['simulated']}Live {now['liveVersion']}, with {song}")
    transport = now["transport"]
    controls, loop = transport["arrangement"], transport["loop"]
    doing = "playing" if transport["isPlaying"] else "stopped"
    facts = {
        f"{doing} at beat {round(transport['currentSongTime'], 2):.9g}": True,
        f"{transport['tempo']:g} BPM": True,
        f"{transport['numerator']}/{transport['denominator']}": True,
        "counting in": transport["countingIn"],
        "record on": controls["record"],
        "Session record on": transport["session"]["record"],
        f"looping {beats(loop['startBeats'], loop['endBeats'])}": loop["enabled"],
        f"punch-in at {loop['startBeats']:.9g}": controls["punchIn"],
        f"punch-out at {loop['endBeats']:.9g}": controls["punchOut"],
    }
    page.say("now", ", ".join(fact for fact, holds in facts.items() if holds))


def _show_open_handles(page: Page, live: "Live") -> None:
    from ..render.progress import is_open, retained

    for handle in filter(is_open, retained(live)):
        page.say("open", f"{handle} ID {handle.id}", "yellow")


def _track_table(tracks: list[Reply], out: Console) -> Table:
    """One line a track, however long its names are."""
    table = _table()
    table.width = min(out.width, _WIDEST)
    cut = "crop" if out.options.ascii_only else "ellipsis"
    for header in ("ID", "Track", "Type", "State"):
        table.add_column(header, no_wrap=True, overflow=cut, max_width=table.width // 4)
    for header in ("Session", "Arrangement"):
        table.add_column(header, no_wrap=True, overflow=cut, ratio=1)
    depths: dict[str | None, int] = {}
    for track in tracks:
        depth = depths[track["id"]] = depths.get(track["groupTrackId"], -1) + 1
        name = Text("  " * depth + short_name(track["name"]), "bold")
        clips = _in_brief(track["sessionClips"]), _in_brief(track["arrangementClips"])
        table.add_row(Text(track["id"], "dim"), name, track["type"], _state(track), *clips)
    return table


def _state(track: Reply) -> Text:
    flags = [
        ("armed", "red", track["armed"]),
        ("frozen", "blue", track["frozen"]),
        ("in Session", "yellow", track["arrangementOverride"]),
    ]
    shown = [
        Text(f"{word}?" if flag is None else word, colour)
        for word, colour, flag in flags
        if flag or (flag is None and not track["isGroup"])
    ]
    return Text(", ").join(shown)


def _in_brief(clips: list[Reply]) -> Text:
    """How many there are, and then as many names as may fit, a launched clip's first."""
    if not clips:
        return Text()
    first = sorted(clips, key=lambda clip: not _is_launched(clip))[:_CLIPS_NAMED]
    count = f"{counted(len(clips), 'clip')}: " if len(clips) > 1 else ""
    return Text.assemble((count, "dim"), Text(", ").join(map(_clip_name, first)))


def _is_launched(clip: Reply) -> bool:
    return bool(clip.get("isPlaying") or clip.get("isTriggered"))


def _clip_name(clip: Reply) -> Text:
    name = short_name(clip["name"]) or clip["id"]
    if _is_launched(clip):
        return Text(f"({'playing' if clip['isPlaying'] else 'launching'}) {name}", "green")
    return Text(name)


def _clip_table(track: Reply) -> Table:
    table = _table("ID", "Clip", "Beats")
    for slot in track["sessionClips"]:
        table.add_row(Text(slot["id"], "dim"), _clip_name(slot), f"{slot['lengthBeats']:g} long")
    for span in track["arrangementClips"]:
        where = beats(span["startBeats"], span["endBeats"])
        table.add_row(Text(span["id"], "dim"), _clip_name(span), where)
    return table


def _table(*headers: str) -> Table:
    table = Table(box=None, pad_edge=False, header_style="dim")
    for header in headers:
        table.add_column(header, overflow="fold")
    return table
