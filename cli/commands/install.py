"""`punchin install` and `punchin uninstall`."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ...adapters.host.home import home, prepare_home
from ...core.version import VERSION
from ..arguments.extensions import with_option
from ..render.command_lines import pasted
from ..render.terminal import one_line

if TYPE_CHECKING:
    from ...remote_script.setup.bundle import Files

_MOST_LISTED = 5

user_library_option = click.option(
    "--user-library",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Live's User Library. By default, the one that Live's preferences name.",
)


@click.command()
@user_library_option
@with_option
@click.option("--without", multiple=True, metavar="NAME", help="Remove an installed extension.")
def install(
    user_library: Path | None, extensions: tuple[Path, ...], without: tuple[str, ...]
) -> None:
    """Install or upgrade the Remote Script in Live's User Library.

    Extensions stay installed until you remove them. They are trusted: they can do all that you can.
    """
    from ...remote_script.setup import bundle, doctor, errors, installer, places

    library = places.user_library(user_library)
    folder = places.script_folder(library)
    if sys.platform == "win32" and os.environ.get("PUNCHIN_HOME"):
        prepare_home(home())  # Live's own Python cannot make it owner-only.
    chosen = _chosen(installer.extensions_in(folder), extensions, without)
    files = bundle.bundle() | {name: each[name] for each in chosen.values() for name in each}
    if chosen:
        from ...testing.extensions import try_in_bare_interpreter

        try_in_bare_interpreter(files)
    left = installer.install(folder, files)
    say(f"Installed Punchin {VERSION} in {folder}")
    if chosen or without:
        say(f"Extensions: {', '.join(sorted(chosen)) or 'none'}")
    _list("An earlier build left files that are in use or are not ours:", left)
    with suppress(errors.SetupError):
        if not (lives_own := places.user_library()).samefile(library):
            say(f"Warning: Live seems to use another User Library, {lives_own}")
    if (lives := places.preferences()) and not any(each.supported for each in lives):
        say(f"Warning: found {lives[0].name}, and Punchin needs 12.1 or later.")
    say("Two steps are left:")
    say("  1. Start Live, or restart it if it is open.")
    say(f"  2. {doctor.SELECT} It needs no input or output.")
    say(f"`{for_same_library('doctor', user_library)}` then checks the result.")


@click.command()
@user_library_option
def uninstall(user_library: Path | None) -> None:
    """Remove the Remote Script. The journal stays."""
    from ...remote_script.setup import installer, places

    folder = places.script_folder(places.user_library(user_library))
    if not folder.exists():
        say(f"Punchin is not installed in {folder.parent}")
        return
    left = installer.uninstall(folder)
    say(f"Removed Punchin from {folder.parent}")
    _list("These files are in use or are not ours, and stay:", left)
    say(f"An open Live runs the script until it quits. The journal stays, in {home()}")


def _chosen(
    installed: "dict[str, Files]", added: tuple[Path, ...], removed: tuple[str, ...]
) -> "dict[str, Files]":
    """Letter case tells no two extensions apart, since it may tell no two files apart."""
    from ...remote_script.setup.bundle import extension_files, extension_name

    kept = {name.casefold(): (name, files) for name, files in installed.items()}
    for typed in removed:
        if not kept.pop(extension_name(Path(typed).name).casefold(), None):
            found = f"No extension is named {typed!r}. Installed: {', '.join(installed) or 'none'}."
            raise click.UsageError(one_line(found))
    new = {name.casefold(): (name, files) for name, files in map(extension_files, added)}
    if len(new) < len(added):
        raise click.UsageError("Two of those extensions have the same name. Rename one.")
    return dict((kept | new).values())


def for_same_library(command: str, user_library: Path | None) -> str:
    return pasted(command, "--user-library", str(user_library)) if user_library else pasted(command)


def say(line: str) -> None:
    click.echo(one_line(line))


def _list(heading: str, paths: list[Path]) -> None:
    if paths:
        say(heading)
    for path in paths[:_MOST_LISTED]:
        say(f"  {path}")
    if len(paths) > _MOST_LISTED:
        say(f"  and {len(paths) - _MOST_LISTED} more")
