"""How long the script holds Live's main thread, with the journal on disk and synced.

A tick costs our own time, and 5 µs for each native read in place of the simulator's time. The two
are told apart by sampling which is running, so this section needs POSIX timers.
"""

import gc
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
from .sets import LARGE, LIMITS, SMALL, studio
from .tour import WAIT, by_client, passage, tour

ROUNDS = 3
READ_SECONDS = 5e-6
SAMPLE_SECONDS = 0.0002
SIMULATOR = str(Path(punchin.simulator.__file__).parent)


class Tick(NamedTuple):
    own: float
    reads: int

    def cost(self):
        return self.own + self.reads * READ_SECONDS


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
        self.ticks.append(Tick(whole - self._in_simulator, reads))


@contextmanager
def metered(live_set):
    with (
        tempfile.TemporaryDirectory() as folder,
        punchin.simulate(live_set, journal=folder) as live,
    ):
        # Live's objects are not Python's, so no collection would have to pass over them.
        gc.collect()
        gc.freeze()
        yield live, TickMeter(live)
        gc.unfreeze()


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
        meter.ticks.clear()
        live.simulator.advance(5)
        reads = max(tick.reads for tick in meter.ticks)
        own = statistics.median(tick.own for tick in meter.ticks)
    measured = f"{reads} native reads, {ms(own)}"
    return within("Quiet tick of a take, 256 tracks", measured, reads, 25, "25 reads")


def returning(call, live):
    """The most tracks that one return takes."""
    for number in range(1, 65):
        live.simulator.user.launch(f"Track {number}", 0)
    live.simulator.advance(0.5)
    call("return_tracks_to_arrangement", {"trackIds": [f"track-{n}" for n in range(1, 65)]})


def from_a_mess(call, live, size):
    """A refused take, whose refusal offers a job, and then that job."""
    live.simulator.user.set_track("Track 3", arm=True)
    live.simulator.user.launch("Track 4", 0)
    try:
        call("record_arrangement_take", {"trackId": "track-1", **passage(size)})
    except punchin.Refused as refused:
        job = call(refused.fix_all.tool, refused.fix_all.arguments)
        assert call("get_job", {"jobId": job["commandId"], **WAIT})["outcome"] == "applied"


def longest_ticks(size):
    """The longest tick during each tool's call, on a fresh script."""
    longest = {}
    with metered(studio(*size)) as (live, meter):

        def call(tool, arguments):
            meter.ticks.clear()
            try:
                return by_client(live)(tool, arguments)
            finally:
                longest[tool] = max([*meter.ticks, longest.get(tool, Tick(0, 0))], key=Tick.cost)

        returning(call, live)
        from_a_mess(call, live, size)
        live.simulator.user.set_track("Track 3", arm=False)
        live.simulator.user.set_track("Armed", arm=True)
        tour(call, size)
    return longest


def by_tool(size):
    """The median over fresh scripts, longest first."""
    rounds = [longest_ticks(size) for _ in range(ROUNDS)]
    middle = {
        t: sorted((each[t] for each in rounds), key=Tick.cost)[ROUNDS // 2] for t in rounds[0]
    }
    return sorted(middle.items(), key=lambda pair: -pair[1].cost())


def longest_rows(where, size, limit):
    ticks = by_tool(size)
    tool, worst = ticks[0]
    measured = f"`{tool}`: {ms(worst.cost())}, with {worst.reads:,} native reads"
    yield within(f"Longest tick {where}", measured, worst.cost(), limit, ms(limit))
    over = [f"`{tool}` {ms(tick.cost())}" for tool, tick in ticks[1:] if tick.cost() > limit]
    yield f"... others over it, of {len(ticks)} tools", ", ".join(over) or "none", "", "", ""


def note_reads(mode, most):
    with punchin.simulate(studio(*SMALL)) as live:
        clip, reads = live.clip("Track 7", "Phrase"), live.simulator.reads
        reads.clear()
        live.plan_reverse(clip, start=0, end=1024, mode=mode).confirm()
        count = reads["Clip.get_all_notes_extended"] + reads["Clip.get_notes_by_id"]
    return within(f"Note reads for a reversal, {mode}", str(count), count, most, str(most))


def rows():
    yield idle_tick()
    yield quiet_take()
    yield from longest_rows("on 140 tracks", LARGE, 0.012)
    yield from longest_rows("at the limits", LIMITS, 0.050)
    yield note_reads("in-place", 3)
    yield note_reads("copy", 4)
