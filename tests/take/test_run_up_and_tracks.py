"""A run-up records nothing, and several tracks record in one pass."""

import pytest
from scripts import EVERY_VALUE, settings, writes

import punchin
from punchin.simulator import LiveSet, Switches

STARTING = EVERY_VALUE | settings("record_starts", "count_in_moves", "count_in_with_pre")


def band():
    """Both armed tracks have a verse up to beat 16."""
    song = LiveSet(tempo=480, scenes=1)
    for name, kind in (("Vocal", "audio"), ("Guitar", "midi")):
        song.add_track(name, kind, armed=True).add_arrangement_clip(0, 16, "Verse")
    song.add_track("Keys")
    return song


def spans(song, track):
    return [(clip.start, clip.end) for clip in song.track(track).arrangement]


def in_the_run_up(live):
    take = live.plan_take(["Vocal", "Guitar"], 16, 20, pre_roll=12).confirm()
    while not (live.simulator.set.is_playing and live.simulator.set.current_song_time > 6):
        live.simulator.step()
    return take


@pytest.mark.parametrize("count_in", [0, 1])
@pytest.mark.parametrize("switches", STARTING.values(), ids=STARTING)
def test_a_run_up_plays_what_lies_before_the_punch_in_and_leaves_it_alone(switches, count_in):
    song = band()
    song.count_in_duration = count_in
    verses = [track.arrangement[0] for track in song.tracks[:2]]
    with punchin.simulate(song, switches=switches, seed=1) as live:
        take = live.plan_take(["Vocal", "Guitar"], 16, 20, pre_roll=2.5).confirm()
        while not song.is_playing or song.is_counting_in:
            live.simulator.step()
        assert 12 <= song.current_song_time < 14

        take = take.wait()

    assert spans(song, "Vocal") == spans(song, "Guitar") == [(0, 16), (16, 20)]
    assert not any(verse.deleted for verse in verses)
    assert take.pre_roll_beats == 2.5
    assert [(t.track_name, len(t.clips), t.range_covered) for t in take.tracks] == [
        ("Vocal", 1, True),
        ("Guitar", 1, True),
    ]


def test_a_run_up_is_counted_in_bars_and_ends_at_the_start_of_the_song(live):
    plan = live.plan_take("Bass", "5.1.1", "6.1.1", pre_roll="2 bars")
    long = live.plan_take("Bass", 16, 20, pre_roll="8 bars")

    assert "starts 8 beats earlier, at beat 8 (bar 3.1.1" in plan.summary
    assert "at beat 0" in long.summary and "only 16 beats" in long.warnings[0]


def test_a_cancel_in_the_run_up_records_nothing():
    with punchin.simulate(song := band(), seed=1) as live:
        take = in_the_run_up(live)
        asked = live.simulator.now

        take = take.cancel()

        assert (take.status, take.clips, take.overwritten) == ("cancelled", (), ())
        assert live.simulator.now - asked < 1
        assert spans(song, "Guitar") == [(0, 16)]


@pytest.mark.parametrize("stall", [0, 0.5])
def test_lifting_the_punch_in_during_the_run_up_turns_record_off_and_names_the_loss(stall):
    with punchin.simulate(band(), seed=1) as live:
        sim, take = live.simulator, in_the_run_up(live)
        sim.calls.clear()

        sim.user.set(punch_in=False)
        sim.stall(stall)
        sim.step()
        assert writes(sim.calls) == ["record_mode(False)"]
        sim.advance(0.5)

        lost = {(each.track_name, each.clip_name) for each in take.refresh().overwritten}
        assert lost >= {("Vocal", "Verse"), ("Guitar", "Verse")}


def test_a_short_clip_put_at_the_punch_in_during_the_run_up_is_not_taken_for_the_take():
    with punchin.simulate(song := band(), seed=1) as live:
        take = in_the_run_up(live)

        mine = live.simulator.user.add_arrangement_clip("Guitar", 16, 16.25, "Mine")
        live.simulator.advance(3)

        take = take.refresh()
        assert (take.reason, take.clips, mine.deleted) == ("range_occupied", (), False)
        assert spans(song, "Vocal") == [(0, 16)]


@pytest.mark.parametrize("reads_recording", [True, False])
def test_record_turned_off_and_on_in_the_count_in_is_the_users(reads_recording):
    song = band()
    song.count_in_duration = 2
    switches = Switches(count_in_reads_recording=reads_recording)
    with punchin.simulate(song, switches=switches, seed=1) as live:
        sim, take = live.simulator, live.plan_take(["Vocal", "Guitar"], 16, 20).confirm()
        sim.advance(0.4)
        assert song.is_counting_in
        sim.calls.clear()

        sim.user.set(record_mode=False)
        sim.user.set(record_mode=True)
        sim.advance(2)

        take = take.refresh()
        assert (take.status, take.clips, writes(sim.calls)) == ("ownership_lost", (), [])


def test_each_track_has_its_own_result_and_inspection():
    with punchin.simulate(band(), seed=1) as live:
        take = live.plan_take(["Vocal", "Guitar"], 16, 20).confirm().wait()

        found = live.inspect_take(take)

    assert [(track.track_name, track.empty) for track in take.tracks] == [
        ("Vocal", None),
        ("Guitar", True),
    ]
    assert [track.empty for track in found.tracks] == [False, True]
    assert found.empty and found.findings[-1].startswith("On 'Guitar': ")


@pytest.mark.parametrize(
    ("tracks", "options", "codes"),
    [
        (["Vocal"], {}, ("track_armed",)),
        (["Vocal", "Guitar", "Keys"], {}, ("track_unarmed",)),
        (["Vocal", "Guitar", "vocal"], {}, ("invalid_arguments",)),
        ([], {}, ("invalid_arguments",)),
        (["Vocal", "Guitar"], {"start": 15}, ("range_occupied", "range_occupied")),
        (["Vocal", "Guitar"], {"pre_roll": -1}, ("out_of_range",)),
        (["Vocal", "Guitar"], {"passes": 0}, ("invalid_arguments",)),
    ],
)
def test_every_track_must_be_named_once_armed_and_empty(tracks, options, codes):
    with punchin.simulate(band(), seed=1) as live, pytest.raises(punchin.Refused) as caught:
        live.plan_take(tracks, **{"start": 16, "end": 20, **options})

    assert tuple(caught.value.codes) == codes
