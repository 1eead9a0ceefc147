"""Reading a Set saved by Live 10, 11 or 12. The file is never written to."""

import math
import os
from pathlib import Path
from xml.etree.ElementTree import Element

from . import model
from .als_xml import NotALiveSet, read_elements
from .model import Clip, Kind, LiveSet, Route, Track
from .notes import Note
from .routing import route_to
from .warp import WarpMarker

MAX_TRACKS = 2048
MAX_SCENES = 4096
MAX_GROUP_DEPTH = 32
_LARGEST_NUMBER = 1e12

_KINDS: dict[str, Kind] = {
    "MidiTrack": "midi",
    "AudioTrack": "audio",
    "GroupTrack": "group",
    "ReturnTrack": "return",
}
_TAGS = """
    LiveSet Tracks MainTrack MasterTrack Scenes SceneNames Scene Mixer Tempo TimeSignature Manual
    Transport LoopOn LoopStart LoopLength CurrentTime PunchIn PunchOut
    GlobalQuantisation AutoQuantisation ArrangementOverdub
    Name EffectiveName TrackGroupId Freeze DeviceChain MainSequencer MonitoringEnum Recorder IsArmed
    AudioInputRouting MidiInputRouting AudioOutputRouting Target UpperDisplayString
    LowerDisplayString ClipSlotList ClipSlot Value ClipTimeable Sample ArrangerAutomation Events
    MidiClip AudioClip CurrentStart CurrentEnd Loop LoopEnd StartRelative OutMarker LaunchMode
    LaunchQuantisation Legato Disabled Notes KeyTracks KeyTrack MidiKey MidiNoteEvent
    IsWarped WarpMarkers WarpMarker SampleRef FileRef Path DefaultDuration DefaultSampleRate
"""
_WANTED = frozenset([*_KINDS, *_TAGS.split()])
_CATEGORIES = {
    "None": model.NOTHING,
    "Main": model.MAIN,
    "Master": model.MAIN,
    "Resampling": model.RESAMPLING,
}


def read_als(path: str | os.PathLike[str]) -> LiveSet:
    """Raises `NotALiveSet`, naming the file and the cause."""
    path = Path(path)
    try:
        return _read_set(read_elements(path, _WANTED), path)
    except NotALiveSet as error:
        raise NotALiveSet(f"Cannot open {str(path)!r} as a Live Set: {error}.") from None


def _read_set(root: Element, path: Path) -> LiveSet:
    version = root.get("MinorVersion", "").partition(".")[0]
    if version in ("8", "9"):
        raise NotALiveSet(f"it is from Live {version}; save it in Live 10 or later")
    xml = _child(root, "LiveSet")
    main = "MainTrack" if xml.find("MainTrack") is not None else "MasterTrack"
    mixer, transport = _child(xml, f"{main}/DeviceChain/Mixer"), _child(xml, "Transport")
    scenes = xml.findall("Scenes/Scene") or xml.findall("SceneNames/Scene")
    if not 1 <= len(scenes) <= MAX_SCENES:
        raise NotALiveSet(f"it has {len(scenes)} scenes, outside 1 to {MAX_SCENES}")
    # One number holds the meter: 99 numerators for each power of two.
    power, numerator = divmod(_integer(mixer, "TimeSignature/Manual", 0, 494), 99)
    playhead = max(_number(transport, "CurrentTime"), 0.0)
    live_set = LiveSet(
        tempo=_number(mixer, "Tempo/Manual", 20, 999),
        scenes=len(scenes),
        name=path.stem,
        file_path=str(path.resolve()),
        signature_numerator=numerator + 1,
        signature_denominator=2**power,
        current_song_time=playhead,
        start_time=playhead,
        loop=_flag(transport, "LoopOn"),
        loop_start=_number(transport, "LoopStart", 0),
        loop_length=_number(transport, "LoopLength", 1 / 1024),
        punch_in=_flag(transport, "PunchIn"),
        punch_out=_flag(transport, "PunchOut"),
        arrangement_overdub=_text(xml, "ArrangementOverdub") == "true",
        clip_trigger_quantization=_integer(xml, "GlobalQuantisation", 0, 13),
        midi_recording_quantization=_integer(xml, "AutoQuantisation", 0, 8),
    )
    for scene, element in zip(live_set.scene_list, scenes, strict=True):
        scene.name = element.get("Value") or _text(element, "Name")
    _read_tracks(live_set, [each for each in _child(xml, "Tracks") if each.tag in _KINDS])
    return live_set


