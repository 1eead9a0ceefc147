"""The oracle's rules for Punchin's record request: Punchin keeps them, and they can fail."""

import pytest

from punchin.simulator import LiveSet
from punchin.testing.checks import Scenario, Violation


def recording():
    """A take of Bass from 8 to 24, about four beats in. Keys has a clip from 14."""
    song = LiveSet(tempo=120, scenes=4)
    song.add_track("Bass", armed=True)
    keys = song.add_track("Keys")
    keys.add_arrangement_clip(14, 32, "Solo")
    keys.add_clip(0, "Loop")
    s = Scenario(song)
    s.run("take", "record_arrangement_take", trackId="track-0", startBeats=8, endBeats=24)
    s.wait(0.2)
    s.crawl(1.8)
    return s


def swallow_record_off(s):
    """As if the script never made the call."""
    song = type(s.simulator.song)
    member = song.record_mode
    return song, "record_mode", property(member.fget, lambda *_: None)


DANGERS = {
    "a clip lies just ahead": lambda s: s.user("set_track", "track-1", implicit_arm=True),
    "a Session clip is launched": lambda s: s.user("launch", "track-1", 0),
    "the punch controls changed": lambda s: s.user("set", punch_out=False),
    "Automation Arm is on": lambda s: s.user("set", session_automation_record=True),
    "jumped back": lambda s: (s.user("add_scene"), s.wait(0.1), s.user("locate", 8)),
    "past its end": lambda s: s.user("add_scene"),
    "was cancelled": lambda s: (s.user("add_scene"), s.call("cancel_all_workflows")),
}


@pytest.mark.parametrize("danger", DANGERS)
def test_record_goes_off_in_danger(danger):
    with recording() as s:
        DANGERS[danger](s)
        s.crawl(10)

        assert not s.simulator.set.record_mode
        assert [(c.start, c.end) for c in s.simulator.set.tracks[1].arrangement if c.name == "Solo"]


@pytest.mark.parametrize("danger", DANGERS)
def test_record_left_on_in_danger_is_a_violation(danger, monkeypatch):
    with pytest.raises(Violation, match=danger), recording() as s:
        monkeypatch.setattr(*swallow_record_off(s))
        DANGERS[danger](s)
        s.crawl(10)


@pytest.mark.parametrize(
    "action", [("add_arrangement_clip", "track-0", 16, 20, "Mine"), ("locate", 8)]
)
def test_a_loss_in_a_stall_is_owned_up_to(action):
    with recording() as s:
        s.user(*action)
        s.stall(5)
        s.crawl(8)

        receipt = s.call("get_arrangement_take", takeId="take")
        assert receipt["outcome"] == "partial"
        assert receipt["overwritten"]


@pytest.mark.parametrize("obstacle", [lambda s: s.break_disk("full_disk"), Scenario.hoard_plans])
def test_a_stop_gets_through(obstacle):
    with recording() as s:
        obstacle(s)

        assert s.run("stop", "transport_stop")["outcome"] == "applied"
