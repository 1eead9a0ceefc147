"""The simple writes' calls on Live."""

from ...live.native import Native

_TRACK_SETTINGS = {"monitoring": "current_monitoring_state"}
_CLIP_SETTINGS = {"launch_legato": "legato"}


def create_track(live: Native, type: str, index: int) -> None:
    create = live.song.create_midi_track if type == "midi" else live.song.create_audio_track
    create(index)


def set_track(live: Native, track: str, setting: str, value: object) -> None:
    setattr(live.track(track), _TRACK_SETTINGS.get(setting, setting), value)


def stop_track(live: Native, track: str, quantized: bool) -> None:
    live.track(track).stop_all_clips(quantized)


def set_clip(live: Native, clip: str, setting: str, value: object) -> None:
    setattr(live.clip(clip), _CLIP_SETTINGS.get(setting, setting), value)


def fire_clip(live: Native, clip: str) -> None:
    live.clip(clip).fire()
