"""Undo in Live takes back one of our edits, and nothing that came before or after it."""

import pytest

PHRASE = {"track_id": "Keys", "clip_id": "track-3:clip-0"}
WINDOW = {"start_beats": 2, "end_beats": 6}
VARIANTS = [{"clipId": f"track-3:clip-{slot}", "name": "Copy"} for slot in (1, 2)]


@pytest.mark.parametrize(
    ("tool", "arguments", "steps"),
    [
        ("create_track", {"type": "midi", "name": "New"}, 1),
        ("set_track_routing", {"track_id": "Keys", "input_type_id": "Drums"}, 1),
        ("set_clip_timing", {**PHRASE, "launch_mode": "gate", "launch_legato": True}, 1),
        ("duplicate_arrangement_clip", {**PHRASE, "start_beats": 64}, 1),
        (
            "duplicate_midi_clip_variations",
            {"track_id": "Keys", "source_clip_id": "track-3:clip-0", "variants": VARIANTS},
            1,
        ),
        ("reverse_midi_phrase", {**PHRASE, **WINDOW, "mode": "in-place"}, 1),
        ("reverse_midi_phrase", {**PHRASE, **WINDOW}, 2),
    ],
)
def test_an_edit_shares_its_undo_step_with_no_other_write(live, sim, tool, arguments, steps):
    def move_the_brace(start):
        passage = {"track_ids": ["Drums"], "start_beats": start, "end_beats": start + 4}
        live.plan("audition_arrangement_passage", **passage).confirm()
        live.plan_stop().confirm()

    def steps_of(action):
        earlier = len(sim.calls)
        action()
        return {call.undo_step for call in sim.calls[earlier:]} - {None}

    before = steps_of(lambda: move_the_brace(4))
    own = steps_of(lambda: live.plan(tool, **arguments).confirm())
    after = steps_of(lambda: move_the_brace(8))

    assert before and after and len(own) == steps and not own & (before | after)
