"""How a command fails: a message that names the cause, and an exit code that tells the kind."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum
from importlib.util import find_spec

import click

from ..adapters.client.errors import (
    CommandError,
    NotConnected,
    OutcomeUnknown,
    Partial,
    PunchinError,
    Refused,
)
from ..adapters.client.spelling import respelled
from ..core.kernel.refusals import Blocker, NextCall
from .render.command_lines import OPTION_FOR_TOOL, call_line, pasted, step_line
from .render.terminal import console, one_line, shown
from .streams import ignore_output_failures

# The key in click's `meta` of the command and its arguments, as they were typed.
TYPED_WORDS = "punchin.typed_words"


class Exit(IntEnum):
    FAILED = 1
    USAGE = 2
    REFUSED = 3
    PARTIAL = 4
    UNKNOWN = 5
    NOT_CONNECTED = 6
    INTERRUPTED = 130


_KINDS: dict[type, tuple[Exit, str]] = {
    Refused: (Exit.REFUSED, "Refused; nothing was written."),
    Partial: (Exit.PARTIAL, "Partial."),
    OutcomeUnknown: (Exit.UNKNOWN, "Outcome unknown."),
    NotConnected: (Exit.NOT_CONNECTED, "Not connected."),
}


def exit_code(error: PunchinError) -> Exit:
    return _kind(error)[0]


def _kind(error: PunchinError) -> tuple[Exit, str]:
    known = (kind for cls, kind in _KINDS.items() if isinstance(error, cls))
    return next(known, (Exit.FAILED, "Failed."))


@contextmanager
def reporting_failures() -> Iterator[None]:
    try:
        yield
    except PunchinError as error:
        ignore_output_failures()
        _explain(error)
        raise SystemExit(exit_code(error)) from None
    except (KeyboardInterrupt, click.Abort):
        raise SystemExit(Exit.INTERRUPTED) from None
    except BrokenPipeError:
        raise
    except OSError as error:
        raise click.ClickException(shown(error)) from None


def _explain(error: PunchinError) -> None:
    out = console(stderr=True)
    out.print(_kind(error)[1], style="bold red")
    if not isinstance(error, CommandError):
        out.print(shown(error), soft_wrap=True)
        return
    for blocker in error.blockers:
        message, arguments = respelled(blocker, _as_typed(error, blocker))
        out.print(one_line(f"- {message} ({blocker.code})"), soft_wrap=True)
        hints = (_hint(name, value) for name, value in arguments.items())
        out.print(one_line("  " + " ".join([blocker.remedy, *hints])), style="dim", soft_wrap=True)
        if step := blocker.next_call:
            out.print(f"  {step_line(step.tool, step.arguments)}", style="cyan", soft_wrap=True)
    for note in getattr(error, "__notes__", ()):
        out.print(one_line(note), soft_wrap=True)
    if fix := error.fix_all:
        out.print("This gets past all of that, and shows its plan first:")
        line = _retyped(error, fix) or call_line(fix.tool, fix.arguments, confirm=False)
        out.print(f"  {line}", style="cyan", soft_wrap=True)


def _retyped(error: CommandError, fix: NextCall) -> str | None:
    """The user's own line with the options that make it `fix`, if the command has them all."""
    option = OPTION_FOR_TOOL.get(fix.tool)
    wanted: dict[str, object] = {option: True} if option else {}
    for blocker in error.blockers:
        typed = _as_typed(error, blocker)
        wanted |= {typed.get(n, n): v for n, v in blocker.arguments.items() if v is not None}
    options = {name for name in _parameters().values() if name.startswith("--")}
    if not wanted or not wanted.keys() <= options:
        return None
    words: tuple[str, ...] = click.get_current_context().meta[TYPED_WORDS]
    end = words.index("--") if "--" in words else len(words)
    dropped = ("-y", "--yes", *OPTION_FOR_TOOL.values())
    line = [word for word in words[:end] if word not in dropped]
    for name, value in wanted.items():
        line += [name] if value is True else [name, str(value).removesuffix(".0")]
    return pasted(*line, *words[end:])


def _parameters() -> dict[str | None, str]:
    """The running command's options and arguments, which are named as Python's keywords are."""
    root = click.get_current_context()
    group, name = root.command, root.invoked_subcommand or ""
    command = group.get_command(root, name) if isinstance(group, click.Group) else None
    return {
        each.name: each.opts[0] if isinstance(each, click.Option) else each.human_readable_name
        for each in (command.params if command else ())
    }


def _as_typed(error: CommandError, blocker: Blocker) -> dict[str, str]:
    if click.get_current_context().invoked_subcommand == "call":
        return {each: each for each in blocker.arguments}
    typed = _parameters()
    return {wire: typed[keyword] for wire, keyword in error.keywords.items() if keyword in typed}


def _hint(name: str, value: object) -> str:
    if value is None:
        return f"See {name}."
    is_flag = name.startswith("--") and value is True
    return f"Add {name}." if is_flag else f"Give {name} as {value}."


def require_extra(extra: str, module: str) -> None:
    if find_spec(module) is None:
        install = f'pip install ".[{extra}]"'
        raise click.ClickException(f"This needs the {extra} extra. In Punchin's folder: {install}")
