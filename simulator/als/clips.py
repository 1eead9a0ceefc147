"""A saved clip, with its notes or its sample."""

import math
from xml.etree.ElementTree import Element

from ...als.values import attribute, child, display_name, flag, integer, number, text
from ..model import Clip, Note, Track, WarpMarker


def read_clip(track: Track, xml: Element) -> Clip:
    loop = child(xml, "Loop")
    looping, start = flag(loop, "LoopOn"), number(loop, "LoopStart")
    end = number(loop, "LoopEnd", math.nextafter(start, math.inf))
    clip = Clip(
        track,
        display_name(xml, "Name"),
        looping=looping,
        loop_start=start,
        loop_end=end,
        start_marker=start + number(loop, "StartRelative") if looping else start,
        end_marker=number(loop, "OutMarker") if looping else end,
        launch_mode=integer(xml, "LaunchMode", 0, 3),
        launch_quantization=integer(xml, "LaunchQuantisation", 0, 14),
        legato=flag(xml, "Legato"),
        muted=flag(xml, "Disabled"),
        has_envelopes=xml.find("Envelopes/Envelopes/ClipEnvelope") is not None,
    )
    meter = xml.find("TimeSignature/TimeSignatures/RemoteableTimeSignature")
    if meter is not None:
        clip.signature_numerator = integer(meter, "Numerator", 1, 99)
        clip.signature_denominator = integer(meter, "Denominator", 1, 16)
    if track.kind == "midi":
        _read_notes(clip, xml)
    else:
        _read_sample(clip, xml)
    return clip


def read_arrangement(track: Track, elements: list[Element]) -> list[Clip]:
    clips = [read_clip(track, element) for element in elements]
    for clip, element in zip(clips, elements, strict=True):
        clip.start = number(element, "CurrentStart")
        clip.end = number(element, "CurrentEnd", clip.start)
    return sorted(clips, key=lambda clip: clip.start)


def _read_notes(clip: Clip, xml: Element) -> None:
    for key in xml.iterfind("Notes/KeyTracks/KeyTrack"):
        pitch = integer(key, "MidiKey", 0, 127)
        clip.notes += [
            Note(
                pitch,
                attribute(event, "Time"),
                attribute(event, "Duration", 0),
                attribute(event, "Velocity", 0, 127),
                event.get("IsEnabled") == "false",
                attribute(event, "Probability", 0, 1, default="1"),
                attribute(event, "VelocityDeviation", -127, 127, default="0"),
                attribute(event, "OffVelocity", 0, 127, default="64"),
                int(attribute(event, "NoteId", 0, default="0")),
            )
            for event in key.iterfind("Notes/MidiNoteEvent")
        ]
    ids = {note.note_id for note in clip.notes}
    if 0 in ids or len(ids) < len(clip.notes):  # Live 10 saves none
        for note_id, note in enumerate(clip.notes, 1):
            note.note_id = note_id
    clip.next_note_id = max((note.note_id for note in clip.notes), default=0) + 1


def _read_sample(clip: Clip, xml: Element) -> None:
    clip.warping = flag(xml, "IsWarped")
    clip.warp_markers = sorted(
        WarpMarker(attribute(marker, "BeatTime"), attribute(marker, "SecTime"))
        for marker in xml.iterfind("WarpMarkers/WarpMarker")
    )
    sample = child(xml, "SampleRef")
    clip.file_path = text(sample, "FileRef/Path") or text(sample, "FileRef/Name")
    clip.sample_length = int(number(sample, "DefaultDuration", 0)) or -1
    clip.sample_rate = number(sample, "DefaultSampleRate", 0) or clip.sample_rate
