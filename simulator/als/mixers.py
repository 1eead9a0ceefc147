"""A saved track's mixer. Automation is noted, but stays flat at the saved value."""

import math
from xml.etree.ElementTree import Element

from ...als.timeline import envelopes_of, target_id
from ...als.values import number, text
from ..model import Parameter, Track
from ..model.mixer import SEND_OFFSET_DB, from_decibels

_SILENT_GAIN = 0.000317  # a fader at the bottom is saved as -70 dB


def read_mixer(track: Track, xml: Element) -> None:
    saved = xml.find("DeviceChain/Mixer")
    if saved is None:
        return
    mixer, envelopes = track.mixer, envelopes_of(xml)
    track.solo = text(saved, "SoloSink") == "true"
    track.mute = text(saved, "Speaker/Manual") == "false"

    def load(parameter: Parameter[Track], element: Element, value: float) -> None:
        parameter.value = min(value, parameter.max)
        if target_id(element) in envelopes:
            parameter.automate([(0.0, parameter.value)])

    for element in saved.iterfind("Speaker"):
        load(mixer.track_activator, element, float(not track.mute))
    for element in saved.iterfind("Pan"):
        load(mixer.panning, element, number(element, "Manual", -1, 1))
    for element in saved.iterfind("Volume"):
        load(mixer.volume, element, from_decibels(_decibels(element)))
    sends = saved.iterfind("Sends/TrackSendHolder/Send")
    for target, element in zip(track.set.return_tracks, sends, strict=False):
        load(mixer.send_to(target), element, from_decibels(_decibels(element) - SEND_OFFSET_DB))


def _decibels(element: Element) -> float:
    gain = number(element, "Manual", 0)
    return 20 * math.log10(gain) if gain > _SILENT_GAIN else -math.inf
