"""The WAV files that audio recordings leave behind."""

import math
import shutil
import struct
import tempfile
import wave
import weakref
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from ..model import SAMPLE_RATE

_CYCLE_FRAMES = 100  # a 441 Hz tone
_FRAME_BYTES = 2


class Recordings:
    """The folder of recordings: the one given, or a temporary one made on first use."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._remove: weakref.finalize | None = None
        self._numbers = count(1)

    def folder(self) -> Path:
        if self._folder is None:
            self._folder = Path(tempfile.mkdtemp(prefix="simulated-live-"))
            self._remove = weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)
        self._folder.mkdir(parents=True, exist_ok=True)
        return self._folder.resolve()

    def new_file(self) -> "AudioFile":
        folder = self.folder()
        while True:
            try:
                return AudioFile(folder / f"Audio {next(self._numbers):04}.wav")
            except FileExistsError:
                continue

    def close(self) -> None:
        if self._remove:
            self._remove()


class AudioFile:
    """A mono 16-bit tone. Its header says that it is empty until it is finalized."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.seconds = 0.0
        self._changes: list[tuple[int, float]] = []  # the frame at which each level begins
        path.touch(exist_ok=False)
        self.finalize()

    @property
    def frames(self) -> int:
        return round(self.seconds * SAMPLE_RATE)

    def capture(self, seconds: float, level: float) -> None:
        if not self._changes or self._changes[-1][1] != level:
            self._changes.append((self.frames, level))
        self.seconds += seconds

    def flush(self) -> None:
        with self.path.open("ab") as file:
            file.writelines(self._chunks())

    def finalize(self) -> None:
        if not self.path.exists():  # the folder was cleared away under us
            return
        with wave.open(str(self.path), "wb") as file:
            file.setparams((1, _FRAME_BYTES, SAMPLE_RATE, 0, "NONE", ""))
            for chunk in self._chunks():
                file.writeframesraw(chunk)

    def _chunks(self) -> Iterator[bytes]:
        ends = [frame for frame, _ in self._changes[1:]] + [self.frames]
        for (start, level), end in zip(self._changes, ends, strict=False):
            angles = (math.tau * frame / _CYCLE_FRAMES for frame in range(_CYCLE_FRAMES))
            cycle = b"".join(struct.pack("<h", round(32767 * level * math.sin(a))) for a in angles)
            second = cycle * (SAMPLE_RATE // _CYCLE_FRAMES)
            for frame in range(start, end, SAMPLE_RATE):
                yield second[: (end - frame) * _FRAME_BYTES]
