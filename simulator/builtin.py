"""A small Set with something for every workflow."""

from pathlib import Path

from .model import LiveSet, Note

# Bars come from a Set's saved file, so this one has one.
BUILTIN_FILE = str(Path(__file__).with_name("Built-in Set.als"))

_BEAT = [(36, 0, 0.25), (38, 1, 0.25), (36, 2, 0.25), (38, 3, 0.25)]
_ROLL = [(38, step / 4, 0.125) for step in range(4)]
_ROOT = [(36, 0, 1.5), (36, 2, 1), (43, 3, 1)]
_PHRASE = [
    Note(60, 0, 1),
    Note(62, 1, 0.5, 90),
    Note(63, 1.5, 0.5, 84),
    Note(65, 2, 0.5, 110),
    Note(67, 3, 1, 96, release_velocity=40),
    Note(70, 4, 0.5, 104),
    Note(68, 4.5, 0.25, 72, probability=0.75),
    Note(72, 5, 0.75, 88, velocity_deviation=10),
    Note(63, 6, 1, 80),
    Note(60, 7, 1, 76),
]


def builtin_set() -> LiveSet:
    live_set = LiveSet(name="Built-in Set", file_path=BUILTIN_FILE)

    drums = live_set.add_track("Drums")
    drums.add_clip(0, "Beat", notes=_BEAT)
    drums.add_clip(1, "Roll", 1.0, _ROLL, launch_mode="repeat")
    drums.add_arrangement_clip(0, 16, "Beat", _BEAT, looping=True, loop_end=4.0, end_marker=4.0)

    bass = live_set.add_track("Bass", armed=True)
    bass.add_clip(0, "Root", notes=_ROOT)
    bass.add_arrangement_clip(0, 16, "Root", _ROOT, looping=True, loop_end=4.0, end_marker=4.0)

    synths = live_set.add_track("Synths", "group")
    keys = live_set.add_track("Keys", group=synths)
    keys.add_clip(0, "Phrase", 8.0, _PHRASE)
    keys.add_arrangement_clip(0, 8, "Verse", _PHRASE)
    pad = live_set.add_track("Pad", group=synths)
    chord = [(pitch, 0, 4) for pitch in (48, 55, 63)]
    pad.add_clip(0, "Swell", notes=chord, launch_mode="gate", launch_quantization="none")

    live_set.add_track("Vocal", "audio").add_clip(0, "Hook", 8.0)
    live_set.add_track("A-Reverb", "return")

    # Live lists locators as they were made, so these are not in time order.
    for name, beat in (("Intro", 0), ("Chorus", 32), ("Verse", 16), ("Outro", 48)):
        live_set.add_locator(beat, name)
    return live_set
