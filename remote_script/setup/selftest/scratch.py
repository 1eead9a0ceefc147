"""Telling a scratch Set from a song."""

from attrs import field, frozen

from ....adapters.client.live import Live
from ....adapters.client.live.reading import Clip
from ....core.live.observations import Track
from ....core.live.results import ClipTiming, NoteRow, RecordingContext
from ..errors import SetupError

MOST_NOTES = 16
PREPARATION = (
    "In Live, choose File > New Live Set and do not save it. In the Session View, double-click an "
    f"empty slot of a MIDI track, and draw 2 to {MOST_NOTES} notes in that clip."
)


@frozen
class Scratch:
    """A Set with nothing to lose, as it was found. `run` changes when another Set opens."""

    run: str
    tracks: tuple[Track, ...]
    clip: Clip
    timing: ClipTiming
    notes: tuple[NoteRow, ...]
    context: RecordingContext = field(eq=False)


def survey(live: Live) -> Scratch:
    """Refuses any Set but an unsaved one whose only material is one short MIDI clip."""
    run, state = live.call("ping")["run"], live.state()

    def refuse(found: str) -> SetupError:
        fix = "Serve one with `punchin sim --scratch`." if state.simulated else PREPARATION
        return SetupError(f"{found} The selftest runs only on a scratch Set.", fix)

    if state.file_path:
        raise refuse("The open Set has been saved, so it may be a song.")
    tracks = live.tracks()
    clips = [clip for track in tracks if not track.is_group for clip in live.clips(track)]
    if len(clips) != 1 or clips[0].slot is None or clips[0].track.type != "midi":
        raise refuse(f"It needs one Session MIDI clip and no other; the Set has {len(clips)}.")
    notes = live.notes(clips[0])
    if not 2 <= len(notes) <= MOST_NOTES:
        raise refuse(f"The number of notes in the clip is {len(notes)}.")
    context = live.transport_state()
    if context.is_playing or context.arrangement.record or context.session.record:
        raise SetupError("Live is playing or recording.", "Stop it, and run the selftest again.")
    return Scratch(run, tracks, clips[0], live.timing(clips[0]), notes, context)
