import random
import subprocess
import sys
import threading
import time
from dataclasses import asdict
from pathlib import Path

import pytest

import punchin.simulator
from punchin.simulator import LiveSet, Simulator, Switches, builtin_set


class Script:
    def __init__(self, c_instance):
        import Live

        self.song = c_instance.song()
        self.ticks = self.displays = 0
        self.tempo_at_disconnect = None
        self.timer = Live.Base.Timer(self.tick, 1, repeat=True, start=True)
        self.song.add_tempo_listener(self.tick)
        c_instance.log_message("loaded")
        c_instance.show_message("hello")

    def tick(self):
        self.ticks += 1

    def update_display(self):
        self.displays += 1

    def disconnect(self):
        self.timer.stop()
        self.tempo_at_disconnect = self.song.tempo
        self.song.remove_tempo_listener(self.tick)


def raiser(error):
    def fail():
        raise error

    return fail


def test_live_is_importable_only_while_a_script_is_created(sim):
    sim.load_script(Script)

    assert "Live" not in sys.modules
    assert (sim.log, sim.messages) == (["loaded"], ["hello"])
    assert sim.live.Application.get_application().get_variant() == "Simulated"


@pytest.mark.parametrize(("period", "ticks"), [(10, 340), (34, 100)])
def test_timers_run_no_faster_than_the_systems_floor(start, period, ticks):
    sim = start(timer_period_ms=period)
    script = sim.load_script(Script)

    sim.advance(3.4)

    assert (script.ticks, script.displays, sim.now) == (ticks, 34, 3.4)


def test_a_stall_plays_on_and_its_missed_ticks_are_not_made_up(sim):
    script = sim.load_script(Script)
    sim.user.play()

    sim.stall(10)
    assert (script.ticks, sim.set.current_song_time) == (0, 20)
    sim.step()
    assert (script.ticks, script.displays, sim.now) == (1, 1, 10)


@pytest.mark.parametrize(("blocks", "ticks"), [(False, 100), (True, 0)])
def test_a_dialog_may_block_scripts(start, blocks, ticks):
    sim = start(dialogs_block_scripts=blocks)
    script = sim.load_script(Script)

    sim.user.open_dialog()
    sim.advance(1)

    assert script.ticks == ticks
    assert sim.live.Application.get_application().open_dialog_count == 1


def test_an_escaping_exception_stops_its_timer(sim):
    error = ValueError()
    timer = sim.live.Base.Timer(raiser(error), 10, True, True)

    sim.advance(1)

    assert (sim.escaped, timer.running) == ([error], False)


def test_a_base_exception_reaches_the_caller(sim):
    sim.live.Base.Timer(raiser(KeyboardInterrupt()), 10, True, True)

    with pytest.raises(KeyboardInterrupt):
        sim.step()


def test_stopped_timers_leave_update_display(sim):
    script = sim.load_script(Script)

    sim.user.stop_timers()
    sim.advance(1)

    assert (script.ticks, script.displays) == (0, 10)


def test_live_may_call_methods_that_a_script_lacks(start):
    sim = start(all_script_methods_required=True)

    sim.load_script(Script)

    assert any("build_midi_map" in str(error) for error in sim.escaped)


@pytest.mark.parametrize("usable", [True, False])
def test_opening_a_set_recreates_every_script_after_a_silence(start, usable):
    sim = start(song_usable_in_disconnect=usable)
    old, _ = sim.load_script(Script), sim.load_script(Script)

    sim.open_set(LiveSet(tempo=90))

    assert old.tempo_at_disconnect == (120 if usable else None)
    assert old.song == None  # noqa: E711
    assert [script.song.tempo for script in sim.scripts] == [90, 90]
    assert (sim.now, sim.timer_count, sim.listener_count) == (3, 2, 2)


def test_a_closed_set_shows_what_the_script_left_undone(sim, song):
    old = sim.set
    song.tracks[4].clip_slots[0].clip.set_fire_button_state(True)

    sim.open_set(builtin_set())

    assert old.is_playing
    assert old.track("Pad").slots[0].is_pressed


