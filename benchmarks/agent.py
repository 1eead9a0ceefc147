"""What an agent spends over MCP: calls, and the bytes that it sends and reads.

Each job is done the shortest way that the tools' own replies point to, from names and bars as a
musician gives them. No model runs here.
"""

import asyncio
import json

from mcp import Client

import punchin
from punchin.adapters.mcp import build_server
from punchin.core.workflows.catalogue import CATALOGUE

from .measure import within


def size(value):
    return len(json.dumps(value, separators=(",", ":"), ensure_ascii=False).encode())


class Agent:
    def __init__(self, client):
        self.client, self.calls, self.bytes = client, 0, 0

    async def call(self, tool, arguments):
        result = await self.client.call_tool(tool, arguments)
        self.calls += 1
        self.bytes += size(arguments) + sum(len(each.text.encode()) for each in result.content)
        return result.structured_content

    async def do(self, tool, arguments):
        plan = await self.call(tool, arguments)
        if "error" in plan:
            plan = await self.call(**plan["error"]["fixAll"])
        done = await self.call(**plan["confirmCall"])
        if done["outcome"] == "pending":
            done = await self.call("get_job", {"jobId": done["commandId"], "waitSeconds": 30})
        assert done["outcome"] == "applied", done


async def see_a_set(agent, _):
    assert not (await agent.call("get_set_overview", {})).get("cut")


async def reverse_a_phrase(agent, user):
    await see_a_set(agent, user)
    await agent.do("reverse_midi_phrase", {"trackId": "Keys", "clipId": "Phrase"})


async def take_from_a_mess(agent, user):
    user.set_track("Bass", arm=False)
    user.set_track("Keys", arm=True)
    user.launch("Drums", 0)
    await see_a_set(agent, user)
    take = {"trackId": "Bass", "start": "bar 9", "end": "bar 11"}
    await agent.do("record_arrangement_take", take)


async def stutter(agent, user):
    user.play()
    await see_a_set(agent, user)
    clip = {"trackId": "Keys", "clipId": "Phrase"}
    repeat = {"launchMode": "repeat", "launchQuantization": "1/16", "duringPlayback": True}
    steps = [
        {"tool": "set_clip_timing", "arguments": {**clip, **repeat}},
        {"tool": "hold_session_clip", "arguments": {**clip, "durationBeats": 2, "at": "next bar"}},
    ]
    await agent.do("run_steps", {"steps": steps, "restore": True})


JOBS = {
    "see a Set": (see_a_set, 1),
    "reverse a phrase": (reverse_a_phrase, 3),
    "record a take from a mess": (take_from_a_mess, 5),
    "stutter": (stutter, 4),
}


async def over_mcp(work):
    with punchin.simulate() as live:
        async with Client(build_server(CATALOGUE, live)) as client:
            agent = Agent(client)
            return agent, await work(agent, live.simulator.user)


def rows():
    for name, (job, most) in JOBS.items():
        agent, _ = asyncio.run(over_mcp(job))
        measured = f"{agent.calls}, with {agent.bytes / 1000:.1f} kB"
        yield within(f"An agent's calls to {name}", measured, agent.calls, most, str(most))
    _, listed = asyncio.run(over_mcp(lambda agent, _: agent.client.list_tools()))
    tools = [each.model_dump(by_alias=True, exclude_none=True) for each in listed.tools]
    shown = [{key: each[key] for key in ("name", "description", "inputSchema")} for each in tools]
    for work, part, most in (("`tools/list`", tools, 60), ("... shown to a model", shown, 32)):
        kilobytes = size(part) / 1000
        yield within(work, f"{kilobytes:.1f} kB, {len(part)} tools", kilobytes, most, f"{most} kB")
