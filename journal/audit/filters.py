"""Which commands are wanted."""

import unicodedata
from datetime import datetime
from typing import get_args

from attrs import field, frozen

from ...core import Catalogue, Outcome, Target
from .results import Command
from .runs import Run
from .times import local, parse_time


def _since(when: datetime | str | None, *, end_of_day: bool = False) -> datetime | None:
    if isinstance(when, str):
        return parse_time(when, datetime.now(), end_of_day=end_of_day)
    if when is not None and not isinstance(when, datetime):
        raise TypeError(f"A time is a datetime, or text such as '10m', not {when!r}.")
    return when if when is None or when.tzinfo else when.astimezone()


def _until(when: datetime | str | None) -> datetime | None:
    return _since(when, end_of_day=True)


@frozen(kw_only=True)
class Filter:
    """`tool` and `track` match any part of a name, in any case. A time may be text, as `10m`."""

    since: datetime | None = field(default=None, converter=_since)
    until: datetime | None = field(default=None, converter=_until)
    tool: str = ""
    track: str = ""
    outcome: Outcome | None = None
    unresolved: bool = False

    def __attrs_post_init__(self) -> None:
        if self.since and self.until and self.since > self.until:
            raise ValueError(f"Since, {local(self.since)}, is after until, {local(self.until)}.")
        if self.outcome not in (None, *get_args(Outcome)):
            raise ValueError(f"{self.outcome!r} is not one of {', '.join(get_args(Outcome))}.")

    def admits(self, command: Command, catalogue: Catalogue) -> bool:
        """Whether it is wanted, or any of its subcommands is."""
        return any(self._admits(each, catalogue) for each in command.family)

    def _admits(self, command: Command, catalogue: Catalogue) -> bool:
        return (
            (command.unresolved or not self.unresolved)
            and self.outcome in (None, command.outcome)
            and not (self.since and command.last_at and command.last_at < self.since)
            and not (self.until and command.at and command.at > self.until)
            and self.admits_tool(command.tool, catalogue)
            and (not self.track or any(map(self._is_the_track, command.targets)))
        )

    def admits_run(self, run: Run) -> bool:
        """Whether what it did not record could have been wanted."""
        return not (self.since and run.last_at and run.last_at < self.since)

    def admits_tool(self, name: str, catalogue: Catalogue) -> bool:
        """By part of its name or by its noun, in the plural too."""
        if not (wanted := _folded(self.tool)) or wanted in _folded(name):
            return True
        workflow, singular = catalogue.workflows.get(name), wanted.removesuffix("s")
        noun = workflow.explanation.noun if workflow else ""
        return singular in filter(None, [noun, *_folded(name).split("_")])

    def _is_the_track(self, target: Target) -> bool:
        wanted, is_clip = _folded(self.track), ":" in target.id
        return not is_clip and (wanted in (target.id, target.ref) or wanted in _folded(target.name))


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().strip()
