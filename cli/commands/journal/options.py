"""The options of `punchin journal`, and the audit that they describe."""

import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import reduce
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click

from ....core import Outcome
from ...arguments.paths import TypedPath
from ...render.terminal import console, one_line
from ...streams import is_terminal

if TYPE_CHECKING:
    from ....adapters.auditing import LocalAudit
    from ....core import Catalogue
    from ....journal.audit import Audit


def time_option(name: str, help: str, **options: Any) -> Any:
    def convert(_: click.Context, __: click.Parameter, text: str | None) -> datetime | None:
        from ....journal.audit.times import parse_time

        if text is None:
            return None
        try:
            return parse_time(text, datetime.now(), end_of_day=name == "--until")
        except ValueError as error:
            raise click.BadParameter(str(error)) from None

    return click.option(name, metavar="TIME", callback=convert, help=help, **options)


def _all_of(*options: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda command: reduce(lambda so_far, option: option(so_far), options[::-1], command)


def _remember(context: click.Context, option: click.Parameter, value: object) -> None:
    """So that these may stand before the subcommand or after it."""
    if value not in (None, ()):
        context.meta[f"journal.{option.name}"] = value


source_options = _all_of(
    click.option(
        "--folder",
        type=click.Path(path_type=Path),
        expose_value=False,
        callback=_remember,
        help="Another journal's folder, or the Punchin home that holds it.",
    ),
    click.option(
        "--catalogue",
        metavar="MODULE:NAME",
        expose_value=False,
        callback=_remember,
        help="The catalogue that wrote it, if that is your own. MODULE is imported.",
    ),
    click.option(
        "--with",
        "extensions",
        type=TypedPath(),
        multiple=True,
        metavar="FILE_OR_PACKAGE",
        expose_value=False,
        callback=_remember,
        help="An extension whose commands it holds. It can be given several times.",
    ),
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
filter_options = _all_of(
    time_option("--since", "From this time on: 10m, 14:30, yesterday, 2025-03-31."),
    time_option("--until", "Up to this time."),
    click.option("--tool", default="", help="A workflow, or any part of a tool's name."),
    click.option("--outcome", type=click.Choice(get_args(Outcome), case_sensitive=False)),
    click.option("--track", default="", help="Any part of a track's name, or its ID."),
    click.option("--unresolved", is_flag=True, help="Only what is under way or unaccounted for."),
)


def open_audit() -> "LocalAudit":
    from ....adapters.auditing import audit
    from ....core.workflows.catalogue import CATALOGUE
    from ....journal.audit import DamageWarning

    # The commands say so themselves.
    warnings.simplefilter("ignore", DamageWarning)
    given = click.get_current_context().meta
    named, extensions = given.get("journal.catalogue"), given.get("journal.extensions")
    if named and extensions:
        raise click.UsageError("--with adds to Live's own catalogue, so leave out --catalogue.")
    catalogue = _catalogue(named) if named else _extended(extensions) if extensions else CATALOGUE
    try:
        return audit(given.get("journal.folder"), catalogue)
    except (OSError, ValueError) as error:
        raise click.BadParameter(one_line(error), param_hint="--folder") from None


def folder_was_given() -> bool:
    return "journal.folder" in click.get_current_context().meta


def _extended(extensions: tuple[Path, ...]) -> "Catalogue":
    from ....testing.extensions import load_extensions

    return load_extensions(extensions).catalogue


def _catalogue(named: str) -> "Catalogue":
    from ....core import Catalogue
    from ....core.kernel.refusals import describe_error

    module, _, name = named.partition(":")
    if not (module and name):
        raise click.UsageError(f"--catalogue takes MODULE:NAME, as in lights:CUES, not {named!r}.")
    sys.path.append(str(Path.cwd()))
    try:
        found = getattr(import_module(module.removesuffix(".py")), name)
    except Exception as error:
        raise click.UsageError(one_line(f"Cannot load {named}: {describe_error(error)}")) from None
    if not isinstance(found, Catalogue):
        raise click.UsageError(one_line(f"{named} is a {type(found).__name__}, not a Catalogue."))
    return found


@contextmanager
def progress_bar(audit: "Audit", *, streaming: bool = False) -> Iterator[None]:
    """On a terminal only, and not while results are `streaming` to it."""
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    with Progress(
        *("Reading files", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()),
        console=console(stderr=True),
        transient=True,
        redirect_stdout=False,
        disable=not is_terminal(sys.stderr) or (streaming and is_terminal(sys.stdout)),
    ) as bar:
        task = bar.add_task("", total=None)
        audit.progress = lambda done, total: bar.update(task, completed=done, total=total)
        yield
