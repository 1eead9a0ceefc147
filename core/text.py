"""Small pieces of text that plans, pages and the terminal share."""

import re

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_QUOTED = r"(?<!\w)'(?:\\.|[^'\\])*'" + r'|"(?:\\.|[^"\\])*"'
_PITCHES = ("C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B")


def printable(text: object) -> str:
    """Control characters are spelled out, so that a name can neither hide nor act."""
    return _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], str(text))


def shortened(text: str, most: int) -> str:
    """Cut in the middle, so that a closing quote or the end of a sentence stays."""
    return text if len(text) <= most else f"{text[: most // 2]}[...]{text[-(most // 2) :]}"


def with_names_shortened(text: str, most: int) -> str:
    return re.sub(_QUOTED, lambda name: shortened(name[0], most), text)


def in_words(name: str) -> str:
    """A stored name, such as `punchIn` or `track.launch_pending`, as separate words."""
    return re.sub("[._]|(?<=[a-z])(?=[A-Z])", " ", name).lower()


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def pitch_name(pitch: int) -> str:
    """As Live names it: 60 is C3."""
    return f"{_PITCHES[pitch % 12]}{pitch // 12 - 2}"


def pitch_number(text: str) -> int:
    """From a MIDI number, or from a name such as C3, f#1 or Bb-1."""
    if named := re.fullmatch(r"([A-Ga-g])([#♯]?)([b♭]?)(-?[0-9])", text.strip()):
        letter, sharp, flat, octave = named.groups()
        return _PITCHES.index(letter.upper()) + len(sharp) - len(flat) + 12 * (int(octave) + 2)
    if re.fullmatch("[0-9]{1,3}", text.strip()):
        return int(text)
    raise ValueError(f"{text!r} is neither a number such as 60 nor a name such as C3 or F#1.")
