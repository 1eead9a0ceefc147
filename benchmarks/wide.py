"""Every tool through every interface, on a small Set and on one ten times a large real one.

Times are in milliseconds, for plan and confirm together. In-process time is virtual, so there they
are pure work; over a socket they include the wait for a tick, and for Live's readback.
"""

import gzip
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path

from anyio.from_thread import start_blocking_portal

import punchin
from punchin.core.workflows.catalogue import CATALOGUE
from punchin.simulator import read_als

from .mcp_read import stdio
from .measure import medians, seconds
from .servers import simulated_live
from .sets import studio

# Tracks, scenes, Arrangement clips on one track, notes in one clip, tempo.
SIZES = {"small": (8, 8, 4, 16, 960), "large": (140, 80, 230, 4096, 960)}
ROUNDS = 3


def tour(call, tracks):
    """Calls each tool where it can succeed."""
    armed, last = {"trackId": "track-0"}, f"track-{tracks - 1}"
    gate = {"trackId": "track-1", "clipId": "track-1:clip-0"}
    phrase = {"trackId": last, "clipId": f"{last}:clip-1"}
    window, passage = {"startBeats": 0, "endBeats": 1024}, {"startBeats": 240, "endBeats": 241}
    for tool in ("get_live_state", "list_tracks", "get_transport_recording_context", "get_events"):
        call(tool, {})
    for tool in ("list_clips", "list_arrangement_clips", "get_track_routing"):
        call(tool, armed)
    call("get_scene_launch_context", {"sceneId": "scene-0"})
    call("get_producer_workflow", {})
    call("get_clip_timing", phrase)
    call("get_audio_clip_state", {"trackId": "track-2", "clipId": "track-2:clip-0"})
    notes = call("get_midi_clip_notes_extended", phrase)["notes"]
    operation = {"type": "reverseTime", "startBeats": 0, "endBeats": notes[0]["start"] + 1024 / 16}
    call(
        "transform_midi_notes", {**phrase, "noteIds": [notes[0]["noteId"]], "operation": operation}
    )
    command = {"commandId": call("reverse_midi_phrase", {**phrase, **window})["commandId"]}
    call("get_command_receipt", command)
    call("inspect_command", command)
    variant = {"clipId": f"{last}:clip-5", "name": "B"}
    source = {"trackId": last, "sourceClipId": phrase["clipId"]}
    call("duplicate_midi_clip_variations", {**source, "variants": [variant]})
    call("duplicate_arrangement_clip", {**gate, "startBeats": 232})
    call("set_track_routing", {**armed, "monitoring": "in"})
    call("set_clip_timing", {**gate, "launchLegato": True})
    take = {"takeId": call("record_arrangement_take", {**armed, **passage})["commandId"]}
    time.sleep(0.5)
    call("get_arrangement_take", {**take, "waitSeconds": 5})
    call("inspect_arrangement_take", take)
    call("finish_arrangement_take", take)
    call("restore_setup", take)
    call("arm_track", {**armed, "armed": False})
    call("transport_play", {})
    hold = {"holdId": call("hold_session_clip", {**gate, "durationSeconds": 8})["commandId"]}
    call("get_session_clip_hold", hold)
    call("finish_session_clip_hold", {**hold, "cancel": True})
    other = {"trackId": "track-3", "clipId": "track-3:clip-0"}
    call("launch_clip", other)
    call("transport_stop", {})
    call("stop_clip", other)
    call("return_tracks_to_arrangement", {"trackIds": ["track-1"]})
    call("audition_arrangement_passage", {"trackIds": ["track-0"], **passage})
    call("cancel_all_workflows", {})
    call("create_track", {"type": "audio", "name": "New"})


def by_client(live):
    def call(tool, arguments):
        if not CATALOGUE.is_guarded(tool):
            return live.call(tool, arguments)
        return live.call(tool, live.plan(tool, **arguments).confirmation)

    return call


@contextmanager
def python(size):
    with punchin.simulate(studio(*size)) as live:
        yield by_client(live)


@contextmanager
def zeromq(size):
    with simulated_live(*size) as (_, live):
        yield by_client(live)


@contextmanager
def mcp(size):
    with (
        simulated_live(*size) as (home, live),
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(stdio(home, "-m", "punchin", "mcp")) as client,
    ):

        def once(tool, arguments):
            result = portal.call(client.call_tool, tool, arguments)
            assert not result.is_error, result
            return result.structured_content

        def call(tool, arguments):
            if not CATALOGUE.is_guarded(tool):
                return once(tool, arguments)
            arguments = {**arguments, "expectedStateVersion": live.call("ping")["stateVersion"]}
            given = once(tool, arguments)["confirmation"]
            confirm = {"confirmationToken": given["token"], "planHash": given["planHash"]}
            return once(tool, {**arguments, **confirm, "dryRun": False})

        once("get_live_state", {})
        # The SDK's client compiles a validator at each tool's first reply, which is not our time.
        client.session.validate_tool_result = skip_validation
        yield call


async def skip_validation(*_):
    pass


@contextmanager
def shell(size):
    with simulated_live(*size) as (home, _):

        def call(tool, arguments):
            words = ["-m", "punchin", "call", tool, json.dumps(arguments)]
            words += ["--confirm"] if CATALOGUE.is_guarded(tool) else []
            env = os.environ | {"PUNCHIN_HOME": home}
            return json.loads(subprocess.check_output([sys.executable, *words], env=env))

        yield call


def timed_tours(interface, size):
    times = defaultdict(list)
    for _ in range(ROUNDS):
        with interface(size) as call:

            def timed(tool, arguments, call=call):
                started = time.perf_counter()
                reply = call(tool, arguments)
                times[tool].append(time.perf_counter() - started)
                return reply

            tour(timed, size[0])
    return {tool: statistics.median(each) for tool, each in times.items()}


def als_loading():
    """The largest Set in PUNCHIN_SETS, and the same with its tracks ten times over."""
    largest = max(Path(os.environ["PUNCHIN_SETS"]).glob("*.als"), key=lambda p: p.stat().st_size)
    xml = gzip.decompress(largest.read_bytes())
    tracks = re.search(rb"<Tracks>(.*)</Tracks>", xml, re.S)[1]
    with tempfile.TemporaryDirectory() as folder:
        tenfold = Path(folder, "tenfold.als")
        tenfold.write_bytes(gzip.compress(xml.replace(tracks, tracks * 10), 1))
        return medians(lambda: read_als(largest), lambda: read_als(tenfold), rounds=3)


def model_check(steps):
    words = ["-m", "punchin", "check", "--seed", "1", "--steps", str(steps)]
    return seconds(
        lambda: subprocess.run([sys.executable, *words], check=True, capture_output=True)
    )


def pair(small, large):
    return f"{small * 1000:.1f} / {large * 1000:.1f}"


def rows():
    interfaces = {"Python": python, "ZeroMQ": zeromq, "MCP": mcp, "Shell": shell}
    columns = [[timed_tours(each, size) for size in SIZES.values()] for each in interfaces.values()]
    yield "Tool (ms, small / large)", *interfaces
    yield ["---"] * 5
    for tool in CATALOGUE:
        yield tool.name, *(pair(small[tool.name], large[tool.name]) for small, large in columns)
    if "PUNCHIN_SETS" in os.environ:
        yield "Loading a real `.als`, and ten times it", pair(*als_loading()), "", "", ""
    yield (
        "`punchin check`, 1,000 and 10,000 steps",
        "",
        "",
        "",
        pair(*map(model_check, (1000, 10_000))),
    )
