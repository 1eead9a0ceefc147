"""The bytes of a journal file: a row of checksummed frames, each holding one record."""

import struct
from collections.abc import Iterator
from typing import Any, NamedTuple
from zlib import crc32

import msgpack

from ..core.ports import Kind, Record

FORMAT = 1

# No UTF-8 text holds 0xFF, so no name in a record can pass for the start of a frame.
_MARKER = b"\xffPJ"
# Ending in a byte that is not zero tells a zero-filled tail from a damaged frame.
_END = b"\n"
_CHECKSUM = struct.Struct("<I")
_HEAD = struct.Struct("<3scIIdB")  # marker, kind, frame length, sequence, time, length of the ID
_WHOLE_HEAD = struct.Struct("<I3scIIdB")
_LENGTH_AT = 8
_SEQUENCE_AT = 12

_LETTERS: dict[Kind, bytes] = {
    "file": b"F",
    "start": b"S",
    "plan": b"P",
    "intent": b"I",
    "mark": b"M",
    "input": b"O",
    "event": b"E",
    "call": b"C",
    "receipt": b"R",
    "repeat": b"A",
    "finding": b"L",
    "end": b"Z",
}
_KINDS: dict[bytes, Kind] = {letter: kind for kind, letter in _LETTERS.items()}


class Flaw(NamedTuple):
    """Bytes that are no record. A `torn` tail is what a crash leaves; anything else is damage."""

    offset: int
    length: int
    torn: bool
    why: str


class Encoder:
    def __init__(self, run: str):
        self._seed = _seed(run)
        # A record must be writable whatever a name or an error message holds.
        self._pack = msgpack.Packer(default=repr, unicode_errors="backslashreplace").pack

    def frame(self, sequence: int, at: float, kind: Kind, command: str, body: Any) -> bytes:
        name, packed = command.encode(), self._pack(body)
        length = _WHOLE_HEAD.size + len(name) + len(packed) + len(_END)
        head = _HEAD.pack(_MARKER, _LETTERS[kind], length, sequence, at, len(name))
        checked = b"".join((head, name, packed, _END))
        return _CHECKSUM.pack(crc32(checked, self._seed)) + checked


def scan(run: str, data: bytes) -> Iterator[Record | Flaw]:
    """Every record in one file, and every stretch that is not one. Reads on past damage."""
    if newer := _newer_format(run, data):
        yield Flaw(0, len(data), False, f"format {newer} needs a later release of Punchin")
        return
    seed, offset = _seed(run), 0
    while offset < len(data):
        if found := _read(run, seed, data, offset):
            record, offset = found
            yield record
            continue
        resume = next((at for at, _ in _search(run, data, _MARKER, 4, offset + 5)), len(data))
        torn = resume == len(data) and _is_torn(seed, data[offset:])
        why = "a write was cut short" if torn else "the checksum does not match"
        yield Flaw(offset, resume - offset, torn, why)
        offset = resume


def of_kind(run: str, data: bytes, kind: Kind, after: int = 0) -> Iterator[Record]:
    """The whole records of one kind, found by search so that the rest is never decoded."""
    if not _newer_format(run, data):
        found = _search(run, data, _MARKER + _LETTERS[kind], 4, after=after)
        yield from (record for _, record in found)


def of_command(run: str, data: bytes, command: str) -> Iterator[Record]:
    if not _newer_format(run, data):
        name = command.encode()
        found = _search(run, data, bytes([len(name)]) + name, _WHOLE_HEAD.size - 1)
        yield from (record for _, record in found)


def _search(
    run: str, data: bytes, needle: bytes, into_frame: int, start: int = 0, after: int = -1
) -> Iterator[tuple[int, Record]]:
    seed, start = _seed(run), max(start, into_frame)
    while (hit := data.find(needle, start)) >= 0:
        start, offset = hit + 1, hit - into_frame
        sequence = int.from_bytes(data[offset + _SEQUENCE_AT : offset + _SEQUENCE_AT + 4], "little")
        if sequence > after and (found := _read(run, seed, data, offset)):
            record, start = found
            yield offset, record


def _read(run: str, seed: int, data: bytes, offset: int) -> tuple[Record, int] | None:
    try:
        checksum, marker, letter, length, sequence, at, size = _WHOLE_HEAD.unpack_from(data, offset)
        end = offset + length
        if marker != _MARKER or data[end - 1 : end] != _END or length <= _WHOLE_HEAD.size:
            return None
        if crc32(data[offset + 4 : end], seed) != checksum:
            return None
        name_at = offset + _WHOLE_HEAD.size
        command = data[name_at : name_at + size].decode()
        body = msgpack.unpackb(data[name_at + size : end - 1], strict_map_key=False)
        return Record(run, sequence, at, _KINDS[letter], command, body), end
    except (struct.error, ValueError, KeyError, TypeError):
        return None


def _is_torn(seed: int, tail: bytes) -> bool:
    written = tail.rstrip(b"\0")
    if not _MARKER.startswith(written[4:7]):
        return False
    if len(written) < _WHOLE_HEAD.size:
        return True
    checksum, _, _, length, *_ = _WHOLE_HEAD.unpack_from(written)
    # A whole frame whose length was damaged only seems to run past the end of the file.
    mended = written[4:_LENGTH_AT] + _CHECKSUM.pack(len(written)) + written[_LENGTH_AT + 4 :]
    return length > len(written) and crc32(mended, seed) != checksum


def _newer_format(run: str, data: bytes) -> int | None:
    first = _read(run, _seed(run), data, 0)
    version = first[0].body["format"] if first and first[0].kind == "file" else FORMAT
    return version if version > FORMAT else None


def _seed(run: str) -> int:
    """Checksums start from the run's name, so another run's bytes never pass for this one's."""
    return crc32(run.encode())
