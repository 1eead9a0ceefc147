"""Meter changes and locators in an open Set."""

from ..model import Locator
from .open_set import OpenSet

SIGNATURE = ("signature_numerator", "signature_denominator")


def follow_meter(doc: OpenSet) -> None:
    """The Song's signature is that of the meter change in force at the playhead."""
    meter = doc.set.meter_at(doc.set.current_song_time)
    doc.assign(doc.set, "signature_numerator", meter.numerator)
    doc.assign(doc.set, "signature_denominator", meter.denominator)


def set_signature(doc: OpenSet, name: str, value: int) -> None:
    """Writing either half of the signature edits the meter change in force."""
    live_set = doc.set
    if live_set.meters:
        meter = live_set.meter_at(live_set.current_song_time)
        live_set.add_meter_change(*meter._replace(**{name.removeprefix("signature_"): value}))
    doc.assign(live_set, name, value)


def add_locator(doc: OpenSet, beat: float, name: str) -> Locator:
    locator = doc.set.add_locator(beat, name)
    locators_changed(doc)
    return locator


def delete_locator(doc: OpenSet, locator: Locator) -> None:
    doc.set.cue_points.remove(locator)
    doc.destroy(locator)
    locators_changed(doc)


def locators_changed(doc: OpenSet) -> None:
    doc.listeners.notify(doc.set, "cue_points")
    doc.listeners.notify(doc.set, "song_length")
