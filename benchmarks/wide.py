"""Every tool through every interface, on a small Set, a large one, and one at the limits.

Times are in milliseconds, for plan and confirm together. In-process time is virtual, so there they
are pure work; over a socket they include the wait for a tick, and for Live's readback.
"""

import gzip
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from anyio.from_thread import start_blocking_portal

import punchin
from punchin.core.workflows.catalogue import CATALOGUE
from punchin.simulator import read_als

from .mcp_read import stdio
from .measure import medians, seconds
from .servers import simulated_live
from .sets import LARGE, LIMITS, SMALL, studio
from .tour import by_client, tour

SIZES = (SMALL, LARGE, LIMITS)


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
            return once(**once(tool, arguments)["confirmCall"])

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


def timed_tour(interface, size):
    times = {}
    with interface(size) as call:

        def timed(tool, arguments):
            started = time.perf_counter()
            reply = call(tool, arguments)
            times[tool] = time.perf_counter() - started
            return reply

        tour(timed, size)
    return times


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


def cell(*times):
    return " / ".join(f"{each * 1000:.1f}" for each in times)


def rows():
    interfaces = {"Python": python, "ZeroMQ": zeromq, "MCP": mcp, "Shell": shell}
    columns = [[timed_tour(each, size) for size in SIZES] for each in interfaces.values()]
    yield "Tool (ms: small / large / limits)", *interfaces
    yield ["---"] * 5
    for tool in CATALOGUE:
        yield tool.name, *(cell(*(times[tool.name] for times in each)) for each in columns)
    if "PUNCHIN_SETS" in os.environ:
        yield "Loading a real `.als`, and ten times it", cell(*als_loading()), "", "", ""
    checks = cell(*map(model_check, (1000, 10_000)))
    yield "`punchin check`, 1,000 and 10,000 steps", "", "", "", checks
