"""Receipts in a sentence. Each says what was seen, and no more."""

import math
from typing import TYPE_CHECKING

from ...core.text import counted
from .page import beats

if TYPE_CHECKING:
    from ...core.workflows.hold.receipt import HoldReceipt
    from ...core.workflows.notes.receipt import NoteEditReceipt
    from ...core.workflows.return_tracks.receipt import ReturnReceipt
    from ...core.workflows.take.material import TakeInspection, TrackInspection
    from ...core.workflows.take.receipt import TakeReceipt, TrackResult
    from ...core.workflows.writes.receipt import WriteReceipt


def clips_made(take: "TakeReceipt | TrackResult") -> str:
    spans = ", ".join(
        f"{beats(clip.start_beats, clip.end_beats)} ({clip.id})" for clip in take.clips
    )
    if not spans:
        return f"No new clip was seen on {take.track_name!r}."
    return f"{counted(len(take.clips), 'new clip')} on {take.track_name!r}, at beats {spans}."


def captured(found: "TakeInspection | TrackInspection", subject: str = "It") -> str:
    notes = [clip.notes.count for clip in found.clips if clip.notes]
    sentences = [f"{subject} holds {counted(sum(notes), 'note')}."] if notes else []
    for audio in (clip.audio for clip in found.clips):
        if audio and audio.window_seconds and audio.peak:
            peak = f"{20 * math.log10(audio.peak):.1f} dBFS"
            sentences.append(
                f"{subject} holds {audio.window_seconds:.2f} s of audio, peaking at {peak}."
            )
    return " ".join(sentences)


def held(hold: "HoldReceipt") -> str:
    playing = "was seen playing" if hold.playback_observed else "was never seen playing"
    return f"Released after {hold.elapsed_seconds:.2f} s. The clip {playing}."


def returned(receipt: "ReturnReceipt") -> str:
    if count := len(receipt.requested_track_ids):
        return f"{counted(count, 'track')} back in the Arrangement, with the transport untouched."
    return "Nothing needed writing."


def edited_in(receipt: "NoteEditReceipt") -> str:
    where = f"the copy {receipt.copy.name!r} ({receipt.copy.id})" if receipt.copy else "the clip"
    if receipt.write_requested:
        return f"Every note of {where} reads back as planned."
    return f"No note of {where} had to change."


def written(receipt: "WriteReceipt") -> str:
    if receipt.launch_pending:
        return "Live has accepted it, and waits for the launch quantization."
    return "It reads back as planned." if receipt.write_requested else "Nothing needed writing."
