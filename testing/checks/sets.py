"""Sets made from a seed: small, and awkward in the ways that real ones are."""

from random import Random

from ...simulator import LiveSet, Note, Track

_NAMES = ("Bass", "bass", "Keys", "Drums", "Голос", "琴", "", "[b]Pad[/b]", "FX 1")
_MODES = ("trigger", "gate", "gate", "toggle", "repeat")
_GRIDS = ("global", "none", "none", "1/16", "1 bar")


def generated_set(seed: int) -> LiveSet:
    chance = Random(seed)
    live_set = LiveSet(
        name=f"Generated {seed}",
        file_path=chance.choice(("", f"Generated {seed}.als")),
        tempo=chance.choice((90.0, 120.0, 174.0, 240.0)),
        scenes=chance.randint(2, 6),
        signature_numerator=chance.choice((4, 4, 3, 7)),
        count_in_duration=chance.choice((0, 0, 1)),
        loop=chance.random() < 0.4,
        loop_start=chance.choice((0.0, 4.0)),
        loop_length=chance.choice((1.0, 8.0, 32.0)),
        arrangement_overdub=chance.random() < 0.3,
        session_automation_record=chance.random() < 0.3,
    )
    group = None
    for _ in range(chance.randint(2, 7)):
        if chance.random() < 0.2:
            group = live_set.add_track("Group", "group", chance.choice((None, group)))
        track = live_set.add_track(
            chance.choice(_NAMES),
            chance.choice(("midi", "midi", "midi", "audio")),
            chance.choice((None, group)) if live_set.tracks[-1:] != [group] else group,
            armed=chance.random() < 0.2,
            implicit_arm=chance.random() < 0.05,
        )
        track.is_frozen = not (track.arm or track.implicit_arm) and chance.random() < 0.08
        _fill(track, chance)
    return live_set


def _fill(track: Track, chance: Random) -> None:
    def notes() -> list[Note]:
        return _phrase(chance) if track.kind == "midi" else []

    for slot in range(track.set.scenes):
        if chance.random() < 0.5:
            mode, grid = chance.choice(_MODES), chance.choice(_GRIDS)
            track.add_clip(
                slot, f"Clip {slot}", 8.0, notes(), launch_mode=mode, launch_quantization=grid
            )
    for start in range(0, 24, 8):
        if chance.random() < 0.5:
            track.add_arrangement_clip(start, start + chance.choice((4, 8)), "Part", notes())


def _phrase(chance: Random) -> list[Note]:
    unit = chance.choice((0.25, 0.5, 1 / 3))
    places = {(chance.choice((60, 62, 67)), chance.randint(-1, 15)) for _ in range(8)}
    return [
        Note(pitch, at * unit, chance.choice((0.5, 1, 1, 2)) * unit, chance.randint(1, 127))
        for pitch, at in sorted(places)[: chance.randint(0, 12)]
    ]
