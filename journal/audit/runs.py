"""One loading of the script, and how it ended."""

from collections.abc import Collection
from datetime import datetime
from typing import Literal

from attrs import frozen

from .files import Files
from .times import moment


@frozen(kw_only=True)
class Run:
    """One that is `cut_short` has no end on record, and is not known to be alive.

    `title` names what it had open.
    """

    name: str
    state: Literal["alive", "shut_down", "cut_short"]
    last_at: datetime | None
    title: str = ""


def run_in(files: Files, name: str, live_runs: Collection[str]) -> Run:
    last = files.last_record(name)
    ended = last is not None and last.kind == "end"
    state = "shut_down" if ended else "alive" if name in live_runs else "cut_short"
    title = str(files.start(name).get("title", ""))
    return Run(name=name, state=state, last_at=last and moment(last.at), title=title)
