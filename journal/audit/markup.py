"""Building HTML so that whatever is not markup already is escaped."""

import re
from html import escape

_INVISIBLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class Html(str):
    """Markup, as opposed to text."""


def tag(name: str, *children: str, **attributes: object) -> Html:
    """An attribute that is None is left out. Write `class_` for `class`."""
    given = {key.rstrip("_"): value for key, value in attributes.items() if value is not None}
    opening = "".join(f' {key}="{_text(str(value))}"' for key, value in given.items())
    inside = "".join(child if isinstance(child, Html) else _text(child) for child in children)
    return Html(f"<{name}{opening}>{inside}</{name}>")


def _text(text: str) -> str:
    return escape(_INVISIBLE.sub(lambda found: ascii(found[0])[1:-1], text))
