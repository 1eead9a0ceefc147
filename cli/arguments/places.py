"""A place in the song, or a length, as a word on the command line."""

import re
from collections.abc import Sequence

import click

_PLACE_IN_FIGURES = re.compile(r"(bar|beat)?[-0-9. ]+", re.IGNORECASE)
# As in `bar 17 bar 21`, typed without quotes.
_UNIT = re.compile("bar bar|beat beat", re.IGNORECASE)


class _NumberOrText(click.ParamType):
    """A whole number is beats. All else is left for the client to resolve, or to refuse."""

    name = "place"

    def convert(
        self, value: object, param: click.Parameter | None, ctx: click.Context | None
    ) -> float | str:
        if isinstance(value, int | float):
            return value
        return float(word) if (word := str(value)).isdecimal() else word


PLACE = _NumberOrText()


def tracks_and_range(
    words: Sequence[str], section: str | None
) -> tuple[list[str], dict[str, float | str]]:
    """Split `TRACK... START END`, or `TRACK LOCATOR`, into tracks and the keywords of a range."""
    if section:
        return list(words), {"section": section}
    match words:
        case [track, locator] if not _PLACE_IN_FIGURES.fullmatch(locator):
            return [track], {"section": locator}
        case [*tracks, unit, start, same, end] if tracks and _UNIT.fullmatch(f"{unit} {same}"):
            return tracks, {"start": f"{unit} {start}", "end": f"{same} {end}"}
        case [*tracks, start, end] if tracks:
            return tracks, {
                "start": PLACE.convert(start, None, None),
                "end": PLACE.convert(end, None, None),
            }
        case _:
            raise click.UsageError(
                "Give a track, and then START and END or --section. "
                "For bars 17 to 20, that is: Bass 17.1.1 21.1.1"
            )
