"""Faults that the random check has found, as the scripts that it shrank them to."""

from punchin.simulator import Switches
from punchin.testing.checks import Scenario, generated_set
from punchin.testing.checks.script import Step


def test_a_recording_that_keeps_replacing_a_clip_can_be_stopped():
    with Scenario(switches=Switches(edited_clips_keep_identity=False)) as s:
        s.user("set", record_mode=True)
        s.wait(0.1)

        assert s.run("stop", "transport_stop")["outcome"] == "applied"


def test_a_take_that_never_got_to_ask_for_record_leaves_the_users_recording_alone():
    with Scenario(generated_set(2036)) as s:
        s.prepare("take", "record_arrangement_take", trackId="track-3", startBeats=86, endBeats=87)
        s.confirm("take")
        s.wait(0.02)
        s.break_disk("full_disk")
        s.wait(0.04)
        s.user("set", record_mode=True)
        s.wait(0.5)

        assert s.simulator.set.record_mode


def test_an_argument_named_like_a_keyword_prints_as_code_that_runs():
    with Scenario() as s:
        exec(str(Step("run", ("play", "transport_play"), {"from": "continue"})), {"s": s})

        assert s.simulator.calls[0].name == "Song.continue_playing"
