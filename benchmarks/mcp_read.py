"""An MCP read over stdio, against a tool that does nothing plus our own round trip."""

import asyncio
import os
import statistics
import sys
import time

from mcp import Client, StdioServerParameters

from .measure import at_most, ms, seconds
from .servers import simulated_live

CALLS = 200
TRIVIAL = """
from mcp.server import MCPServer
server = MCPServer("trivial", log_level="ERROR")
@server.tool()
async def get_live_state() -> dict[str, float]:
    return {"tempo": 120.0}
server.run()
"""


def stdio(home, *arguments):
    env = os.environ | {"PUNCHIN_HOME": home}
    return Client(StdioServerParameters(command=sys.executable, args=list(arguments), env=env))


async def mean_call(client):
    started = time.perf_counter()
    for _ in range(CALLS):
        assert not (await client.call_tool("get_live_state", {})).is_error
    return (time.perf_counter() - started) / CALLS


async def measure(home, live):
    async with stdio(home, "-m", "punchin", "mcp") as ours, stdio(home, "-c", TRIVIAL) as trivial:
        rounds = [
            (
                await mean_call(ours),
                await mean_call(trivial),
                seconds(lambda: [live.call("get_live_state") for _ in range(CALLS)]) / CALLS,
            )
            for _ in range(5)
        ]
    return map(statistics.median, zip(*rounds, strict=True))


def rows():
    with simulated_live() as (home, live):
        ours, trivial, round_trip = asyncio.run(measure(home, live))
    measured = f"{ms(ours)} against {ms(trivial)} + {ms(round_trip)}"
    work = "An MCP read, against a trivial tool plus our round trip"
    yield at_most(work, measured, ours / (trivial + round_trip), 2)
