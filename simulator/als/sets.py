"""Reading a Set saved by Live 10, 11 or 12. The file is never written to."""

import os
import re
from pathlib import Path
from xml.etree.ElementTree import Element

from ...als.timeline import TIMELINE_TAGS, main_track, timeline_of
from ...als.unpack import NotALiveSet, read_set
from ...als.values import child, display_name, flag, integer, number, text
from .. import model
from ..model import Kind, LiveSet, Locator, Route, Track
from .clips import read_arrangement, read_clip
from .mixers import read_mixer

MAX_TRACKS = 2048
MAX_SCENES = 4096
MAX_GROUP_DEPTH = 32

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
    UserName EffectiveName TrackGroupId Freeze DeviceChain MainSequencer
    MonitoringEnum Recorder IsArmed
    AudioInputRouting MidiInputRouting AudioOutputRouting Target UpperDisplayString
    LowerDisplayString ClipSlotList ClipSlot Value ClipTimeable Sample ArrangerAutomation Events
    MidiClip AudioClip CurrentStart CurrentEnd Loop LoopEnd StartRelative OutMarker LaunchMode
    LaunchQuantisation Legato Disabled Notes KeyTracks KeyTrack MidiKey MidiNoteEvent
    IsWarped WarpMarkers WarpMarker SampleRef FileRef Path DefaultDuration DefaultSampleRate
    ClipEnvelope TimeSignatures RemoteableTimeSignature Numerator Denominator
    TakeLanes TakeLane ClipAutomation LinkedTrackGroupId HighlightedTrackIndex
    Speaker SoloSink Pan Volume Sends TrackSendHolder Send
