"""Plausible mistakes, each as one replacement in one source file."""

from typing import NamedTuple


class Bug(NamedTuple):
    name: str
    file: str
    old: str
    new: str

    def apply(self, source):
        if (found := source.count(self.old)) != 1:
            raise LookupError(f"{self.name} is stale: {self.file} has its text {found} times.")
        return source.replace(self.old, self.new)


ENGINE, RUNNER = "core/engine/engine.py", "core/engine/runner.py"
WRITING = "remote_script/writing.py"
TAKE_PLAN, TAKE_TABLE = "core/workflows/take/plan.py", "core/workflows/take/machine.py"
TAKE_GUARDS, HOLD_STATE = "core/workflows/take/conditions.py", "core/workflows/hold/state.py"
HOLD_PLAN, HOLD_TABLE = "core/workflows/hold/plan.py", "core/workflows/hold/machine.py"
GUARDS, DESTINATIONS = "core/live/guards.py", "core/live/destinations.py"
PLANS, REVERSAL = "core/engine/plans.py", "core/workflows/reversal/machine.py"

# fmt: off
BUGS = [
    # The protocol.
    Bug("effect_before_intent", RUNNER, "return self.command.is_stop or ", "return True or "),
    Bug("intent_not_synced", RUNNER, "blockers = [*self._index.sync()]", "blockers = []"),
    Bug("failed_sync_counts_as_durable", "journal/writer.py",
        "            return False", "            return True"),
    Bug("backlog_dropped_after_disk_fault", "journal/writer.py",
        "self.fault = describe(error)", "self.fault = describe(error); self._unsynced.clear()"),
    Bug("no_deduplication", PLANS, "del self._plans[token]\n        with ", "with "),
    Bug("deadline_ignored", ENGINE, "envelope, deadline)", "envelope, 1e99)"),
    Bug("plans_never_expire", PLANS, "return clock.now() > self.expires or", "return False and"),
    Bug("plan_hash_not_checked", ENGINE, "envelope.plan_hash != recorded.plan_hash", "False"),
    Bug("bound_state_not_compared", PLANS, ", planned=plan.checked)", ")"),
    Bug("unfinished_command_reads_as_never_run", "core/kernel/projections.py",
        'recorded.outcome = "unknown"', 'recorded.outcome = "not_executed"'),
    Bug("event_journaled_without_its_facts", RUNNER,
        "facts_to_wire(machine.data, event.facts)]", "{}]"),
    Bug("unanswered_confirm_reads_as_unsent", "adapters/client/client.py",
        "raise _Unanswered(failure) if sent else failure", "raise failure"),
    Bug("cleanup_waits_for_the_disk", RUNNER, " or self.decision.cleanup", ""),

    # Takes.
    Bug("take_over_existing_clips", GUARDS, "    if occupants:\n", "    if False:\n"),
    Bug("take_with_another_track_armed", TAKE_PLAN,
        "yield from guards.unarmed(track)\n", "pass\n"),
    Bug("take_during_playback", TAKE_PLAN,
        "guards.idle(bound.transport)", "guards.not_recording(bound.transport)"),
    Bug("take_without_punch_out", TAKE_PLAN, "punch_out=True", "punch_out=False"),
    Bug("take_blocks_nothing", "core/workflows/take/tools.py",
        "Claims([EVERYTHING], [EVERYTHING])", "Claims([], [EVERYTHING])"),
    Bug("stop_after_lost_ownership", TAKE_GUARDS,
        '("topology", "arms", "session", "routing")', '("topology", "session", "routing")'),
    Bug("users_playback_is_stopped", TAKE_GUARDS,
        "seen.transport.stops != take.stops", "False"),
    Bug("blind_second_stop", "core/live/controls.py",
        "transport.moving and not transport.stop_pending", "transport.moving"),
    Bug("stop_on_a_stopped_transport", TAKE_TABLE,
        "    if ask.stop_needed(take, seen):\n"
        "        yield from controls.stop_playback(seen.transport)",
        '    yield Effect("stop_playing", always=True)'),
    Bug("stop_taken_as_seen", TAKE_TABLE, "when=ask.stop_seen)", "when=lambda *_: True)"),
    Bug("any_clip_covers_the_range", TAKE_GUARDS,
        "covers(own_clips(take, seen), take.start, take.end)", "bool(own_clips(take, seen))"),
    Bug("take_overruns_its_end", TAKE_GUARDS,
        "transport.position >= take.end and", "transport.position >= take.end + 4 and"),

    # Holds.
    Bug("release_by_index", WRITING,
        "native = self._pressed[clip] = self._clip(clip)\n",
        "native = self._clip(clip)\n"
        "        track, _, slot = self._find.place(native)\n"
        "        song, index = self._song, list(self._song.tracks).index(track)\n"
        "        class Position:\n"
        "            def set_fire_button_state(self, state):\n"
        "                song.tracks[index].clip_slots[slot].clip.set_fire_button_state(state)\n"
        "        self._pressed[clip] = Position()\n"),
    Bug("no_release_on_unload", ENGINE, "        self._runner.unload()\n", ""),
    Bug("no_release_after_a_press_that_raised", HOLD_TABLE,
        "do=release, cleanup=True, facts=_press_raised",
        "do=lambda *_: (), cleanup=True, facts=_press_raised"),
    Bug("failed_release_counts_as_released", HOLD_TABLE,
        "when=a_call_failed, facts=_release_errors",
        "when=lambda *_: False, facts=_release_errors"),
    Bug("hold_released_early", HOLD_STATE,
        "self.pressed_at + self.duration", "self.pressed_at + self.duration / 2"),
    Bug("hold_outlasts_playback", HOLD_TABLE,
        'not transport.playing or transport.stops != hold.stops', 'False'),
    Bug("hold_on_an_armed_track", HOLD_PLAN, "    yield from guards.unarmed(track)\n", ""),
    Bug("one_hold_too_many", "core/engine/commands.py",
        ">= rules.most_running", "> rules.most_running"),

    # Edits.
    Bug("mirror_ignores_duration", "core/live/notes.py",
        "start + (end - (row[2] + row[3]))", "start + (end - row[2])"),
    Bug("copy_mode_edits_the_source", REVERSAL,
        "_edit(reversal, look.seen.clip.ref, _moves_in_copy(reversal, look.seen))",
        "_edit(reversal, reversal.clip.ref, reversal.moves)"),
    Bug("reversal_not_read_back", REVERSAL, "reversal_verified=moved and ", "reversal_verified="),
    Bug("copy_over_a_full_slot", DESTINATIONS, "if slot.has_clip:", "if False:"),
    Bug("edit_while_recording", DESTINATIONS,
        "    yield from guards.not_recording(transport)\n", ""),
    Bug("return_of_every_track", WRITING,
        "self._find.track(track).back_to_arranger = False", "self._song.back_to_arranger = False"),
    Bug("implicit_arm_overlooked", "remote_script/reading.py", "armed=arm or implicit or ",
        "armed=arm or "),
]
# fmt: on
