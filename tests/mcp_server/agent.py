"""The SDK's own client, made blocking, and strict about output schemas."""

import json
import sys
from contextlib import contextmanager
from functools import partial

import mcp
from anyio.from_thread import start_blocking_portal
from jsonschema import Draft202012Validator


def command(home, *options):
    arguments = ["-m", "punchin", "mcp", *options]
    environment = {"PUNCHIN_HOME": str(home)}
    return mcp.StdioServerParameters(command=sys.executable, args=arguments, env=environment)


@contextmanager
def agent_of(server, mode="auto"):
    """`server` is a command to run over stdio, or the SDK's server object."""
    if isinstance(server, mcp.StdioServerParameters):
        server = mcp.stdio_client(server, errlog=sys.__stderr__)
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(mcp.Client(server, mode=mode)) as client,
    ):
        yield Agent(portal, client)


class Agent:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client
        self.tools = {tool.name: tool for tool in portal.call(client.list_tools).tools}
        self.succeeded = set()

    def start(self, tool, arguments, **options):
        return self.portal.start_task_soon(
            partial(self.client.call_tool, tool, arguments, **options)
        )

    def result(self, tool, arguments):
        result = self.start(tool, arguments).result(60)
        if tool in self.tools:
            Draft202012Validator(self.tools[tool].output_schema).validate(result.structured_content)
        if not result.is_error:
            text, data = json.loads(result.content[0].text), dict(result.structured_content)
            if data.get("dryRun"):
                assert text.pop("plan").items() <= data.pop("plan").items()
            assert text == data
        return result

    def call(self, tool, /, **arguments):
        result = self.result(tool, arguments)
        assert not result.is_error, result.content[0].text
        Draft202012Validator(self.tools[tool].input_schema).validate(arguments)
        self.succeeded.add(tool)
        return result.structured_content

    def error(self, tool, /, **arguments):
        result = self.result(tool, arguments)
        assert result.is_error
        return result.structured_content["error"]

    def versioned(self, **arguments):
        return {**arguments, "expectedStateVersion": self.call("get_live_state")["stateVersion"]}

    def plan(self, tool, /, **arguments):
        """Plan, and return the arguments of the confirm."""
        arguments = self.versioned(**arguments)
        confirmation = self.call(tool, **arguments)["confirmation"]
        proof = {"confirmationToken": confirmation["token"], "planHash": confirmation["planHash"]}
        return {**arguments, **proof, "dryRun": False}

    def do(self, tool, /, **arguments):
        return self.call(tool, **self.plan(tool, **arguments))

    def track(self, name):
        return next(row["ref"] for row in self.call("list_tracks")["tracks"] if row["name"] == name)

    def clip(self, track, slot=0):
        ref = self.track(track)
        return {"trackId": ref, "clipId": self.call("list_clips", trackId=ref)["clips"][slot]["id"]}
