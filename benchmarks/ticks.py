"""How long the script holds Live's main thread, with the journal on disk and synced.

Our own time is a tick's time, less the time inside the simulator's writes, less each native read
priced at the cheapest read. The simulator's dearer reads therefore count against us.
"""

import statistics
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import punchin
from measure import ms, seconds, verdict, within
from punchin.adapters.host.rig import Rig
from punchin.remote_script.process import Process
from punchin.simulator import Simulator
from punchin.testing.simulation import load_punchin
from sets import studio

ROUNDS = 5


class TickMeter:
    def __init__(self, live):
        self.simulator, self.ticks, self._in_writes = live.simulator, [], 0.0
        song = self.simulator.song
        self._read_price = min(seconds(lambda: [song.tempo for _ in range(1000)]) for _ in range(9))
        self._read_price /= 1000
        self.simulator.on_call = self._time_write
        host = live.simulation.process.script.host
        self._tick, host.tick = host.tick, self._timed_tick

    def _time_write(self, _, when):
        self._in_writes += time.perf_counter() * (1 if when == "after" else -1)

    def _timed_tick(self):
        self._in_writes, reads = 0.0, self.simulator.reads.total()
        spent = seconds(self._tick)
        reads = self.simulator.reads.total() - reads
        self.ticks.append((spent - self._in_writes - reads * self._read_price, reads))

    def longest(self, work):
        self.ticks.clear()
        work()
        return max(own for own, _ in self.ticks), max(reads for _, reads in self.ticks)


@contextmanager
def metered(live_set):
    with (
        tempfile.TemporaryDirectory() as folder,
        punchin.simulate(live_set, journal=folder) as live,
    ):
        yield live, TickMeter(live)


def idle_tick():
    with tempfile.TemporaryDirectory() as home, Simulator(studio(256, 64)) as simulator:
        load_punchin(simulator, Process(Rig.at(Path(home))))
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
        _, reads = meter.longest(lambda: live.simulator.advance(5))
        own = statistics.median(own for own, _ in meter.ticks)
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
    return statistics.median(own for own, _ in results), results[0][1], note_reads


def rows():
    yield idle_tick()
    yield quiet_take()
    for work, prepare in (("a take", take), ("a hold", hold), ("returning 64", return_tracks)):
        own, reads, _ = at_the_limits(prepare)
        measured = f"{ms(own)}, {reads:,} native reads"
        yield within(f"Longest tick at the limits: {work}", measured, own, 0.015, "15 ms")
    for mode in ("in-place", "copy"):
        own, _, note_reads = at_the_limits(reversal(mode))
        yield within(f"Reversing 4,096 notes, {mode}: longest tick", ms(own), own, 0.030, "30 ms")
        yield within("... full note reads", str(note_reads), note_reads, 3, "3")
