"""What the script wrote to Live's Log.txt since Live last started."""

import re
from pathlib import Path

from attrs import frozen

_TAIL_BYTES = 16 << 20
_LAUNCH = "Started: Live "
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
    with log.open("rb") as file:
        file.seek(max(0, log.stat().st_size - _TAIL_BYTES))
        text = file.read(_TAIL_BYTES).decode("utf-8", "replace")
    state, said, home, errors = None, "", None, list[str]()
    in_traceback = False
    for raw in text.rpartition(_LAUNCH)[2].splitlines():
        if not (ours := _OURS.search(raw)):
            continue
        line = ours[1].rstrip()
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
