"""Unpacking an `.als` file into the few XML elements that matter, within fixed limits."""

import gzip
import os
import zlib
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import TypeVar
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

T = TypeVar("T")

_MEBIBYTE = 1 << 20
MAX_UNPACKED_BYTES = 256 * _MEBIBYTE
MAX_TAG_BYTES = 16 * _MEBIBYTE
MAX_DEPTH = 256
MAX_KEPT_ELEMENTS = 500_000  # each costs about a kilobyte
MAX_KEPT_CHARACTERS = 32 * _MEBIBYTE
_ATTRIBUTE_COST = 4  # characters, so that empty attributes count too


class NotALiveSet(ValueError):
    """The file cannot be read as a Live Set. The message says why."""


def read_set(
    path: str | os.PathLike[str], wanted: Collection[str], interpret: Callable[[Element], T]
) -> T:
    """Interpret the file's `LiveSet` element, and put the file's name in any `NotALiveSet`."""
    try:
        root = _read_elements(Path(path), wanted)
        version = root.get("MinorVersion", "").partition(".")[0]
        if version in ("8", "9"):
            raise NotALiveSet(f"it is from Live {version}; save it in Live 10 or later")
        live_set = root.find("LiveSet")
        if live_set is None:
            raise NotALiveSet("it has no LiveSet")
        return interpret(live_set)
    except NotALiveSet as error:
        raise NotALiveSet(f"Cannot open {os.fspath(path)!r} as a Live Set: {error}.") from None


def _read_elements(path: Path, wanted: Collection[str]) -> Element:
    """The document's root, without any element (or its subtree) whose tag is not wanted."""
    try:
        if path.is_dir():
            raise NotALiveSet("it is a folder; name the .als file inside it")
        if path.exists() and not path.is_file():
            raise NotALiveSet("it is not an ordinary file")
        for _ in _chunks(path):  # unpacking is far quicker than parsing, so check the size first
            pass
        return _parse(path, wanted)
    except NotALiveSet:
        raise
    except FileNotFoundError:
        raise NotALiveSet("there is no such file") from None
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise NotALiveSet(f"it is cut short or damaged ({error})") from None
    except OSError as error:
        raise NotALiveSet(error.strerror or str(error)) from None
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise NotALiveSet(f"it is not XML, or is cut short ({error})") from None


def _chunks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        stream = gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file
        size = 0
        while chunk := stream.read(_MEBIBYTE):
            size += len(chunk)
            if size > MAX_UNPACKED_BYTES:
                raise NotALiveSet(f"it unpacks past {MAX_UNPACKED_BYTES // _MEBIBYTE} MiB")
            yield chunk


def _parse(path: Path, wanted: Collection[str]) -> Element:
    builder = TreeBuilder()
    depth = kept_depth = kept = characters = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth, kept_depth, kept, characters
        if not depth and tag != "Ableton":
            raise NotALiveSet(f"it is XML, but its root is {tag[:40]!r} and not 'Ableton'")
        if depth == kept_depth and (tag in wanted or not depth):
            builder.start(tag, attributes)
            kept_depth += 1
            kept += 1
            if kept > MAX_KEPT_ELEMENTS:
                raise NotALiveSet(
                    f"its tracks, clips and notes exceed {MAX_KEPT_ELEMENTS:,} elements"
                )
            characters += sum(map(len, attributes.values())) + _ATTRIBUTE_COST * len(attributes)
            if characters > MAX_KEPT_CHARACTERS:
                raise NotALiveSet(f"its names and values exceed {MAX_KEPT_CHARACTERS:,} characters")
        depth += 1
        if depth > MAX_DEPTH:
            raise NotALiveSet(f"it nests deeper than {MAX_DEPTH} elements")

    def end(tag: str) -> None:
        nonlocal depth, kept_depth
        if depth == kept_depth:
            builder.end(tag)
            kept_depth -= 1
        depth -= 1

    def refuse_doctype(*declaration: object) -> None:
        raise NotALiveSet("it has a DOCTYPE, which Live never writes")

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.StartDoctypeDeclHandler = refuse_doctype
    fed = 0
    for chunk in _chunks(path):
        parser.Parse(chunk, False)
        fed += len(chunk)
        # Expat rescans an unfinished tag with every chunk, which would take quadratic time.
        if fed - parser.CurrentByteIndex > MAX_TAG_BYTES:
            raise NotALiveSet(f"one tag is longer than {MAX_TAG_BYTES // _MEBIBYTE} MiB")
    parser.Parse(b"", True)
    return builder.close()
