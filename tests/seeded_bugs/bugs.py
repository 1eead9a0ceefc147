"""Plausible mistakes, each as one replacement of text that a folder holds exactly once."""

from typing import NamedTuple


class Bug(NamedTuple):
    name: str
    folder: str
    old: str
    new: str

    def patch(self, root):
        """The file that the bug belongs in, and its text with the bug."""
        sources = {path: path.read_text("utf-8") for path in (root / self.folder).rglob("*.py")}
        found = [path for path, source in sources.items() for _ in range(source.count(self.old))]
        if len(found) != 1:
            raise LookupError(f"{self.name} is stale: {len(found)} matches in {self.folder}.")
        return found[0], sources[found[0]].replace(self.old, self.new)


CORE, LIVE, SCRIPT = "core", "core/live", "remote_script"
TAKE, HOLD, NOTES = (f"core/workflows/{name}" for name in ("take", "hold", "notes"))
SESSION_TAKE = "core/workflows/session_take"

# fmt: off
BUGS = [
    # The protocol.
    Bug("effect_before_intent", CORE, "return self.command.is_stop or ", "return True or "),
    Bug("intent_not_synced", CORE, "blockers = [*self._index.sync()]", "blockers = []"),
    Bug("failed_sync_counts_as_durable", "journal",
        "(error)\n            return False", "(error)\n            return True"),
    Bug("backlog_dropped_after_disk_fault", "journal",
        "self.fault = describe_error(error)",
        "self.fault = describe_error(error); self._unsynced.clear()"),
    Bug("no_deduplication", CORE, "del self._plans[token]\n        with ", "with "),
    Bug("deadline_ignored", CORE, "envelope, arguments, deadline)", "envelope, arguments, 1e99)"),
    Bug("plans_never_expire", CORE, "return clock.now() > self.expires or", "return False and"),
    Bug("plan_hash_not_checked", CORE, "envelope.plan_hash != recorded.plan_hash", "False"),
    Bug("bound_state_not_compared", CORE, ", planned=plan.checked)", ")"),
    Bug("unfinished_command_reads_as_never_run", CORE,
        'recorded.outcome = "unknown"', 'recorded.outcome = "not_executed"'),
    Bug("event_journaled_without_its_facts", CORE,
        "facts_to_wire(machine.data, event.facts)]", "{}]"),
    Bug("unanswered_confirm_reads_as_unsent", "adapters/client",
        "raise _Unanswered(failure) if sent else failure", "raise failure"),
    Bug("cleanup_waits_for_the_disk", CORE, " or self.decision.cleanup", ""),

    # Takes.
    Bug("take_over_existing_clips", LIVE, "    if occupants:\n", "    if False:\n"),
    Bug("take_with_another_track_armed", TAKE,
        "yield from guards.unarmed(track)\n", "pass\n"),
    Bug("take_during_playback", TAKE,
        "guards.idle(bound.transport)", "guards.not_recording(bound.transport)"),
    Bug("take_without_punch_out", TAKE, "punch_out=True", "punch_out=False"),
    Bug("take_blocks_nothing", TAKE,
        "Claims([EVERYTHING], [EVERYTHING])", "Claims([], [EVERYTHING])"),
    Bug("stop_after_lost_ownership", TAKE,
        '("topology", "arms", "session", "routing")', '("topology", "session", "routing")'),
    Bug("users_playback_is_stopped", TAKE,
        "seen.transport.stops != take.stops", "False"),
    Bug("blind_second_stop", LIVE,
        "transport.moving and not transport.stop_pending", "transport.moving"),
    Bug("stop_on_a_stopped_transport", TAKE,
        "    may_land = ", '    yield Effect("stop_playing", always=True)\n    may_land = '),
    Bug("stop_taken_as_seen", TAKE, "when=ask.stop_seen)", "when=lambda *_: True)"),
    Bug("any_clip_covers_the_range", TAKE, "= covers(", "= (lambda clips, *_: any(clips))("),
    Bug("take_overruns_its_end", TAKE,
        ">= take.end + overrun", ">= take.end + 8 + overrun"),

    # Run-ups, several tracks and retakes.
    Bug("run_up_is_recorded", TAKE, "loop_start=start,", "loop_start=request.play_from,"),
    Bug("second_track_not_checked", TAKE, "if not no_proof:", "if not (no_proof or index):"),
    Bug("retake_over_an_edit", TAKE, "if not self._holds(of, ref):", "if False:"),
    Bug("retake_misses_an_undone_edit", TAKE, "listen(clip, callbacks)", "listen(clip, {})"),
    Bug("retake_without_a_lane", TAKE, '"kept" if kept else "not_in_a_lane"', '"kept"'),
    Bug("retake_lanes_not_read_afterwards", TAKE, ", *_takes_lost(take, seen)]", "]"),
    Bug("retake_names_the_wrong_lane", TAKE, "enumerate(lanes, 1)", "enumerate(lanes, 2)"),

    # The record request.
    Bug("record_left_on_after_lost_ownership", TAKE,
        "def withdrawal_due(take: Take, look: Look) -> bool:",
        "def withdrawal_due(take: Take, look: Look) -> bool:\n    return False"),
    Bug("record_runs_into_a_clip", TAKE, "clip.start_beats <= near", "False"),
    Bug("record_outlasts_a_session_launch", TAKE, "if session or jumped", "if jumped"),
    Bug("record_outlasts_a_jump_back", TAKE, "if session or jumped", "if session"),
    Bug("record_outlasts_the_punch", TAKE, " or ask.punch_changed(take, seen)", ""),
    Bug("record_off_for_an_added_scene", TAKE, "return called_off or ", "return True or "),
    Bug("record_off_for_another_arm", TAKE,
        "over = not ask.rolling(", 'over = take.reason == "arms_changed" or not ask.rolling('),
    Bug("namesake_passes_for_the_take", TAKE, "each.clip.ref in later.unlike", "False"),
    Bug("record_of_the_user_turned_off", TAKE,
        "return record_starts - take.record_starts <= 1", "return True"),
    Bug("record_left_on_at_unload", TAKE, " or request_stands(take, unload.seen)", ""),
    Bug("applied_despite_overwriting", TAKE, " and not state.data.overwritten", ""),
    Bug("overwriting_not_reported", TAKE, "overwritten=overwritten,", ""),
    Bug("users_clip_listed", TAKE, "if clip.ref in refs)", "if refs or clip.ref in refs)"),

    # Stops and cancels.
    Bug("cancel_leaves_record_on", TAKE, "return called_off or ", "return "),
    Bug("cancel_succeeds_unseen", CORE, "else look.seen.all_ended", "else True"),
    Bug("stop_refused_on_a_full_disk", "core/workflows", "is_stop=lambda _: True,", ""),

    # Session takes.
    Bug("session_take_beside_an_armed_track", SESSION_TAKE,
        "if each.armed is not False)", "if False)"),
    Bug("session_take_leaves_an_overdub_running", SESSION_TAKE,
        '"overdub_possible": seen.overdub_possible', '"overdub_possible": False'),

    # Holds.
    Bug("release_by_index", HOLD, "    pressed.set_fire_button_state(True)\n",
        "    slot = pressed.canonical_parent\n"
        "    track, song = slot.canonical_parent, live.song\n"
        "    index, row = list(song.tracks).index(track), list(track.clip_slots).index(slot)\n"
        "    class Position:\n"
        "        def set_fire_button_state(self, state):\n"
        "            song.tracks[index].clip_slots[row].clip.set_fire_button_state(state)\n"
        "    live.kept[f'pressed/{clip}'] = Position()\n"
        "    pressed.set_fire_button_state(True)\n"),
    Bug("no_release_on_unload", CORE, "        self._runner.unload()\n", ""),
    Bug("no_release_after_a_press_that_raised", HOLD,
        "do=release, cleanup=True, facts=_press_raised",
        "do=lambda *_: (), cleanup=True, facts=_press_raised"),
    Bug("failed_release_counts_as_released", HOLD,
        "when=release_failed, facts=_release_errors",
        "when=lambda *_: False, facts=_release_errors"),
    Bug("hold_released_early", HOLD,
        "self.lead + longest", "self.lead + longest / 2"),
    Bug("missed_line_is_played_late", LIVE,
        "at_worst - ahead > SIXTEENTH + SPAN_TOLERANCE", "False"),
    Bug("beats_count_from_the_press", HOLD, "transport.played + ahead,", "transport.played,"),
    Bug("hold_outlasts_playback", HOLD,
        'not transport.playing or transport.stops != hold.stops', 'False'),
    Bug("hold_on_an_armed_track", HOLD, "    yield from guards.unarmed(track)\n", ""),
    Bug("one_hold_too_many", CORE, ">= rules.most_running", "> rules.most_running"),

    # Edits.
    Bug("mirror_ignores_duration", NOTES, "else end - (at + duration)", "else end - at"),
    Bug("copy_mode_edits_the_source", NOTES,
        "_edit(data, look.seen.clip.ref, _edit_in_copy(data, look.seen))",
        "_edit(data, data.clip.ref, data.edit)"),
    Bug("reversal_not_read_back", NOTES, "verified=landed and ", "verified="),
    Bug("new_overlap_allowed", NOTES, "if not any_overlap(after.values()):", "if True:"),
    Bug("crossing_note_not_slid_inside", NOTES,
        "start + gap if gap > 0 else start", "start + gap"),
    Bug("copy_goes_to_another_beat", NOTES,
        '"startBeats": place.beat,', '"startBeats": place.beat + 4,'),
    Bug("copy_over_a_full_slot", LIVE, "if slot.has_clip:", "if False:"),
    Bug("edit_while_recording", LIVE,
        "    yield from guards.not_recording(transport)\n", ""),
    Bug("return_of_every_track", "core/workflows/return_tracks",
        "live.track(track).back_to_arranger", "live.song.back_to_arranger"),
    Bug("implicit_arm_overlooked", SCRIPT, "armed=arm or implicit or ",
        "armed=arm or "),

    # Reverts.
    Bug("revert_writes_over_the_users_change", LIVE,
        "if not properties.same(now, change.intended):",
        "if past.of_this_run and change.before is not None and not past.set_since[change.fact]:\n"
        "            ours[change.fact] = change\n"
        "        elif not properties.same(now, change.intended):"),
    Bug("revert_arms_after_a_restart", LIVE, "elif not past.of_this_run:", "elif False:"),

    # Jobs.
    Bug("job_goes_on_after_a_failed_step", CORE,
        "if data.steps[index].tidies or not cut_short]", "]"),
    Bug("job_restores_after_an_emergency_stop", CORE,
        "data.abandoned or cancel.emergency", "False"),
    Bug("jobs_cancel_misses_its_step", CORE,
        "if result.command_id and not result.ended:", "if False:"),
]
# fmt: on
