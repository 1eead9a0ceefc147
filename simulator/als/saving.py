"""Saving a Set's meter changes and locators, which is all that clients read from its file."""

import gzip
import math
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

from ..model import LiveSet

_BEFORE_THE_START = -63_072_000


def save_timeline(live_set: LiveSet, path: Path) -> None:
    root = Element("Ableton", MinorVersion="12.0_12300", Creator="Punchin's simulator")
    xml = SubElement(root, "LiveSet")
    main = SubElement(xml, "MainTrack")
    envelope = _nest(main, "AutomationEnvelopes/Envelopes/AutomationEnvelope")
    _nest(envelope, "EnvelopeTarget/PointeeId").set("Value", "1")
    events = _nest(envelope, "Automation/Events")
    for beat, numerator, denominator in live_set.meters or [live_set.meter_at(0)]:
        code = numerator - 1 + 99 * int(math.log2(denominator))
        SubElement(events, "EnumEvent", Time=str(beat or _BEFORE_THE_START), Value=str(code))
    signature = _nest(main, "DeviceChain/Mixer/TimeSignature")
    SubElement(signature, "Manual", Value=events[0].attrib["Value"])
    SubElement(signature, "AutomationTarget", Id="1")
    locators = _nest(xml, "Locators/Locators")
    for each in live_set.cue_points:
        locator = SubElement(locators, "Locator")
        SubElement(locator, "Time", Value=str(each.time))
        SubElement(locator, "Name", Value=each.name)
    path.write_bytes(gzip.compress(tostring(root)))


def _nest(parent: Element, path: str) -> Element:
    for tag in path.split("/"):
        parent = SubElement(parent, tag)
    return parent
