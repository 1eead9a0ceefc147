"""A place in the song, or a length, as a word on the command line."""

import click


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
