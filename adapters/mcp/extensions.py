"""The tools of users' extensions, which only the running script knows."""

import asyncio
from contextlib import suppress

from mcp import types

from ...core.kernel.codec import Reply
from ..client.asynchronous import awaitable
from ..client.client import Client
from ..client.errors import PunchinError
from .listing import listed_as

# An open menu silences Live, and that must not hold up the list of the other tools.
_PATIENCE_SECONDS = 2.0


class ExtensionTools:
    def __init__(self, client: Client):
        self.listed: dict[str, types.Tool] = {}
        self._client, self._run = client, ""

    @property
    def stale(self) -> bool:
        """A script's extensions are fixed for as long as it runs."""
        return self._client.run != self._run

    async def learn(self) -> bool:
        """Ask the script, and say whether the list has changed. With no answer it stays."""
        before = self.listed
        with suppress(PunchinError, TimeoutError):
            asking = awaitable(self._client).call("describe")
            self.listed = _listed(await asyncio.wait_for(asking, _PATIENCE_SECONDS))
            self._run = self._client.run
        return self.listed != before


def _listed(described: Reply) -> dict[str, types.Tool]:
    extensions = described.get("extensions", ())
    schemas = {name: schema for each in extensions for name, schema in each["schemas"].items()}
    return {
        name: listed_as(name, tool["description"], schemas[name], writes=tool["writes"])
        for tool in described["tools"]
        if (name := tool["name"]) in schemas
    }
