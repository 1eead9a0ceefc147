"""The Session Record button, which acts on every armed track."""

import math
from functools import partial

from .document import Document


def switch(doc: Document, on: bool) -> None:
    """On, it overdubs. Off, it also ends the slots' recordings, on the launch grid."""
    recorder = doc.session_recorder
    recorder.set_button(on)
    if not on:
        for track, recording in tuple(recorder.recordings.items()):
            if recording.asked - recording.beats > doc.launcher.wait(0):
                doc.launcher.at_next_line(track, partial(recorder.end, track))


def press(doc: Document, record_beats: float = math.inf) -> None:
    """Overdub the MIDI clips that play on armed tracks, and fire the others' selected slots."""
    armed = [track for track in doc.set.tracks if track.records_input]
    if doc.session_recorder.is_active:
        switch(doc, False)
    elif armed and doc.set.selected_scene:
        for track in armed:
            if not (track.playing_clip and track.playing_clip.is_midi_clip):
                doc.launcher.fire(track.slot_in(doc.set.selected_scene), None, record_beats)
        if not doc.set.is_started:
            doc.playback.start()
        switch(doc, True)
