"""Arguments for each tool: most can work in the Set as it is now, and some cannot."""

from collections.abc import Callable
from random import Random
from typing import Any

from ...simulator import Clip, LiveSet, Track
from ...simulator.model import GATE, REPEAT
from .truth import clip_id, occupied

Arguments = dict[str, Any]


class Requests:
    """`focus` is the track that the last request was about, for the user to meddle with."""

    def __init__(self, live_set: LiveSet, chance: Random):
        self.set, self.chance = live_set, chance
        self.focus: Track | None = None
        self.clip: Clip | None = None
        self.beat = 0.0

    def sometimes(self, share: float = 0.1) -> bool:
        return self.chance.random() < share

    def track(self, fits: Callable[[Track], object] = lambda track: track.holds_clips) -> str:
        tracks = self.set.tracks
        fitting = [] if self.sometimes() else list(filter(fits, tracks))
        if not tracks or self.sometimes(0.01):
            return self.chance.choice(("master", "track-999"))
        self.focus = self.chance.choice(fitting or tracks)
        return f"track-{tracks.index(self.focus)}"

    def on_clip(self, fits: Callable[[Clip], object] = lambda clip: clip.scene) -> Arguments:
        track = self.track(lambda track: any(map(fits, track.clips())))
        clips = self.focus.clips() if self.focus else []
        if not clips or self.sometimes(0.03):
            return {"trackId": track, "clipId": self.slot(track)}
        fitting = [] if self.sometimes() else list(filter(fits, clips))
        self.clip = self.chance.choice(fitting or clips)
        return {"trackId": track, "clipId": clip_id(self.clip)}

    def slot(self, track: str) -> str:
        slots = self.focus.slots if self.focus else []
        empty = [] if self.sometimes(0.35) else [i for i, clip in enumerate(slots) if not clip]
        return f"{track}:clip-{self.chance.choice(empty or range(len(slots) + 1))}"

    def space(self, length: float) -> float:
        """Often flush against a clip, where a beat too many would overwrite it."""
        track, chance = self.focus, self.chance
        clips = chance.sample(track.arrangement, min(len(track.arrangement), 4)) if track else []
        beats = [*(c.end for c in clips), *(max(c.start - length, 0) for c in clips)]
        beats += [0.0, 6.0, 17.5, float(chance.randint(24, 90)), 300.0]
        free = [beat for beat in beats if track and not occupied(track, beat, beat + length)]
        self.beat = float(chance.choice(beats if self.sometimes(0.15) else free or beats))
        return self.beat

    def passage(self) -> Arguments:
        length = self.chance.choice((0.5, 600) if self.sometimes(0.04) else (1, 1, 2, 2, 4, 16))
        start = self.space(length)
        return {"startBeats": start, "endBeats": start + length}

    def some_tracks(self) -> list[str]:
        count = self.chance.choice((1, 1, 2, 3))
        return sorted({self.track(lambda track: track.back_to_arranger) for _ in range(count)})

    def phrase(self) -> tuple[Arguments, Arguments, list[int]]:
        where = self.on_clip(lambda clip: clip.notes)
        notes = self.clip.notes if self.clip else []
        edges = [self.chance.choice(notes) for _ in "ab" if notes]
        edges = notes if self.sometimes(0.3) else edges
        start = min((note.start for note in edges), default=0.0)
        end = max((n.start + n.duration for n in edges), default=4.0) + self.sometimes(0.3)
        inside = [n.note_id for n in notes if start <= n.start and n.start + n.duration <= end]
        chosen = [note_id for note_id in inside if not self.sometimes(0.15)]
        return where, {"startBeats": start, "endBeats": end}, chosen

    def record_arrangement_take(self) -> Arguments:
        armed = self.sometimes(0.6)
        track = self.track(lambda track: track.arm if armed else track.holds_clips)
        return {"trackId": track, **self.passage()}

    def hold_session_clip(self) -> Arguments:
        where = self.on_clip(lambda clip: clip.scene and clip.launch_mode in (GATE, REPEAT))
        seconds = self.chance.choice((0.1, 9.0) if self.sometimes(0.04) else (0.25, 1.0, 2.0, 8.0))
        return {**where, "durationSeconds": seconds, "allowPlaying": self.sometimes(0.7)}

    def transform_midi_notes(self) -> Arguments:
        where, window, chosen = self.phrase()
        return {**where, "noteIds": chosen, "operation": {"type": "reverseTime", **window}}

    def reverse_midi_phrase(self) -> Arguments:
        where, window, chosen = self.phrase()
        arguments = where | window | ({"noteIds": chosen} if self.sometimes(0.3) else {})
        if self.sometimes(0.25):
            return {**arguments, "mode": "in-place"}
        if self.sometimes(0.9 if self.clip and not self.clip.scene else 0.15):
            return {**arguments, "destinationStartBeats": self.space(8)}
        slot = {"destinationClipId": self.slot(where["trackId"])}
        return arguments | (slot if self.sometimes(0.4) else {})

    def return_tracks_to_arrangement(self) -> Arguments:
        return {"trackIds": self.some_tracks()}

    def audition_arrangement_passage(self) -> Arguments:
        return {"trackIds": self.some_tracks(), **self.passage()}

    def arm_track(self) -> Arguments:
        return {"trackId": self.track(), "armed": self.sometimes(0.5)}

    def set_track_routing(self) -> Arguments:
        choices = [
            {"monitoring": self.chance.choice(("in", "auto", "off"))},
            {"inputTypeId": self.chance.choice(("No Input", "Resampling", "Ext. In", "All Ins"))},
            {"inputChannelId": self.chance.choice(("1", "2", "Ch. 1"))},
        ]
        return {"trackId": self.track(), **self.chance.choice(choices)}

    def create_track(self) -> Arguments:
        return {"type": self.chance.choice(("midi", "audio")), "name": "Retake"}

    def set_clip_timing(self) -> Arguments:
        mode = self.chance.choice(("gate", "repeat", "toggle"))
        return {**self.on_clip(), "launchMode": mode, "launchQuantization": "none"}

    def launch_clip(self) -> Arguments:
        return self.on_clip()

    def stop_clip(self) -> Arguments:
        return self.on_clip(lambda clip: clip.track.playing_clip is clip)

    def duplicate_midi_clip_variations(self) -> Arguments:
        track, source = self.on_clip(lambda clip: clip.scene and clip.notes).values()
        slots = sorted({self.slot(track) for _ in range(self.chance.randint(1, 2))})
        variants = [{"clipId": slot, "name": "Variation"} for slot in slots]
        return {"trackId": track, "sourceClipId": source, "variants": variants}

    def duplicate_arrangement_clip(self) -> Arguments:
        return {**self.on_clip(lambda _: True), "startBeats": self.space(8), "name": "Copy"}

    def transport_play(self) -> Arguments:
        return {"from": self.chance.choice(("start", "continue"))}

    def transport_stop(self) -> Arguments:
        return {}
