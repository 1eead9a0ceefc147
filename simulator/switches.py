"""What is disputed or unknown about Live. A safe script is safe under every setting."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from random import Random
from typing import Any, Literal, TypeVar

T = TypeVar("T")


def _switch(default: T, *others: T) -> T:
    return field(default=default, metadata={"others": others})


@dataclass(frozen=True, kw_only=True)
class Switches:
    live_version: tuple[int, int, int] = _switch((12, 3, 6), (12, 1, 0))
    """Members newer than this version are missing."""
    timer_period_ms: int = _switch(10, 34)
    """The shortest Timer period: 10 on macOS, 34 on Windows."""
    deferred_ticks: int = _switch(1, 3)
    """How many ticks later a deferred write first reads back."""
    deferred_in_call_order: bool = _switch(True, False)
    """Otherwise one tick's writes to different controls land in reverse."""
    dialogs_block_scripts: bool = _switch(False, True)
    """Whether ticks stop while a dialog is open."""
    song_usable_in_disconnect: bool = _switch(True, False)
    """Whether the old Song still works in `disconnect` when another Set opens."""
    all_script_methods_required: bool = _switch(False, True)
    """Whether loading calls the MIDI and surface methods even on a script that lacks them."""
    language: Literal["en", "de"] = _switch("en", "de")
    """Live's language, which changes routing names such as No Input, but not their `category`."""
    pointers_reused: bool = _switch(False, True)
    """Whether a new object can get a deleted one's `_live_ptr`."""

    record_starts_playback: bool = _switch(True, False)
    """Otherwise record waits for Play."""
    record_starts_at_playhead: bool = _switch(False, True)
    """Whether playback that record starts begins at the playhead, or at `start_time`."""
    song_time_lag_seconds: float = _switch(0.0, 0.05)
    """How long after a start `current_song_time` still reads as it did before."""
    song_time_age_seconds: float = _switch(0.0, 0.012)
    """How old a reading of `current_song_time` is during playback."""
    playing_notice_repeats: bool = _switch(False, True)
    """Whether the `is_playing` listener fires again, with no change, 0.1 s after a start."""
    start_restarts_playback: bool = _switch(True, False)
    """Whether `start_playing` during playback or count-in starts over, or does nothing."""
    link_start_waits: bool = _switch(False, True)
    """Whether, with Link on, a peer makes a start wait for the next launch-quantization line."""
    link_wait_reads_playing: bool = _switch(False, True)
    """`is_playing` during that wait."""
    loop_overrides_start_marker: bool = _switch(False, True)
    """Whether playback starts at the loop's start while the loop is on."""
    song_time_moves_start_marker: bool = _switch(False, True)
    """Whether writing `current_song_time` while stopped moves `start_time` too."""
    song_time_grid: float = _switch(0.25, 4.0)
    """The grid, in beats, to which such a write snaps."""
    song_length_padding: float = _switch(32.0, 16.0)
    """Beats from the last material, or the loop's end, to `song_length`."""
    song_length_floor: float = _switch(0.0, 232.0)
    """The least `song_length`."""
    playhead_holds_song_length: bool = _switch(False, True)
    """Whether the playhead counts as material."""
    locators_hold_song_length: bool = _switch(False, True)
    """Whether locators count as material. Either way `song_length` reaches the last one."""

    count_in_reads_playing: bool = _switch(True, False)
    """`is_playing` during count-in."""
    count_in_reads_recording: bool = _switch(True, False)
    """`record_mode` during count-in."""
    count_in_moves_song_time: bool = _switch(False, True)
    """Whether song time runs up to the start during count-in, or waits there."""
    count_in_with_punch_in: bool = _switch(True, False)
    """Whether count-in runs while punch-in is on."""
    count_in_with_pre_roll: bool = _switch(True, False)
    """Whether it runs when playback also starts before the punch-in point."""
    count_in_with_link: bool = _switch(False, True)
    """Whether count-in runs while Link is on."""
    punch_out_clears_record: bool = _switch(False, True)
    """Whether `record_mode` turns off at the punch-out point."""
    stop_clears_record: bool = _switch(True, False)
    """Whether `record_mode` turns off when the transport stops."""
    recorded_clip: Literal["grows", "replaced", "at_end", "late"] = _switch(
        "grows", "replaced", "at_end", "late"
    )
    """It grows in place; grows and ends as a new object; appears at the end; or 50 ms after."""
    recording_lag_seconds: float = _switch(0.0, 0.025, 0.2)
    """How far recorded material trails the playhead. A stop loses what has not arrived."""
    growing_clip_listed_after_seconds: float = _switch(0.0, 0.3)
    """How long a clip has been recording before `arrangement_clips` lists it."""
    growing_clip_end: Literal["recorded", "far"] = _switch("recorded", "far")
    """A growing clip's `end_time` is the recorded position, or beat 63,072,000."""
    growing_clip_reads_recording: bool = _switch(False, True)
    """`is_recording` of an Arrangement clip while it grows."""
    pre_roll_frames: int = _switch(8704, 0)
    """Audio in a recorded file before its clip begins."""
    file_ready_seconds: float = _switch(0.2, 0.0, 1.0)
    """How long after a recording its WAV header still says that it is empty."""
    lane_clips_listed_after_seconds: float = _switch(0.0, 0.3)
    """How long after a pass its clip appears in a take lane."""
    reused_lane: Literal["first", "last"] = _switch("first", "last")
    """Which of the take lanes that have room gets a pass."""
    first_take_adds_two_lanes: bool = _switch(False, True)
    """Whether a track's first pass leaves an empty lane as well."""
    duplicate_from_lane: Literal["nothing", "main_lane"] = _switch("nothing", "main_lane")
    """Duplicating a lane's clip does nothing, or copies what the main lane holds there."""
    api_arm_spreads_to_links: bool = _switch(True, False)
    """Whether a script's arming reaches linked tracks, as the user's does."""

    slot_recording_lights_session_record: bool = _switch(True, False)
    """Whether `session_record` reads True while a fired slot records."""
    slot_recording_overdubs_others: bool = _switch(False, True)
    """Whether MIDI clips that play on other armed tracks are overdubbed meanwhile."""
    slot_recording_counts_in: bool = _switch(True, False)
    """Whether count-in runs when a slot's recording starts playback."""
    slot_recording_moves_detail_clip: bool = _switch(False, True)
    """Whether the new clip becomes `detail_clip`."""
    fixed_length_ends_in_overdub: bool = _switch(False, True)
    """Whether Session Record stays on after a MIDI `record_length`, and overdubs the new clip."""
    early_end_length: Literal["recorded", "whole_bars", "asked"] = _switch(
        "recorded", "whole_bars", "asked"
    )
    """A slot's recording that ends early keeps its length, rounds up, or is `record_length`."""

    fire_quantization_beats_clip: bool = _switch(True, False)
    """Whether the `launch_quantization` argument of `fire` wins over the clip's own setting."""
    launch_lead_seconds: float = _switch(0.0, 0.1)
    """A launch that lands closer than this to its grid line waits for the next."""
    unquantized_fires_together: bool = _switch(True, False)
    """Otherwise one tick's unquantized launches start 5 ms apart during playback."""
    launch_grid_origin: Literal["song_start", "meter_change"] = _switch(
        "song_start", "meter_change"
    )
    """The launch grid counts from song time 0, or from the meter change in force."""
    loop_wrap_launches: bool = _switch(False, True)
    """Whether a launch whose line lies past the loop's end starts at the wrap, or waits it out."""
    early_gate_release: Literal["cancels", "plays_once", "plays_on"] = _switch(
        "cancels", "plays_once", "plays_on"
    )
    """A Gate clip released before its launch: never plays, plays one grid step, or sticks."""
    gate_stop_quantized: bool = _switch(True, False)
    """Whether a released Gate clip plays on to the next grid line."""
    repeat_stops_on_release: bool = _switch(False, True)
    """Otherwise a released Repeat clip plays on."""
    repeat_reads_fired: bool = _switch(False, True)
    """Whether a held Repeat clip shows in `fired_slot_index` between repeats."""
    release_on_deleted_clip_raises: bool = _switch(True, False)
    """Otherwise the call returns and does nothing."""
    press_outlives_disconnect: bool = _switch(True, False)
    """Whether launch buttons stay down when the scripts unload."""
    triggered_includes_playing: bool = _switch(False, True)
    """Whether `Clip.is_triggered` is also true of a playing clip."""
    clips_read_playing_while_stopped: bool = _switch(False, True)
    """`is_playing` of a launched clip once the transport has stopped."""
    slot_index_after_stop: int = _switch(-2, -1)
    """`playing_slot_index` once a track's clip has stopped."""
    slot_index_after_return: int | None = _switch(-1, -2, None)
    """`playing_slot_index` after a return to the Arrangement. None keeps the stale index."""
    return_cancels_launch: bool = _switch(True, False)
    """Whether a return drops the track's pending launch."""

    groups_mirror_slot_indices: bool = _switch(True, False)
    """Whether a Group shows its tracks' playing and fired slots."""
    group_arm_raises: bool = _switch(True, False)
    """Otherwise a Group's `arm` reads False."""
    group_input_raises: bool = _switch(False, True)
    """Whether reading a Group's monitoring or input routing raises."""
    listening_raises_like_reading: bool = _switch(False, True)
    """Whether adding a listener raises where the track lacks the property."""
    new_midi_tracks_armed: bool = _switch(True, False)
    """Whether `create_midi_track` returns an armed track."""
    routing_settle_seconds: float = _switch(0.1, 0.25)
    """How long after an input type changes reading its channels crashes Live."""
    new_track_routing_seconds: float = _switch(0.0, 6.0)
    """How long a new track's lists of routing types and channels hold one empty name."""
    frozen_edits_raise: bool = _switch(True, False)
    """Whether note edits and copies on a frozen track raise."""

    disabled_parameter_raises: bool = _switch(True, False)
    """Otherwise a write to a parameter that is not enabled does nothing."""
    open_gesture_holds_override: bool = _switch(True, False)
    """Whether re-enabling automation does nothing until the parameter's gesture ends."""
    copied_envelopes_replace_automation: bool = _switch(True, False)
    """Whether a Session clip with envelopes, copied to the Arrangement, erases automation there."""

    same_pitch_overlaps: Literal["resolved", "held_until_edit", "held"] = _switch(
        "resolved", "held_until_edit", "held"
    )
    """Whether a clip can hold overlapping notes of one pitch."""
    note_time_step: float = _switch(0.0, 2.0**-23)
    """Written note times are rounded to this many beats; 0 keeps them exact."""
    copies_keep_note_ids: bool = _switch(False, True)
    """Otherwise a copied or restored clip's notes get other IDs, in another order."""
    overwrite_splits_clips: bool = _switch(True, False)
    """Otherwise an Arrangement clip hit in the middle loses its tail."""
    edited_clips_keep_identity: bool = _switch(True, False)
    """Whether a moved or trimmed clip is still the same object."""

    @classmethod
    def variants(cls) -> Iterator[tuple[str, Switches]]:
        """Every setting that differs from the defaults in one switch, with a label."""
        for switch in fields(cls):
            for value in switch.metadata["others"]:
                yield f"{switch.name}={value}", cls(**{switch.name: value})

    @classmethod
    def random(cls, rng: Random) -> Switches:
        chosen: dict[str, Any] = {
            switch.name: rng.choice((switch.default, *switch.metadata["others"]))
            for switch in fields(cls)
        }
        return cls(**chosen)
