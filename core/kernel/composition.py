"""How one command starts, tells, cancels or releases another.

These are effects like any other, but the engine performs them, not the world. To follow a command,
read it from `context.commands` in `observe`.
"""

from collections.abc import Mapping
from typing import Any

from attrs import frozen

from .machine import Effect
from .proposals import Change

START = "start_commands"


@frozen
class Subcommand:
    """A call of a guarded tool, with its arguments as they go on the wire.

    `changes` and `summary` are what the parent's plan showed for it. If it would now do otherwise,
    it is refused. A `before` of None could not be foreseen, and matches anything.
    """

    tool: str
    arguments: Mapping[str, Any]
    changes: tuple[Change, ...] | None = None
    summary: str | None = None


@frozen
class EngineEffect(Effect):
    pass


def start(*subcommands: Subcommand) -> Effect:
    """Start them in one tick, after one sync. If a guard refuses one, none starts.

    Each is a command of its own in the journal. `Performed.started` has their IDs.
    """
    return EngineEffect(START, {"subcommands": subcommands})


def send(command_id: str, input: object) -> Effect:
    """Give an input to a running command. The call fails if its machine does not take that now."""
    return EngineEffect("send_input", {"command_id": command_id, "input": input})


def cancel(command_id: str, *, emergency: bool = False) -> Effect:
    """Ask a command to end early. One that has ended, or cannot be cut short, is left as it is."""
    arguments = {"command_id": command_id, "emergency": emergency}
    return EngineEffect("cancel_command", arguments, always=True)


def release(command_id: str) -> Effect:
    """Free the handle of a command that has ended."""
    return EngineEffect("release_handle", {"command_id": command_id})