def _read_tracks(live_set: LiveSet, elements: list[Element]) -> None:
    if len(elements) > MAX_TRACKS:
        raise NotALiveSet(f"it has {len(elements)} tracks, more than {MAX_TRACKS}")
    by_id: dict[str | None, Track] = {}
    tracks: list[Track] = []
    for xml in elements:
        name, group_id = _text(xml, "Name/EffectiveName"), _text(xml, "TrackGroupId")
        group = by_id.get(group_id) if group_id != "-1" else None
        if group_id != "-1" and (not group or group.kind != "group"):
            raise NotALiveSet(f"track {name[:80]!r} is in a Group that does not precede it")
        if group and len([group, *group.ancestors()]) > MAX_GROUP_DEPTH:
            raise NotALiveSet(f"its Groups nest deeper than {MAX_GROUP_DEPTH}")
        track = by_id[xml.get("Id")] = live_set.add_track(name, _KINDS[xml.tag], group)
        tracks.append(track)
        if track.holds_clips:
            track.is_frozen = _flag(xml, "Freeze")
            _read_sequencer(track, _child(xml, "DeviceChain/MainSequencer"))
    for track, xml in zip(tracks, elements, strict=True):  # routes may lead to later tracks
        source = "MidiInputRouting" if track.kind == "midi" else "AudioInputRouting"
        for side, tag in (("input", source), ("output", "AudioOutputRouting")):
            route, channel = _read_route(track, _child(xml, f"DeviceChain/{tag}"), by_id)
            setattr(track, f"{side}_routing_type", route)
            setattr(track, f"{side}_routing_channel", channel)


def _read_route(track: Track, xml: Element, by_id: dict[str | None, Track]) -> tuple[Route, str]:
    label, channel = _text(xml, "UpperDisplayString"), _text(xml, "LowerDisplayString")
    target = _text(xml, "Target").partition("/")[2].partition("/")[0]
    if target == "External.All":
        return Route("All Ins"), channel or "All Channels"
    if target == "GroupTrack":
        return Route("Group", model.PARENT_GROUP, track.group), channel
    if target.startswith("Track."):
        other = by_id.get(target.removeprefix("Track."))
        return route_to(other) if other else Route(label, model.TRACK), channel
    category = model.RESAMPLING if label == "Resampling" else _CATEGORIES.get(target)
    return Route("Main" if category == model.MAIN else label, category or model.EXTERNAL), channel


def _read_sequencer(track: Track, xml: Element) -> None:
    track.arm = _flag(xml, "Recorder/IsArmed")
    track.current_monitoring_state = _integer(xml, "MonitoringEnum", 0, 2)
    tag, lane = ("MidiClip", "ClipTimeable") if track.kind == "midi" else ("AudioClip", "Sample")
    for index, slot in enumerate(xml.iterfind("ClipSlotList/ClipSlot")):
        element = slot.find(f"ClipSlot/Value/{tag}")
        if element is None:
            continue
        if index >= len(track.slots):
            raise NotALiveSet(f"track {track.name[:80]!r} has a clip below the last scene")
        clip = track.slots[index] = _read_clip(track, element)
        clip.scene = track.set.scene_list[index]
    for element in xml.iterfind(f"{lane}/ArrangerAutomation/Events/{tag}"):
        clip = _read_clip(track, element)
        clip.start = _number(element, "CurrentStart")
        clip.end = _number(element, "CurrentEnd", clip.start)
        track.arrangement.append(clip)
    track.arrangement.sort(key=lambda clip: clip.start)


