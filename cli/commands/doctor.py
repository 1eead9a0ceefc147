"""`punchin doctor`."""

from pathlib import Path

import click

from ...adapters.host.home import home
from ...core.kernel.codec import to_wire
from ..failures import Exit
from ..render.terminal import print_json
from .install import for_same_library, say, user_library_option


@click.command()
@user_library_option
@click.option("--json", "as_json", is_flag=True, help="Print the checks as JSON.")
def doctor(user_library: Path | None, as_json: bool) -> None:
    """Find out why Live cannot be reached, and what to do about it."""
    from ...remote_script.setup.doctor import diagnose

    diagnosis = diagnose(home(), user_library, install=for_same_library("install", user_library))
    cause = diagnosis.cause
    if as_json:
        print_json(to_wire(diagnosis))
    else:
        for check in diagnosis.checks:
            # A later link's failure follows from the first, and its fix would mislead.
            if check.status != "failed":
                advice = f" {check.fix}" if check.fix else ""
                say(f"{check.status:8} {check.name:13} {check.found}{advice}")
            elif check is cause:
                say(f"{check.status:8} {check.name}")
        click.echo()
        if cause:
            say(f"Cause: {' '.join(cause.found.splitlines())}")
            say(f"Fix:   {cause.fix}")
        else:
            say("Punchin is ready.")
    if cause:
        raise SystemExit(Exit.FAILED)
