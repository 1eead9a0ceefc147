"""A Set's meter changes and locators. Live's API cannot list the first."""

import os
from typing import NamedTuple
from xml.etree.ElementTree import Element

from .unpack import NotALiveSet, read_set
from .values import attribute, child, display_name, integer, number, text

TIMELINE_TAGS = frozenset(
    """
    LiveSet MainTrack MasterTrack DeviceChain Mixer TimeSignature Manual AutomationTarget
    AutomationEnvelopes Envelopes AutomationEnvelope EnvelopeTarget PointeeId Automation Events
    EnumEvent Locators Locator Time Name
    """.split()  # noqa: SIM905
)
_LAST_METER_CODE = 494  # 99/16


class MeterChange(NamedTuple):
    beat: float
    """In quarter notes. It may fall inside a bar, which that leaves short."""
    numerator: int
    denominator: int


class Locator(NamedTuple):
    name: str
    beat: float


class Timeline(NamedTuple):
    meters: tuple[MeterChange, ...]
    """In time order. The first is at beat 0."""
    locators: tuple[Locator, ...]
    """In the order of the file, which is not that of time. Names can repeat."""


def read_timeline(path: str | os.PathLike[str]) -> Timeline:
    """Raises `NotALiveSet`, naming the file and the cause."""
    return read_set(path, TIMELINE_TAGS, timeline_of)


def timeline_of(live_set: Element) -> Timeline:
    locators = (
        Locator(display_name(each, "Name"), number(each, "Time"))
        for each in live_set.iterfind("Locators/Locators/Locator")
    )
    return Timeline(_meters(main_track(live_set)), tuple(locators))


def main_track(live_set: Element) -> Element:
    """Before Live 12 it was called Master."""
    return child(live_set, "MasterTrack" if live_set.find("MainTrack") is None else "MainTrack")


def envelopes_of(track: Element) -> dict[str, Element]:
    """A track's Arrangement automation, by the `target_id` of each parameter."""
    envelopes = track.iterfind("AutomationEnvelopes/Envelopes/AutomationEnvelope")
    return {text(envelope, "EnvelopeTarget/PointeeId"): envelope for envelope in envelopes}


def target_id(parameter: Element) -> str:
    target = parameter.find("AutomationTarget")
    return "none" if target is None else target.get("Id", "none")


def _meters(main: Element) -> tuple[MeterChange, ...]:
    signature = child(main, "DeviceChain/Mixer/TimeSignature")
    envelope = envelopes_of(main).get(target_id(signature))
    events = [] if envelope is None else envelope.findall("Automation/Events/EnumEvent")
    codes = {0.0: integer(signature, "Manual", 0, _LAST_METER_CODE)}
    # The opening meter is saved far before beat 0. Of two events at one time, the later holds.
    for event in sorted(events, key=lambda event: attribute(event, "Time")):
        code = attribute(event, "Value", 0, _LAST_METER_CODE)
        if not code.is_integer():
            raise NotALiveSet(f"a meter change has the value {code}, not a whole number")
        codes[max(attribute(event, "Time"), 0.0)] = int(code)
    return tuple(_meter(beat, code) for beat, code in codes.items())


def _meter(beat: float, code: int) -> MeterChange:
    power, numerator = divmod(code, 99)  # 99 numerators for each power of two
    return MeterChange(beat, numerator + 1, 2**power)
