"""How long the script holds Live's main thread, with the journal on disk and synced.

Our own time is a tick's time less the simulator's, which stands in for Live's. That is found by
sampling which of the two is running, so this section needs POSIX timers.
"""

import signal
import statistics
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import punchin.simulator
from punchin.adapters.host.resources import HostResources
from punchin.remote_script.process import Process
from punchin.simulator import Simulator
from punchin.testing.simulation import load_punchin

from .measure import ms, seconds, verdict, within
from .sets import studio

ROUNDS = 5
SAMPLE_SECONDS = 0.0002
SIMULATOR = str(Path(punchin.simulator.__file__).parent)


class Tick(NamedTuple):
    own: float
    whole: float
    reads: int


class TickMeter:
    def __init__(self, live):
        self.simulator, self.ticks = live.simulator, []
        host = live.simulation.process.script.host
        self._tick, host.tick = host.tick, self._timed_tick
        signal.signal(signal.SIGALRM, self._sample)

    def _sample(self, _, frame):
        now = time.perf_counter()
        if frame.f_code.co_filename.startswith(SIMULATOR):
            self._in_simulator += now - self._sampled_at
        self._sampled_at = now

    def _timed_tick(self):
        reads = self.simulator.reads.total()
        self._in_simulator, self._sampled_at = 0.0, time.perf_counter()
        signal.setitimer(signal.ITIMER_REAL, SAMPLE_SECONDS, SAMPLE_SECONDS)
        whole = seconds(self._tick)
        signal.setitimer(signal.ITIMER_REAL, 0)
        reads = self.simulator.reads.total() - reads
        self.ticks.append(Tick(whole - self._in_simulator, whole, reads))

    def longest(self, work):
        self.ticks.clear()
        work()
        return Tick(*map(max, zip(*self.ticks, strict=True)))


@contextmanager
def metered(live_set):
    with (
        tempfile.TemporaryDirectory() as folder,
        punchin.simulate(live_set, journal=folder) as live,
    ):
        yield live, TickMeter(live)


def idle_tick():
    with tempfile.TemporaryDirectory() as home, Simulator(studio(256, 64)) as simulator:
        load_punchin(simulator, Process(HostResources.at(Path(home))))
        simulator.advance(1)
        before = simulator.reads.total()
        each = seconds(lambda: simulator.advance(100)) / 10_000
        reads = simulator.reads.total() - before
    measured = f"{each * 1e6:.1f} µs, {reads} native reads"
    row = within("Idle tick, socket open", measured, each, 50e-6, "0.5% of 10 ms, no read")
    return (*row[:4], verdict(each <= 50e-6 and not reads))


def quiet_take():
    with metered(studio(256, 64)) as (live, meter):
        live.plan_take("Armed", start=32, end=96).confirm()
        live.simulator.advance(1)
        reads = meter.longest(lambda: live.simulator.advance(5)).reads
        own = statistics.median(tick.own for tick in meter.ticks)
    measured = f"{reads} native reads, {ms(own)}"
    return within("Quiet tick of a take, 256 tracks", measured, reads, 25, "25 reads")


def take(live):
    track = live.track("Armed")
    return lambda: live.plan_take(track, start=4100, end=4101).confirm().wait()


def hold(live):
    live.simulator.user.play()
    clip = live.clip("Track 255", "Gate")
    return lambda: live.plan_hold(clip, seconds=0.25).confirm().wait()


def return_tracks(live):
    tracks = live.tracks()[:64]
    live.simulator.user.set_track("Armed", arm=False)
    for track in tracks[1:]:
        live.simulator.user.launch(track.name, 0)
    live.simulator.user.stop_clips("Armed", quantized=False)
    return lambda: live.plan_return(*tracks).confirm()


def reversal(mode):
    def prepare(live):
        clip = live.clip("Track 255", "Phrase")
        live.simulator.reads.clear()
        return lambda: live.plan_reverse(clip, start=0, end=1024, mode=mode).confirm()

    return prepare


def at_the_limits(prepare):
    """The median, over fresh scripts, of the longest tick from plan to receipt."""
    results = []
    for _ in range(ROUNDS):
        with metered(studio(256, 64, clips=4095, notes=4096)) as (live, meter):
            results.append(meter.longest(prepare(live)))
            reads = live.simulator.reads
    note_reads = reads["Clip.get_all_notes_extended"] + reads["Clip.get_notes_by_id"]
    return Tick(*map(statistics.median, zip(*results, strict=True))), note_reads


def longest_row(work, tick, limit):
    measured = f"{ms(tick.own)} ({ms(tick.whole)} with the simulator), {tick.reads:,} native reads"
    return within(work, measured, tick.own, limit, ms(limit))


def rows():
    yield idle_tick()
    yield quiet_take()
    for work, prepare in (("a take", take), ("a hold", hold), ("returning 64", return_tracks)):
        yield longest_row(f"Longest tick at the limits: {work}", at_the_limits(prepare)[0], 0.015)
    for mode in ("in-place", "copy"):
        tick, note_reads = at_the_limits(reversal(mode))
        yield longest_row(f"Reversing 4,096 notes, {mode}: longest tick", tick, 0.030)
        most = 4 if mode == "copy" else 3
        yield within("... full note reads", str(note_reads), note_reads, most, str(most))