"""
_WANTED = frozenset([*_KINDS, *TIMELINE_TAGS, *_TAGS.split()])
_CATEGORIES = {
    "None": model.NOTHING,
    "Main": model.MAIN,
    "Master": model.MAIN,
    "Resampling": model.RESAMPLING,
}


def read_als(path: str | os.PathLike[str]) -> LiveSet:
    """Raises `NotALiveSet`, naming the file and the cause."""
    return read_set(path, _WANTED, lambda xml: _read_set(xml, Path(path)))


def _read_set(xml: Element, path: Path) -> LiveSet:
    mixer, transport = child(main_track(xml), "DeviceChain/Mixer"), child(xml, "Transport")
    timeline = timeline_of(xml)
    scenes = xml.findall("Scenes/Scene") or xml.findall("SceneNames/Scene")
    if not 1 <= len(scenes) <= MAX_SCENES:
        raise NotALiveSet(f"it has {len(scenes)} scenes, outside 1 to {MAX_SCENES}")
    playhead = max(number(transport, "CurrentTime"), 0.0)
    live_set = LiveSet(
        tempo=number(mixer, "Tempo/Manual", 20, 999),
        scenes=len(scenes),
        name=path.stem,
        file_path=str(path.resolve()),
        signature_numerator=timeline.meters[0].numerator,
        signature_denominator=timeline.meters[0].denominator,
        meters=list(timeline.meters) if len(timeline.meters) > 1 else [],
        cue_points=[Locator(*each) for each in timeline.locators],
        current_song_time=playhead,
        start_time=playhead,
        loop=flag(transport, "LoopOn"),
        loop_start=number(transport, "LoopStart", 0),
        loop_length=number(transport, "LoopLength", 1 / 1024),
        punch_in=flag(transport, "PunchIn"),
        punch_out=flag(transport, "PunchOut"),
        arrangement_overdub=text(xml, "ArrangementOverdub") == "true",
        clip_trigger_quantization=integer(xml, "GlobalQuantisation", 0, 13),
        midi_recording_quantization=integer(xml, "AutoQuantisation", 0, 8),
    )
    for scene, element in zip(live_set.scene_list, scenes, strict=True):
        scene.name = display_name(element, ".") or display_name(element, "Name")
    _read_tracks(live_set, [each for each in child(xml, "Tracks") if each.tag in _KINDS])
    read_mixer(live_set.master_track, main_track(xml))
    by_index = {str(index): track for index, track in enumerate(live_set.all_tracks())}
    live_set.selected_track = by_index.get(text(xml, "HighlightedTrackIndex"))
    return live_set


def _read_tracks(live_set: LiveSet, elements: list[Element]) -> None:
    if len(elements) > MAX_TRACKS:
        raise NotALiveSet(f"it has {len(elements)} tracks, more than {MAX_TRACKS}")
    by_id: dict[str | None, Track] = {}
    tracks: list[Track] = []
    for xml in elements:
        name, group_id = display_name(xml, "Name/EffectiveName"), text(xml, "TrackGroupId")
        group = by_id.get(group_id) if group_id != "-1" else None
        if group_id != "-1" and (not group or group.kind != "group"):
            raise NotALiveSet(f"track {name[:80]!r} is in a Group that does not precede it")
        if group and len([group, *group.ancestors()]) > MAX_GROUP_DEPTH:
            raise NotALiveSet(f"its Groups nest deeper than {MAX_GROUP_DEPTH}")
        track = by_id[xml.get("Id")] = live_set.add_track(name, _KINDS[xml.tag], group)
        user_name = text(xml, "Name/UserName")
        follows_position = not user_name or user_name.startswith("#-")
        track.is_numbered = follows_position and bool(re.match(r"\d+-", name))
        tracks.append(track)
        if track.holds_clips:
            track.is_frozen = flag(xml, "Freeze")
            if xml.find("LinkedTrackGroupId") is not None:
                track.link_group = int(number(xml, "LinkedTrackGroupId"))
            _read_clips(track, xml)
    for track, xml in zip(tracks, elements, strict=True):  # routes may lead to later tracks
        read_mixer(track, xml)
        source = "MidiInputRouting" if track.kind == "midi" else "AudioInputRouting"
        for side, tag in (("input", source), ("output", "AudioOutputRouting")):
            route, channel = _read_route(track, child(xml, f"DeviceChain/{tag}"), by_id)
            setattr(track, f"{side}_routing_type", route)
            setattr(track, f"{side}_routing_channel", channel)


def _read_route(track: Track, xml: Element, by_id: dict[str | None, Track]) -> tuple[Route, str]:
    label, channel = (
        display_name(xml, "UpperDisplayString"),
        display_name(xml, "LowerDisplayString"),
    )
    target = text(xml, "Target").partition("/")[2].partition("/")[0]
    if target == "External.All":
        return Route("All Ins"), channel or "All Channels"
    if target == "GroupTrack":
        return Route("Group", model.PARENT_GROUP, track.group), channel
    if target.startswith("Track."):
        other = by_id.get(target.removeprefix("Track."))
        return Route.to(other) if other else Route(label, model.TRACK), channel
    category = model.RESAMPLING if label == "Resampling" else _CATEGORIES.get(target)
    return Route("Main" if category == model.MAIN else label, category or model.EXTERNAL), channel


def _read_clips(track: Track, whole: Element) -> None:
    xml = child(whole, "DeviceChain/MainSequencer")
    track.arm = flag(xml, "Recorder/IsArmed")
    track.current_monitoring_state = integer(xml, "MonitoringEnum", 0, 2)
    tag, lane = ("MidiClip", "ClipTimeable") if track.kind == "midi" else ("AudioClip", "Sample")
    for index, slot in enumerate(xml.iterfind("ClipSlotList/ClipSlot")):
        element = slot.find(f"ClipSlot/Value/{tag}")
        if element is None:
            continue
        if index >= len(track.slots):
            raise NotALiveSet(f"track {track.name[:80]!r} has a clip below the last scene")
        clip = track.slots[index] = read_clip(track, element)
        clip.scene = track.set.scene_list[index]
    events = xml.findall(f"{lane}/ArrangerAutomation/Events/{tag}")
    track.arrangement = read_arrangement(track, events)
    for element in whole.iterfind("TakeLanes/TakeLanes/TakeLane"):
        take_lane = track.add_take_lane(display_name(element, "Name"))
        events = element.findall(f"ClipAutomation/Events/{tag}")
        take_lane.arrangement = read_arrangement(track, events)
        for clip in take_lane.arrangement:
            clip.lane = take_lane
