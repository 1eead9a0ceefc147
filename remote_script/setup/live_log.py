"""What the script wrote to Live's Log.txt since Live last started."""

import re
from functools import partial
from pathlib import Path

from attrs import frozen

_LONGEST_LINE = 1 << 20
_LAUNCH = b"Started: Live "
_OURS = re.compile(r"(?:^|[:)] +)Punchin: (.*)")
_STATES = {
    "ready": re.compile(r"\S+ is ready\."),
    "stopped": re.compile(r"stopped\."),
    "too_old": re.compile("needs Live "),
    "failed": re.compile("failed to start: "),
}
_HOME = "home is "
_TRACEBACK = "error: Traceback"
_FAULT = re.compile(r"\w+ failed: |error: ")


@frozen
class Launch:
    """`state` is the last of ready, stopped, too_old and failed, and `line` the one that says so.

    The script writes ASCII, so `home` is a path with Python's escapes.
    """

    state: str | None = None
    line: str = ""
    home: str | None = None
    errors: tuple[str, ...] = ()


def read_launch(log: Path) -> Launch:
    state, said, home, errors = None, "", None, list[str]()
    in_traceback = False
    for line in _our_lines(log):
        if new := next((name for name, form in _STATES.items() if form.match(line)), None):
            state, said, in_traceback = new, line, False
        elif line.startswith(_HOME):
            home = line.removeprefix(_HOME)
        elif _FAULT.match(line):
            errors.append(line)
            in_traceback = line.startswith(_TRACEBACK)
        elif in_traceback and line and not line.startswith(" "):
            errors[-1] = line
    return Launch(state, said, home, tuple(errors))


def _our_lines(log: Path) -> list[str]:
    """All of the log is read, since a talkative plug-in can bury the launch at any depth."""
    lines: list[str] = []
    with log.open("rb") as file:
        for raw in iter(partial(file.readline, _LONGEST_LINE), b""):
            if b"Punchin: " in raw and (ours := _OURS.search(raw.decode("utf-8", "replace"))):
                lines.append(ours[1].rstrip())
            elif _LAUNCH in raw:
                lines.clear()
    return lines
