"""Every record of a journal as JSON, run by run."""

import json
from collections.abc import Iterator
from functools import lru_cache

from .commands import warn_of
from .files import Files, Problem
from .json_data import Unpackers, plain
from .results import ExportedRecord
from .times import moment

_encode = json.JSONEncoder(allow_nan=False, check_circular=False).encode


def as_data(files: Files, unpack: Unpackers) -> Iterator[ExportedRecord]:
    for row in _rows(files):
        row["body"] = plain(row["body"], unpack)
        yield row


def as_lines(files: Files, unpack: Unpackers) -> Iterator[str]:
    for row in _rows(files):
        # Most bodies are JSON as they are, and to convert one costs as much as to encode it.
        try:
            line = _encode(row)
        except (TypeError, ValueError, RecursionError):
            line = _encode({**row, "body": plain(row["body"], unpack)})
        yield f"{line}\n"
    files.look_for_lost_ends()
    warn_of(files.first_loss)


def _rows(files: Files) -> Iterator[ExportedRecord]:
    """With each body as it was stored."""
    yield from map(_damage_line, files.unread)
    for run in files.of_run:
        for segment in files.segments(run):
            yield from map(_damage_line, segment.damage)
            for _, sequence, at, kind, command, body in segment.records:
                yield {
                    "run": run,
                    "sequence": sequence,
                    "at": _time(at),
                    "commandId": command or None,
                    "outcome": body["outcome"] if kind == "receipt" else None,
                    "kind": kind,
                    "body": body,
                }
    yield from map(_damage_line, files.lost_ends.values())


def _time(epoch: float) -> str:
    second, microseconds = divmod(round(epoch * 1e6), 1_000_000)
    clock, zone = _second(second)
    return f"{clock}.{microseconds // 1000:03}{zone}"


@lru_cache(maxsize=1)
def _second(second: int) -> tuple[str, str]:
    text = moment(second).astimezone().isoformat()
    return text[:19], text[19:]


def _damage_line(problem: Problem) -> ExportedRecord:
    return {
        "run": problem.file.partition("/")[0],
        "sequence": None,
        "at": None,
        "commandId": None,
        "outcome": None,
        "kind": "damage",
        "body": plain(problem),
    }
