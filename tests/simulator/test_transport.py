import pytest
from pytest import approx


@pytest.mark.parametrize(
    "name", ["loop", "punch_in", "punch_out", "record_mode", "session_automation_record"]
)
@pytest.mark.parametrize("ticks", [1, 3])
def test_deferred_writes_read_back_on_a_later_tick(start, name, ticks):
    sim = start(deferred_ticks=ticks)
    sim.live.Base.Timer(lambda: None, 10, repeat=True, start=True)

    setattr(sim.song, name, True)

    for _ in range(ticks):
        assert getattr(sim.song, name) is False
        sim.step()
    assert getattr(sim.song, name) is True


@pytest.mark.parametrize(
    ("name", "value"),
    [("start_time", 8), ("loop_start", 4), ("loop_length", 2), ("tempo", 90), ("metronome", True)],
)
def test_other_writes_read_back_at_once(song, name, value):
    setattr(song, name, value)

    assert getattr(song, name) == value


@pytest.mark.parametrize(("in_order", "beat"), [(True, 8), (False, 0)])
def test_deferred_writes_may_land_out_of_order(start, in_order, beat):
    sim = start(deferred_in_call_order=in_order)

    sim.song.start_playing()
    sim.song.current_song_time = 8
    sim.advance(0)

    assert sim.song.current_song_time == beat


def test_play_starts_at_the_marker_and_continue_at_the_last_stop(sim, song):
    song.start_time = 8
    song.start_playing()
    sim.advance(1)
    song.stop_playing()
    song.current_song_time = 40
    sim.advance(1)
    song.continue_playing()
    sim.advance(1)

    assert song.current_song_time == approx(12)


def test_stopping_twice_resets_the_playhead_and_the_marker(sim, song):
    sim.user.locate(8)

    song.stop_playing()
    sim.step()

    assert (song.current_song_time, song.start_time) == (0, 0)


@pytest.mark.parametrize(("restarts", "beat"), [(True, 0), (False, 2)])
def test_play_while_playing_may_start_over(start, restarts, beat):
    sim = start(start_restarts_playback=restarts)
    sim.user.play()
    sim.advance(1)

    sim.song.start_playing()
    sim.advance(0)

    assert sim.song.current_song_time == approx(beat)


@pytest.mark.parametrize(("moves", "marker"), [(False, 0), (True, 12.75)])
def test_song_time_snaps_to_the_grid_while_stopped(start, moves, marker):
    sim = start(song_time_moves_start_marker=moves)

    sim.song.current_song_time = 12.7
    sim.step()

    assert (sim.song.current_song_time, sim.song.start_time) == (12.75, marker)


@pytest.mark.parametrize(
    ("name", "limit", "message"),
    [
        ("current_song_time", 48, "Songtime behind the Songlength"),
        ("start_time", 48, "start time after the song length"),
        ("loop_start", 32, "Loopstart behind the Songlength"),
        ("loop_length", 48, "Loop behind the song length"),
    ],
)
def test_writes_stop_at_the_song_length(song, name, limit, message):
    with pytest.raises(RuntimeError, match=message):
        setattr(song, name, limit + 0.01)
    setattr(song, name, limit)


def test_the_song_length_follows_the_brace_both_ways(song):
    song.loop_length = 48
    assert song.song_length == 80
    song.loop_length = 0.25
    assert (song.loop_length, song.song_length) == (1, 48)


def test_the_song_length_formula_is_not_exact(start):
    sim = start(playhead_holds_song_length=True, song_length_padding=16)
    sim.user.locate(100)

    assert sim.song.song_length == 116
    assert start(song_length_floor=232).song.song_length == 232


def test_the_loop_wraps_and_may_override_the_start_marker(start):
    sim = start(loop_overrides_start_marker=True)
    sim.user.set(loop=True, loop_start=4, loop_length=4)

    sim.user.play()
    sim.stall(4.5)

    assert sim.song.current_song_time == approx(5)


@pytest.mark.parametrize("starts", [True, False])
def test_record_may_start_playback_and_clearing_it_never_stops(start, starts):
    sim = start(record_starts_playback=starts)

    for on in (True, False):
        sim.song.record_mode = on
        sim.step()
        assert (sim.song.record_mode, sim.song.is_playing) == (on, starts)


@pytest.mark.parametrize("clears", [True, False])
def test_stopping_may_leave_record_on(start, clears):
    sim = start(stop_clears_record=clears)

    sim.user.set(record_mode=True)
    sim.user.stop()

    assert sim.song.record_mode is not clears


@pytest.mark.parametrize("usual", [True, False])
def test_count_in_three_lasts_four_bars(start, usual):
    sim = start(
        count_in_reads_playing=usual,
        count_in_reads_recording=usual,
        count_in_moves_song_time=not usual,
    )
    song = sim.song
    sim.user.set(count_in_duration=3, start_time=32, record_mode=True)

    sim.advance(7.5)
    assert (song.is_counting_in, song.is_playing, song.record_mode) == (True, usual, usual)
    assert song.current_song_time == approx(32 if usual else 31)
    sim.advance(1)
    assert (song.is_counting_in, song.is_playing, song.record_mode) == (False, True, True)
    assert song.current_song_time == approx(33)


@pytest.mark.parametrize("setting", ["punch_in", "is_ableton_link_enabled"])
@pytest.mark.parametrize("counts", [True, False])
def test_punch_in_and_link_may_skip_the_count_in(start, setting, counts):
    sim = start(count_in_with_punch_in=counts, count_in_with_link=counts)

    sim.user.set(**{setting: True}, count_in_duration=1, record_mode=True)

    assert sim.song.is_counting_in is counts


def test_a_lost_audio_device_freezes_a_playing_transport(sim, song):
    sim.user.play()

    sim.user.lose_audio_device()
    sim.advance(5)
    assert (song.is_playing, song.current_song_time) == (True, 0)
    sim.user.restore_audio_device()
    sim.advance(1)
    assert song.current_song_time == approx(2)


def test_overdub_turns_on_session_record_through_a_transition(sim, song):
    song.overdub = True
    assert (song.session_record, song.session_record_status) == (False, 2)
    sim.step()
    assert (song.session_record, song.session_record_status) == (True, 1)


@pytest.mark.parametrize("reads_playing", [False, True])
def test_with_link_a_start_waits_for_the_launch_grid(start, reads_playing):
    sim = start(link_start_waits=True, link_wait_reads_playing=reads_playing)
    sim.user.set(is_ableton_link_enabled=True, clip_trigger_quantization="2 bars")

    sim.song.start_playing()
    sim.advance(3.9)
    assert (sim.song.is_playing, sim.song.current_song_time) == (reads_playing, 0)
    sim.advance(0.6)

    assert (sim.song.is_playing, sim.song.current_song_time) == (True, approx(1))
