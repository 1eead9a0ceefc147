"""Measuring a recorded file, outside Live and a block at a time."""

import math
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from ....core.live.results import AudioSource
from ....core.workflows.take.material import CapturedAudio, FileState, Window

if TYPE_CHECKING:
    from soundfile import SoundFile

_BLOCK_FRAMES = 1 << 16


def measure(source: AudioSource, windows: Sequence[Window]) -> CapturedAudio:
    """The length of a finalized file, and its peak inside `windows`, which are in seconds."""
    try:
        if obstacle := _obstacle(source):
            return CapturedAudio(path=source.path, state=obstacle)
        return _measured(source, windows)
    except (OSError, RuntimeError):  # soundfile's errors are RuntimeErrors
        return CapturedAudio(path=source.path, state="unreadable")


def _obstacle(source: AudioSource) -> FileState | None:
    path = Path(source.path)
    if source.path and not path.is_absolute():  # such as a Windows path, seen from Linux
        return "on_another_computer"
    if not path.is_file():
        return "missing"
    if not _is_finalized(path):
        return "being_written"
    return None if find_spec("soundfile") else "needs_audio_extra"


def _is_finalized(path: Path) -> bool:
    """A WAV or AIFF header gets the file's size last. libsndfile would guess, and read on."""
    with path.open("rb") as file:
        header = file.read(8)
    if header[:4] not in (b"RIFF", b"FORM"):
        return len(header) == 8
    declared = int.from_bytes(header[4:], "little" if header[:4] == b"RIFF" else "big")
    padding = path.stat().st_size - len(header) - declared
    return padding in (0, 1)


def _measured(source: AudioSource, windows: Sequence[Window]) -> CapturedAudio:
    from soundfile import SoundFile

    with SoundFile(source.path) as file:
        if not file.frames and source.length_samples > 0:
            return CapturedAudio(path=source.path, state="being_written")
        length = file.frames / file.samplerate
        present = [Window(max(w.start, 0.0), min(w.end, length), w.passes) for w in windows]
        present = [window for window in present if window.end > window.start]
        peaks = [peak for window in present for peak in _block_peaks(file, window)]
    if not all(map(math.isfinite, peaks)):
        return CapturedAudio(path=source.path, state="unreadable")
    return CapturedAudio(
        path=source.path,
        state="measured",
        file_seconds=round(length, 6),
        window_seconds=round(_duration(windows), 6),
        missing_seconds=round(_duration(windows) - _duration(present), 6),
        peak=max(peaks, default=0.0),
    )


def _block_peaks(file: "SoundFile", window: Window) -> list[float]:
    first, last = (round(seconds * file.samplerate) for seconds in (window.start, window.end))
    file.seek(first)
    blocks = file.blocks(_BLOCK_FRAMES, frames=last - first, dtype="float32")
    return [float(abs(block).max()) for block in blocks]


def _duration(windows: Sequence[Window]) -> float:
    return sum((window.end - window.start) * window.passes for window in windows)
