"""Nothing keeps a stop or a cancel from getting through, and none claims an end it did not see."""

import pytest
from probes import after, partly, simulated, written
from protocol.talk import ask, confirm_request, plan_hold, post, reply_to

import punchin
from punchin.core.workflows.hold import tools as hold_tools
from punchin.testing.faults import DISK_FAULTS, FaultyStore


@pytest.fixture
def disk():
    return FaultyStore()


@pytest.fixture
def live(disk):
    with punchin.simulate(seed=1, journal=disk) as client:
        client.simulator.user.set(start_time=6.0)
        yield client
        assert client.simulator.escaped == []


@pytest.fixture
def recording(sim):
    sim.user.set(record_mode=True)
    sim.advance(0.1)
    assert sim.set.is_playing


def at_rest(sim):
    return not (sim.set.is_playing or sim.set.record_mode or sim.set.session_record)


@pytest.mark.parametrize("fault", DISK_FAULTS)
def test_a_stop_works_on_a_broken_disk_and_is_recorded_later(live, sim, disk, recording, fault):
    early = live.plan_stop()
    disk.fail(fault)

    assert early.confirm().verified and at_rest(sim)
    sim.user.play()
    assert live.plan_stop().confirm().verified and at_rest(sim)

    disk.heal()
    sim.reload_scripts()
    assert live.receipt(early.command_id).outcome == "applied"


@pytest.mark.parametrize("crowd", ["transport_play", "transport_stop"])
def test_256_open_plans_do_not_crowd_out_a_stop(live, sim, crowd):
    for _ in range(256):
        live.plan(crowd)
    sim.user.play()

    assert live.plan_stop().confirm().verified and at_rest(sim)


@pytest.mark.parametrize(("planned", "confirmed"), [(None, None), (1, 1), (1, 2), (1, None)])
@pytest.mark.parametrize("tool", ["transport_stop", "finish_session_clip_hold"])
def test_no_version_refuses_a_stop_or_a_cancel(live, sim, tool, planned, confirmed):
    sim.user.play()
    hold = plan_hold(live, seconds=8).confirm()
    own = {} if tool == "transport_stop" else {"holdId": hold.id, "cancel": True}

    plan = live.call(tool, own | {"expectedStateVersion": planned})["confirmation"]
    confirm = {"dryRun": False, "confirmationToken": plan["token"], "planHash": plan["planHash"]}
    reply = live.call(tool, own | confirm | {"expectedStateVersion": confirmed})

    assert reply["outcome"] == "applied" and hold.refresh().status != "active"


def test_a_stop_that_waited_behind_a_menu_still_stops(live, sim, recording):
    request = confirm_request(live.simulation, live.plan_stop())
    sim.stall(10)

    assert ask(live.simulation, request)["result"]["outcome"] == "applied" and at_rest(sim)


@pytest.mark.parametrize("name", ["file_path", "loop", "song_length", "current_song_time"])
def test_a_stop_needs_no_other_property(live, sim, recording, name):
    sim.fail(f"Song.{name}", times=None, on="read")

    assert live.plan_stop().confirm().verified and at_rest(sim)


@pytest.mark.parametrize("name", ["is_playing", "record_mode", "is_counting_in", "session_record"])
def test_a_stop_that_cannot_see_its_end_is_sent_and_partial(live, sim, recording, name):
    sim.fail(f"Song.{name}", times=None, on="read")

    assert not partly(live.plan_stop()).verified
    assert at_rest(sim) and written(sim).count("Song.stop_playing") == 1


STARTS = {
    "play": lambda live: live.plan_play(),
    "launch": lambda live: live.plan_launch(live.clip("Keys", 0)),
    "take": lambda live: live.plan_take("Bass", start=200, end=204),
    "audition": lambda live: live.plan(
        "audition_arrangement_passage", track_ids=["Keys"], start_beats=200, end_beats=204
    ),
}


