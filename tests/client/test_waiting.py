"""Waiting on Live's clock, and for what Live quantizes."""

import pytest

import punchin


def test_sleeping_lasts_its_time_whatever_happens_meanwhile(live, sim):
    live.plan_play().confirm()
    live.plan_hold(live.clip("Pad", "Swell"), seconds=0.5).confirm()
    before = sim.now

    live.sleep(2)

    assert 2 <= sim.now - before < 2.1


def test_a_return_can_wait_for_a_queued_launch_or_stop(live):
    clip = live.clip("Keys", "Phrase")
    live.plan_play().confirm()
    live.sleep(0.5)

    for step, plays in ((live.plan_launch, True), (live.plan_stop_clip, False)):
        assert step(clip).confirm().launch_pending
        with pytest.raises(punchin.Refused, match=r"live\.wait_for_launches\(\)"):
            live.plan_return("Keys")
        live.wait_for_launches("Drums", timeout=0)
        with pytest.raises(punchin.StillRunning, match="'Keys' still waits"):
            live.wait_for_launches(timeout=0.1)
        live.wait_for_launches("Keys")
        assert live.slots("Keys")[0].is_playing is plays

    assert live.plan_return("Keys").confirm().returned
