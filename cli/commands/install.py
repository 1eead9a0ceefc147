"""`punchin install` and `punchin uninstall`."""

import os
import sys
from contextlib import suppress
from pathlib import Path

import click

from ...adapters.host.home import home, prepare_home
from ...core.version import VERSION
from ..render.command_lines import pasted
from ..render.terminal import one_line

_MOST_LISTED = 5

user_library_option = click.option(
    "--user-library",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Live's User Library. By default, the one that Live's preferences name.",
)


@click.command()
@user_library_option
def install(user_library: Path | None) -> None:
    """Install or upgrade the Remote Script in Live's User Library."""
    from ...remote_script.setup import bundle, doctor, errors, installer, places

    library = places.user_library(user_library)
    folder = places.script_folder(library)
    if sys.platform == "win32" and os.environ.get("PUNCHIN_HOME"):
        prepare_home(home())  # Live's own Python cannot make it owner-only.
    left = installer.install(folder, bundle.bundle())
    say(f"Installed Punchin {VERSION} in {folder}")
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
