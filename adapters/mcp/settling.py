"""Waiting out a short command after its confirm, which saves a model the call to follow it."""

from ...core import Catalogue, Workflow
from ...core.kernel.codec import Reply
from ..client.errors import CommandError, Partial, PunchinError
from ..client.operations import Operations


async def answered(client: Operations, catalogue: Catalogue, name: str, arguments: Reply) -> Reply:
    """The call's reply, with the ending of what it started if that comes soon enough."""
    reply = await client.call(name, arguments)
    tool = next((each for each in catalogue if each.name == name), None)
    handle = tool.handle if isinstance(tool, Workflow) else None
    if not (handle and handle.worth_waiting and reply.get("outcome") == "pending"):
        return reply
    readers = [each.name for each in catalogue if each.follows == handle.noun and not each.writes]
    asked = {f"{handle.noun}Id": reply["commandId"], "waitSeconds": handle.worth_waiting}
    try:
        receipt = await client.call(readers[0], asked) if readers else None
    except PunchinError:  # It did start, which a failure to look must not hide.
        receipt = None
    if receipt is None:
        return reply
    version, outcome = receipt.pop("stateVersion"), receipt["outcome"]
    reply = {**reply, "observed": receipt, "outcome": outcome, "stateVersion": version}
    if outcome == "partial":
        raise Partial(reply)
    if outcome in ("pending", "applied"):
        return reply
    try:  # A confirm runs only once. Resent, it raises the recorded error with its blockers.
        return await client.call(name, arguments)
    except CommandError as error:
        error.error["replayed"] = reply["replayed"]
        raise
