"""Every record of a journal as JSON, run by run."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import Any

import msgspec

from ...core.kernel.ports import Kind
from .commands import warn_of
from .decoding import decoder
from .files import Files, Problem
from .json_data import Unpackers, plain
from .results import ExportedRecord
from .times import moment

_encode = msgspec.json.Encoder().encode
_BEYOND_ASCII = re.compile(r"[^\0-~]+")
# A few IDs and outcomes fill most lines.
_quoted = lru_cache(maxsize=64)(json.dumps)


def as_data(files: Files, unpack: Unpackers) -> Iterator[ExportedRecord]:
    return map(json.loads, _lines(files, unpack))


def as_lines(files: Files, unpack: Unpackers) -> Iterator[str]:
    yield from _lines(files, unpack)
    files.look_for_lost_ends()
    warn_of(files.first_loss)


def _lines(files: Files, unpack: Unpackers) -> Iterator[str]:
    as_json = decoder(partial(plain, unpack=unpack))

    # Text is kept, since a whole file's bodies as objects would outgrow the CPU's cache.
    def outcome_and_text(kind: Kind, packed: bytes) -> Any:
        body = as_json(kind, packed)
        if kind == "file":
            return body
        return body["outcome"] if kind == "receipt" else None, _text(body)

    yield from map(_damage_line, files.unread)
    for run in files.of_run:
        for segment in files.segments(run, decode=outcome_and_text):
            yield from map(_damage_line, segment.damage)
            for _, sequence, at, kind, command, (outcome, body) in segment.records:
                yield (
                    f'{{"run":{_quoted(run)},"sequence":{sequence},"at":"{_time(at)}",'
                    f'"commandId":{_quoted(command or None)},"outcome":{_quoted(outcome)},'
                    f'"kind":"{kind}","body":{body}}}\n'
                )
    yield from map(_damage_line, files.lost_ends.values())


def _text(body: object) -> str:
    """In ASCII, so that a name can neither steer a terminal nor be garbled by its encoding."""
    text = _encode(body).decode()
    if text.isascii() and "\x7f" not in text:
        return text
    return _BEYOND_ASCII.sub(lambda found: json.dumps(found[0])[1:-1], text)


def _time(epoch: float) -> str:
    return _millisecond(round(epoch * 1e6) // 1000)


# Records come in bursts, so the last time is usually the next one too.
@lru_cache(maxsize=1)
def _millisecond(count: int) -> str:
    clock, zone = _second(count // 1000)
    return f"{clock}.{count % 1000:03}{zone}"


@lru_cache(maxsize=1)
def _second(second: int) -> tuple[str, str]:
    text = moment(second).astimezone().isoformat()
    return text[:19], text[19:]


def _damage_line(problem: Problem) -> str:
    row: ExportedRecord = {
        "run": problem.file.partition("/")[0],
        "sequence": None,
        "at": None,
        "commandId": None,
        "outcome": None,
        "kind": "damage",
        "body": plain(problem),
    }
    return f"{_text(row)}\n"
