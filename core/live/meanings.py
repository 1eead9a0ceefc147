"""What an argument can stand for in a Set: `argument("The clip's track.", means=TRACK)`.

Clients then take names, `selected` and places as text for it. The tool gets refs and beats.
"""

from ..kernel.meanings import Meaning

_METER = {"meter": "Such as 3/4, if bars are refused."}

# One track, or a list of them.
TRACK = Meaning("track")
# These are on the call's track.
CLIP = Meaning("clip")
SESSION_CLIP = Meaning("session_clip")
SLOT = Meaning("slot")

# A moment of the song. Give words that the tool takes itself with `evolve(PLACE, words=...)`.
PLACE = Meaning("place", extras=_METER)
START = Meaning("start", alias="start", extras=_METER)
END = Meaning("end", alias="end", extras={"section": "A locator: from it to the next.", **_METER})
# A length from the call's place, or else from the playhead; and one that leads up to the place.
LENGTH = Meaning("length", extras=_METER)
LEAD_IN = Meaning("lead_in", extras=_METER)

# Calls of other tools, each `{tool, arguments}`.
CALLS = Meaning("calls", extras=_METER)