@pytest.mark.parametrize("disk_breaks", [False, True])
@pytest.mark.parametrize("start", STARTS)
def test_a_stop_at_any_tick_of_another_clients_start_leaves_live_at_rest(start, disk_breaks):
    for ticks in (0, 1, 2, 4, *range(6, 48, 5)):
        disk = FaultyStore()
        switches = punchin.simulator.Switches(deferred_ticks=3)
        with punchin.simulate(seed=1, journal=disk, switches=switches) as live:
            sim, stop = live.simulator, live.plan_stop()
            post(live.simulation, confirm_request(live.simulation, STARTS[start](live)))
            for _ in range(ticks + 1):
                sim.step()
            if disk_breaks:
                disk.fail("full_disk")

            assert stop.confirm().verified and at_rest(sim), ticks
            made = len(sim.calls)
            sim.advance(1)

            assert at_rest(sim) and written(sim).count("Song.stop_playing") <= 1, ticks
            assert "Song.start_playing" not in written(sim)[made:]


@pytest.fixture(params=[False, True], ids=["reads stopped", "reads playing"])
def linked(request):
    """A Live whose starts wait up to eight seconds for a Link peer."""
    with simulated(link_start_waits=True, link_wait_reads_playing=request.param) as live:
        live.simulator.user.set(is_ableton_link_enabled=True, clip_trigger_quantization=2)
        yield live


@pytest.mark.parametrize("start", ["play", "launch", "audition"])
def test_a_start_that_waits_for_link_is_applied(linked, start):
    plan, sim = STARTS[start](linked), linked.simulator

    assert linked.call(plan.tool, plan.confirmation)["outcome"] == "applied"
    assert sim.set.is_playing and (sim.switches.link_wait_reads_playing or sim.now > 7)


@pytest.mark.parametrize("start", ["play", "launch", "audition"])
def test_a_stop_outlasts_a_start_that_waits_for_link(linked, start):
    sim = linked.simulator
    post(linked.simulation, confirm_request(linked.simulation, STARTS[start](linked)))
    sim.advance(1)

    assert linked.plan_stop().confirm().verified
    sim.advance(9)
    assert at_rest(sim)


def test_a_stop_calls_off_an_audition_before_it_sounds(live, sim):
    stop, sent = confirm_request(live.simulation, live.plan_stop()), []
    after(sim, "Song.loop_start", lambda: sent.append(post(live.simulation, stop)))

    assert "a stop" in partly(STARTS["audition"](live))["error"]
    assert reply_to(live.simulation, sent[0])["result"]["outcome"] == "applied"
    assert "Song.start_playing" not in written(sim)


def test_a_stop_after_a_start_that_never_lands_spares_the_playhead():
    with simulated() as live:
        sim = live.simulator
        sim.fail("Song.start_playing", when="ignored")
        post(live.simulation, confirm_request(live.simulation, live.plan_play()))
        sim.step()

        assert live.plan_stop().confirm().verified
        assert "Song.stop_playing" not in written(sim)


@pytest.mark.parametrize("arguments", [{"reason": "now"}, {"dryRun": "no"}, {"planHash": 1}])
def test_the_emergency_stop_ignores_arguments_that_it_does_not_know(live, sim, arguments):
    sim.user.play()
    hold = plan_hold(live, seconds=8).confirm()

    assert live.call("cancel_all_workflows", arguments)["outcome"] == "applied"
    assert hold.refresh().status == "cancelled"


@pytest.mark.parametrize("protocol", [0, 2])
def test_the_emergency_stop_is_understood_in_any_protocol(live, sim, protocol):
    sim.user.play()
    hold = plan_hold(live, seconds=8).confirm()
    request = {"protocol": protocol, "tool": "cancel_all_workflows", "priority": "high"}

    assert ask(live.simulation, request)["result"]["outcome"] == "applied"
    assert hold.refresh().status == "cancelled"


@pytest.mark.parametrize("all_at_once", [False, True])
def test_a_fault_in_a_handles_own_code_neither_stops_a_cancel_nor_passes_for_its_end(
    live, sim, monkeypatch, all_at_once
):
    sim.user.play()
    hold = plan_hold(live, seconds=8).confirm()
    sim.advance(2.5)
    monkeypatch.setattr(hold_tools, "HoldReceipt", None)

    with pytest.raises(punchin.Partial):
        if all_at_once:
            live.call("cancel_all_workflows")
        else:
            live.plan("finish_session_clip_hold", hold_id=hold.id, cancel=True).confirm()

    sim.step()
    assert not sim.set.track("Pad").slots[0].is_pressed
