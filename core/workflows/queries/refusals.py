"""Why a query is refused, beside the reasons that all of Live's tools share."""

from ... import Code

UNKNOWN_SCENE = Code("unknown_scene", "Choose one of the Set's scenes, or name none.")