def test_reloading_keeps_the_set_and_shows_leaks(sim):
    old = sim.load_script(Script)
    old.song.add_loop_listener(old.tick)

    sim.reload_scripts()

    assert sim.scripts[0].song == old.song
    assert (sim.timer_count, sim.listener_count) == (1, 2)


def test_killed_scripts_get_no_disconnect(sim):
    script = sim.load_script(Script)

    sim.kill_scripts()
    sim.advance(1)

    assert (script.tempo_at_disconnect, script.ticks, script.displays) == (None, 0, 0)
    assert (sim.timer_count, sim.listener_count) == (0, 0)


def test_serving_follows_the_wall_clock_and_admits_other_threads(sim):
    script = sim.load_script(Script)
    done = threading.Event()
    began = time.perf_counter()
    server = threading.Thread(target=sim.serve, args=(done.is_set,))
    server.start()
    try:
        while sim.submit(lambda: script.ticks) < 5 and server.is_alive():
            time.sleep(0.005)
    finally:
        done.set()
        server.join()

    assert 0.05 <= sim.now <= time.perf_counter() - began


@pytest.mark.parametrize(
    ("when", "took_effect", "raised"),
    [("before", False, True), ("after", True, True), ("ignored", False, False)],
)
def test_a_fault_strikes_where_it_is_planted(sim, song, when, took_effect, raised):
    sim.fail("Song.tempo", when=when)

    try:
        song.tempo = 99
    except RuntimeError:
        assert raised

    (call,) = sim.calls
    assert (call.name, call.target, call.args) == ("Song.tempo", sim.set, (99,))
    assert (call.took_effect, call.raised, song.tempo == 99) == (took_effect, raised, took_effect)


def test_read_faults_skip_and_run_out(sim, song):
    track, outcomes = song.tracks[1], []
    sim.fail("Track.arm", on="read", skip=1, times=2)

    for _ in range(4):
        try:
            outcomes.append(track.arm)
        except RuntimeError:
            outcomes.append("raised")

    assert outcomes == [True, "raised", "raised", True]
    assert sim.reads["Track.arm"] == 4


def test_a_fault_on_an_unknown_member_is_refused(sim):
    with pytest.raises(ValueError, match=r"Song\.stop_plying"):
        sim.fail("Song.stop_plying")


def test_the_hook_sees_both_sides_of_a_call(sim, song):
    seen = []
    sim.on_call = lambda call, phase: seen.append((phase, sim.set.tempo))

    song.tempo = 99

    assert seen == [("before", 120), ("after", 99)]


def test_each_variant_moves_one_switch_and_every_switch_has_one():
    defaults, moved = asdict(Switches()), set()
    for label, switches in Switches.variants():
        (name,) = [name for name, value in asdict(switches).items() if value != defaults[name]]
        assert label.startswith(name)
        moved.add(name)

    assert moved == set(defaults)
    assert Switches.random(random.Random(1)) == Switches.random(random.Random(1)) != Switches()


def test_the_manual_lists_every_switch():
    manual = (Path(__file__).parents[2] / "docs" / "simulator.md").read_text(encoding="utf-8")

    assert [name for name in asdict(Switches()) if f"`{name}`" not in manual] == []


def test_a_quiet_tick_never_walks_the_tracks():
    class Unwalkable(list):
        def __iter__(self):
            raise AssertionError("walked")

    sim = Simulator(builtin_set())
    sim.user.launch("Drums", 0)
    sim.set.tracks = Unwalkable(sim.set.tracks)

    sim.advance(10)

    assert sim.set.current_song_time == pytest.approx(20)


def test_the_simulator_needs_only_the_standard_library():
    folder = Path(punchin.simulator.__file__).parents[1]
    code = (
        "import sys, types; sys.modules['bare'] = bare = types.ModuleType('bare');"
        f"bare.__path__ = [{str(folder)!r}]; import bare.simulator"
    )

    assert subprocess.run([sys.executable, "-I", "-S", "-c", code], check=False).returncode == 0


def test_the_count_of_open_dialogs_can_be_listened_to(sim):
    application, heard = sim.live.Application.get_application(), []
    application.add_open_dialog_count_listener(lambda: heard.append(application.open_dialog_count))

    sim.user.open_dialog()
    sim.open_set(builtin_set())
    sim.user.close_dialogs()

    assert heard == [1, 0]
