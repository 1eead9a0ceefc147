"""Building HTML so that whatever is not markup already is escaped."""

from html import escape

from ...core.text import printable


class Html(str):
    """Markup, as opposed to text."""


def tag(name: str, *children: str, **attributes: object) -> Html:
    """An attribute that is None is left out. Write `class_` for `class`."""
    given = {key.rstrip("_"): value for key, value in attributes.items() if value is not None}
    opening = "".join(f' {key}="{_text(str(value))}"' for key, value in given.items())
    inside = "".join(child if isinstance(child, Html) else _text(child) for child in children)
    return Html(f"<{name}{opening}>{inside}</{name}>")


def _text(text: str) -> str:
    return escape(printable(text))
