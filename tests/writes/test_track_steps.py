"""Arming, routing and adding tracks."""

import pytest
from probes import after, partly, refused, simulated, written


def route(live, track="track-5", **settings):
    return live.plan("set_track_routing", track_id=track, **settings)


def armed(sim):
    return [track.name for track in sim.set.tracks if track.arm or track.implicit_arm]


def test_arming_one_track_leaves_the_others_as_they_are(live, sim):
    receipt = live.plan_arm("Keys").confirm()

    assert armed(sim) == ["Bass", "Keys"] and written(sim) == ["Track.arm"]
    assert [(c.before, c.intended, c.observed) for c in receipt.changes] == [(False, True, True)]
    assert (receipt.write_requested, receipt.verified, receipt.error) == (True, True, None)


def test_disarming_clears_an_implicit_arm_and_names_the_manual_step(live, sim):
    sim.user.set_track("Bass", implicit_arm=True)
    plan = live.plan_arm("Bass", False)

    plan.confirm()

    assert armed(sim) == [] and "select another track" in plan.warnings[0]


def test_a_controller_that_arms_it_again_makes_the_disarm_partial(live, sim):
    after(sim, "Track.arm", lambda: sim.user.set_track("Bass", implicit_arm=True))

    assert partly(live.plan_arm("Bass", False)).changes[0].observed is True


def test_a_frozen_track_can_be_disarmed_but_not_armed(live, sim):
    sim.user.set_track("Bass", frozen=True)
    live.plan_arm("Bass", False).confirm()

    with refused(live, "track_frozen"):
        live.plan_arm("Bass")


@pytest.mark.parametrize("wanted", [True, False])
def test_an_arm_that_cannot_be_read_refuses(live, sim, wanted):
    sim.fail("Track.arm", on="read", times=None)

    with refused(live, "flag_unreadable"):
        live.plan_arm("Keys", wanted)


def test_a_group_has_no_arm_or_input(live):
    with refused(live, "group_track"):
        live.plan_arm("Synths")
    with refused(live, "group_track"):
        route(live, "track-2", monitoring="in")


@pytest.mark.parametrize(("given", "value"), [("in", 0), (" Off ", 2), (2, 2), (0, 0)])
def test_monitoring_is_set_by_name_or_by_value(live, sim, given, value):
    route(live, monitoring=given).confirm()

    assert sim.set.track("Vocal").current_monitoring_state == value
    assert sim.reads["Track.available_input_routing_channels"] == 0


@pytest.mark.parametrize(
    ("settings", "code"),
    [
        ({}, "invalid_arguments"),
        ({"monitoring": 3}, "invalid_arguments"),
        ({"monitoring": True}, "invalid_arguments"),
        ({"monitoring": "1"}, "invalid_arguments"),
        ({"input_type_id": "Nowhere"}, "unknown_routing"),
        ({"input_channel_id": "9"}, "unknown_routing"),
        ({"input_type_id": "Drums", "input_channel_id": "Pre FX"}, "routing_unsettled"),
    ],
    ids=str,
)
def test_a_routing_that_is_not_on_offer_is_refused(live, settings, code):
    with refused(live, code):
        route(live, **settings)


@pytest.mark.parametrize("by_user", [False, True])
def test_channels_are_withheld_until_a_new_type_has_settled(by_user):
    with simulated(routing_settle_seconds=0.25) as live:
        sim = live.simulator
        if by_user:
            sim.user.set_track("Vocal", input_routing_type="Drums")
        else:
            route(live, input_type_id="drums").confirm()

        assert live.routing("Vocal").input.available_channels is None
        with refused(live, "routing_unsettled"):
            route(live, input_channel_id="Pre FX")

        sim.advance(1.1)
        route(live, input_channel_id=live.routing("Vocal").input.available_channels[2].id).confirm()
        vocal = sim.set.track("Vocal")
        assert vocal.input_routing_type.track is sim.set.track("Drums")
        assert vocal.input_routing_channel == "Pre FX"