def _read_clip(track: Track, xml: Element) -> Clip:
    loop = _child(xml, "Loop")
    looping, start = _flag(loop, "LoopOn"), _number(loop, "LoopStart")
    end = _number(loop, "LoopEnd", math.nextafter(start, math.inf))
    clip = Clip(
        track,
        _text(xml, "Name"),
        looping=looping,
        loop_start=start,
        loop_end=end,
        start_marker=start + _number(loop, "StartRelative") if looping else start,
        end_marker=_number(loop, "OutMarker") if looping else end,
        launch_mode=_integer(xml, "LaunchMode", 0, 3),
        launch_quantization=_integer(xml, "LaunchQuantisation", 0, 14),
        legato=_flag(xml, "Legato"),
        muted=_flag(xml, "Disabled"),
    )
    if track.kind == "midi":
        _read_notes(clip, xml)
    else:
        _read_sample(clip, xml)
    return clip


def _read_notes(clip: Clip, xml: Element) -> None:
    for key in xml.iterfind("Notes/KeyTracks/KeyTrack"):
        pitch = _integer(key, "MidiKey", 0, 127)
        clip.notes += [
            Note(
                pitch,
                _attribute(event, "Time"),
                _attribute(event, "Duration", 0),
                _attribute(event, "Velocity", 0, 127),
                event.get("IsEnabled") == "false",
                _attribute(event, "Probability", 0, 1, default="1"),
                _attribute(event, "VelocityDeviation", -127, 127, default="0"),
                _attribute(event, "OffVelocity", 0, 127, default="64"),
                int(_attribute(event, "NoteId", 0, default="0")),
            )
            for event in key.iterfind("Notes/MidiNoteEvent")
        ]
    ids = {note.note_id for note in clip.notes}
    if 0 in ids or len(ids) < len(clip.notes):  # Live 10 saves none
        for note_id, note in enumerate(clip.notes, 1):
            note.note_id = note_id
    clip.next_note_id = max((note.note_id for note in clip.notes), default=0) + 1


def _read_sample(clip: Clip, xml: Element) -> None:
    clip.warping = _flag(xml, "IsWarped")
    clip.warp_markers = sorted(
        WarpMarker(_attribute(marker, "BeatTime"), _attribute(marker, "SecTime"))
        for marker in xml.iterfind("WarpMarkers/WarpMarker")
    )
    sample = _child(xml, "SampleRef")
    clip.file_path = _text(sample, "FileRef/Path") or _text(sample, "FileRef/Name")
    clip.sample_length = int(_number(sample, "DefaultDuration", 0)) or -1
    clip.sample_rate = _number(sample, "DefaultSampleRate", 0) or clip.sample_rate


def _child(xml: Element, path: str) -> Element:
    child = xml.find(path)
    if child is None:
        raise NotALiveSet(f"{xml.tag} has no {path}")
    return child


def _text(xml: Element, path: str) -> str:
    child = xml.find(path)
    return "" if child is None else child.get("Value", "")


def _flag(xml: Element, path: str) -> bool:
    text = _child(xml, path).get("Value", "")
    if text not in ("true", "false"):
        raise NotALiveSet(f"{path} is {text[:40]!r}, not true or false")
    return text == "true"


def _attribute(
    xml: Element,
    name: str,
    low: float = -_LARGEST_NUMBER,
    high: float = _LARGEST_NUMBER,
    default: str = "",
) -> float:
    text = xml.get(name, default)
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not low <= number <= high:
        found = repr(text[:40]) if text else "missing"
        raise NotALiveSet(f"{xml.tag}'s {name} is {found}, not a number from {low:g} to {high:g}")
    return number


def _number(
    xml: Element, path: str, low: float = -_LARGEST_NUMBER, high: float = _LARGEST_NUMBER
) -> float:
    return _attribute(_child(xml, path), "Value", low, high)


def _integer(xml: Element, path: str, low: int, high: int) -> int:
    number = _number(xml, path, low, high)
    if not number.is_integer():
        raise NotALiveSet(f"{path} is {number}, not a whole number")
    return int(number)
