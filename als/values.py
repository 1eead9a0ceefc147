"""Checked values from a Set's XML. Most are the `Value` attribute of a child element."""

import math
from xml.etree.ElementTree import Element

from .unpack import NotALiveSet

MAX_NAME_LENGTH = 256
_LARGEST_NUMBER = 1e12


def child(xml: Element, path: str) -> Element:
    found = xml.find(path)
    if found is None:
        raise NotALiveSet(f"{xml.tag} has no {path}")
    return found


def text(xml: Element, path: str) -> str:
    found = xml.find(path)
    return "" if found is None else found.get("Value", "")


def display_name(xml: Element, path: str) -> str:
    """Text that people will read, cut to a length that a message can hold."""
    written = text(xml, path)
    return written if len(written) <= MAX_NAME_LENGTH else written[: MAX_NAME_LENGTH - 1] + "…"


def flag(xml: Element, path: str) -> bool:
    written = child(xml, path).get("Value", "")
    if written not in ("true", "false"):
        raise NotALiveSet(f"{path} is {written[:40]!r}, not true or false")
    return written == "true"


def attribute(
    xml: Element,
    name: str,
    low: float = -_LARGEST_NUMBER,
    high: float = _LARGEST_NUMBER,
    default: str = "",
) -> float:
    written = xml.get(name, default)
    try:
        value = float(written)
    except ValueError:
        value = math.nan
    if not low <= value <= high:
        found = repr(written[:40]) if written else "missing"
        raise NotALiveSet(f"{xml.tag}'s {name} is {found}, not a number from {low:g} to {high:g}")
    return value


def number(
    xml: Element, path: str, low: float = -_LARGEST_NUMBER, high: float = _LARGEST_NUMBER
) -> float:
    return attribute(child(xml, path), "Value", low, high)


def integer(xml: Element, path: str, low: int, high: int) -> int:
    value = number(xml, path, low, high)
    if not value.is_integer():
        raise NotALiveSet(f"{path} is {value}, not a whole number")
    return int(value)
