"""Waiting on Live's clock, and for what Live quantizes."""

import threading

import pytest

import punchin
from punchin.testing import LossyTransport, serve_simulator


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


def test_no_wait_outlasts_its_time_while_live_is_silent(home):
    with serve_simulator(home) as sim, punchin.connect(timeout=3600) as live:
        take, menu_closed = live.plan_take("Bass", 64, 128).confirm(), threading.Event()
        menu_open = threading.Event()
        menu = threading.Thread(
            target=sim.submit, args=(lambda: menu_open.set() or menu_closed.wait(60),)
        )
        menu.start()
        menu_open.wait()

        live.sleep(0.01)
        for wait in (take.wait, live.wait_for_launches):
            with pytest.raises(punchin.StillRunning):
                wait(timeout=0.01)

        assert menu.is_alive()
        menu_closed.set()
        assert take.cancel().cancel_requested


def test_a_stream_closes_what_a_crash_cut_short(live):
    events = live.events(idle=1)
    take = live.plan_take("Bass", 64, 128).confirm()
    live.sleep(1)
    live.simulation.kill_script()
    live.simulation.start_script()
    live.plan_stop().confirm()

    finals = [(each.tool, each.outcome) for each in events if each.final]

    assert finals == [("record_arrangement_take", "unknown"), ("transport_stop", "applied")]
    assert live.receipt(take.id).outcome == "unknown"


def test_a_lost_emergency_stop_gives_up_on_time_and_says_to_send_it_again(live, sim):
    live.state()
    live.timeout, before = 3, sim.now
    live.transport = LossyTransport(live.transport, sim.advance)
    live.transport.fail(*["drop_request"] * 5)

    with pytest.raises(punchin.OutcomeUnknown, match=r"Send the emergency stop again"):
        live.cancel_all()

    assert sim.now - before == pytest.approx(3, abs=0.1)