def test_a_type_changed_after_a_channel_was_planned_refuses_without_a_crash(live, sim):
    plan = route(live, input_channel_id="2")
    sim.user.set_track("Vocal", input_routing_type="Drums")

    with refused(live, "state_changed", "routing_unsettled"):
        plan.confirm()


@pytest.mark.parametrize(
    "notice",
    [lambda user: user.set_track("Keys", name="Piano"), lambda user: user.change_devices("Keys")],
    ids=["rename", "devices"],
)
def test_a_routing_notice_that_changed_nothing_says_to_retry(live, sim, notice):
    notice(sim.user)

    with refused(live, "routing_unsettled") as caught:
        route(live, input_channel_id="2")

    (blocker,) = caught.value.blockers
    assert "rename" in blocker.message and "Try again" in blocker.remedy
    assert sim.reads["Track.available_input_routing_channels"] == 0
    sim.advance(1.1)
    assert route(live, input_channel_id="2").confirm()["verified"]


@pytest.mark.parametrize("setting", [{"input_type_id": "Resampling"}, {"input_channel_id": "2"}])
def test_a_new_track_that_lists_no_inputs_yet_says_to_retry(setting):
    with simulated(new_track_routing_seconds=6) as live:
        live.plan("create_track", type="audio", name="New").confirm()

        with refused(live, "routing_unsettled") as caught:
            live.plan("set_track_routing", track_id="New", **setting)

        assert "Try again" in caught.value.blockers[0].remedy
        assert live.routing("New").input.available_types == ()
        live.simulator.advance(7.5)
        assert live.plan("set_track_routing", track_id="New", **setting).confirm()["verified"]


def test_namesake_inputs_are_told_apart_by_id(live, sim):
    twin = sim.user.add_track("Drums")
    with refused(live, "unknown_routing"):
        route(live, input_type_id="Drums")

    offered = [port for port in live.routing("Vocal").input.available_types if port.name == "Drums"]
    route(live, input_type_id=offered[1].id).confirm()

    assert sim.set.track("Vocal").input_routing_type.track is twin


@pytest.mark.parametrize(("type", "comes_armed"), [("midi", True), ("audio", False)])
def test_a_new_track_goes_last_and_its_receipt_says_if_it_is_armed(live, sim, type, comes_armed):
    receipt = live.plan("create_track", type=type, name="Retake 二").confirm()

    new = sim.set.tracks[-1]
    assert (new.name, new.kind, new.arm) == ("Retake 二", type, comes_armed)
    assert (receipt["trackId"], receipt["armed"]) == ("track-6", comes_armed)


def test_a_track_that_the_user_added_meanwhile_is_not_reported_as_ours(live, sim):
    after(sim, "Song.create_midi_track", lambda: sim.user.add_track("Mine", index=0))

    assert partly(live.plan("create_track", type="midi", name="New"))["trackId"] is None


def test_a_creation_that_live_ignores_renames_no_track(live, sim):
    sim.fail("Song.create_midi_track", when="ignored")

    partly(live.plan("create_track", type="midi", name="New"))

    assert "Track.name" not in written(sim)


def test_a_track_needs_a_name(live):
    with refused(live, "invalid_arguments"):
        live.plan("create_track", type="midi", name=" ")


def test_the_256th_track_is_the_last_to_be_added(live, sim):
    while len(sim.set.tracks) < 255:
        sim.user.add_track("Filler")
    live.plan("create_track", type="audio", name="Last").confirm()

    with refused(live, "set_too_large"):
        live.plan("create_track", type="audio", name="One more")


@pytest.mark.parametrize("kind", ["midi", "audio"])
def test_a_new_tracks_plan_says_what_it_will_lack(live, kind):
    warnings = " ".join(live.plan("create_track", type=kind, name="Retake").warnings)

    assert "outside any Group" in warnings
    assert ("no instrument" in warnings) == (kind == "midi")
