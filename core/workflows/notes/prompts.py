"""How an agent should go about a reversal. It may follow this to the letter."""

import re

from attrs import frozen

from ... import Prompt, Refusal, argument
from ...kernel.refusals import INVALID_ARGUMENTS
from ...live.prompts import Request, briefing

_STEPS = """\
Reverse a phrase in a MIDI clip of the open Live Set.

1. Settle the clip. Leave the window out to reverse its loop. A window is at most 1024 beats, in \
the clip's own beats, not song time. One that reaches past the loop can move notes to where they \
are never played, so read get_clip_timing before you choose one.
2. Plan reverse_midi_phrase; you need not read the notes first. It takes the notes in the window, \
or only some with pitches, selected or noteIds. Each note's whole span is mirrored, so in a window \
from 0 to 4 a one-beat note at 0 moves to 3. For drums, mirror: "onsets" keeps hits on the grid. \
No note is trimmed: one that crosses the window's edge by a hair is slid inside, and for one that \
crosses by more, ask what edges should do. A new overlap at one pitch refuses.
3. Confirm. Read writeRequested, nativeReturned, reversalVerified, each of the preserved flags, \
error and observationError as separate facts. A symmetric phrase needs \
no write.
4. Reversing twice puts the notes back, so never plan it again after a lost reply. A partial \
result may leave a copy, or some notes moved: read the notes before you plan anything more.
5. Tell the user that per-note expression and clip envelopes are neither reversed nor checked. A \
list of notes is not a full backup. Do not claim that it sounds the same, or better.
6. Play it only if asked: launch_clip replaces the track's playing clip and can start the \
transport. To hear both versions in the Session, launch one, let it play through, then launch the \
other. In the Arrangement, call audition_arrangement_passage for one span, then transport_stop, \
then audition the other. Keep both, and ask what they hear."""

_MODES = {
    "copy": """\
The mode is copy: the original stays as it is. Give the copy a name. It goes to an empty Session \
slot, or to empty Arrangement space that the user has chosen, and has note IDs of its own. Lack of \
room is no permission to replace or delete a clip, or to edit in place: ask.""",
    "in-place": """\
The mode is in-place: pass mode: "in-place", which edits the existing clip and keeps no copy. Go \
ahead only if the user has plainly asked for their original to be changed; otherwise ask.""",
}


@frozen
class ReversalRequest(Request):
    mode: str | None = argument("For a reversal: copy (the default) or in-place.", default=None)


def _write(asked: ReversalRequest) -> str:
    mode = "-".join(re.findall(r"[^\s_-]+", (asked.mode or "copy").lower()))
    if mode not in _MODES:
        raise Refusal(INVALID_ARGUMENTS(f"mode must be copy or in-place, not {asked.mode!r}."))
    return briefing(asked, _STEPS, _MODES[mode])


PROMPT = Prompt(
    name="reverse-midi-phrase",
    description="Turn a MIDI phrase back to front, in a copy unless asked otherwise.",
    arguments=ReversalRequest,
    write=_write,
)
