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
from .render.command_lines import step_line
from .render.terminal import console, one_line, shown
from .streams import ignore_output_failures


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
        out.print(one_line(f"- {blocker.message} ({blocker.code})"), soft_wrap=True)
        out.print(one_line(f"  {blocker.remedy}"), style="dim", soft_wrap=True)
        if step := blocker.next_call:
            out.print(f"  {step_line(step.tool, step.arguments)}", style="cyan", soft_wrap=True)


def require_extra(extra: str, module: str) -> None:
    if find_spec(module) is None:
        install = f'pip install ".[{extra}]"'
        raise click.ClickException(f"This needs the {extra} extra. In Punchin's folder: {install}")
