"""A journal of a million records, written by real workflows' records repeated under new IDs."""

import tempfile
from pathlib import Path
from random import Random

import punchin
from punchin.adapters.host.resources import HostResources, SystemClock
from punchin.core.kernel.ports import new_command_id, new_run
from punchin.journal import DiskStore, JournalReader, JournalWriter
from punchin.remote_script.process import Process
from punchin.simulator import Simulator, builtin_set
from punchin.testing.simulation import load_punchin

from .measure import at_most, medians, ms, seconds, within


def sample_commands():
    with punchin.simulate() as live:
        plans = [live.plan_take("Bass", start=32, end=36)]
        plans[0].confirm().wait()
        plans.append(live.plan_reverse(live.clip("Keys", "Phrase"), start=2, end=6))
        plans[1].confirm()
        return [JournalReader(live.simulation.store).of_command(plan.command_id) for plan in plans]


def fill(home, records):
    """One long run, which is the worst case for a look-up."""
    clock, chance, ids = SystemClock(), Random(0), []
    writer = JournalWriter(DiskStore(home / "journal"), new_run(clock, chance), clock)
    samples = sample_commands()
    while writer.next_sequence < records:
        for command in samples:
            ids.append(new_command_id(writer, chance))
            for record in command:
                writer.append(record.kind, ids[-1], record.body)
    writer.close()
    return ids


def start_script(home):
    with Simulator(builtin_set()) as simulator:
        load_punchin(simulator, Process(HostResources.at(home)))


def rows():
    with tempfile.TemporaryDirectory() as scratch:
        empty, full = Path(scratch, "empty"), Path(scratch, "full")
        ids = fill(full, 1_000_000)
        with punchin.connect(home=full, lazy=True) as live:
            slowest = max(seconds(lambda id=id: live.receipt(id)) for id in ids[:: len(ids) // 50])
        yield within(
            "A million records: any receipt", f"worst {ms(slowest)}", slowest, 0.1, "100 ms"
        )
        long, short = medians(lambda: start_script(full), lambda: start_script(empty), rounds=21)
        yield at_most(
            "... script start", f"{ms(long)} against {ms(short)} empty", long / short, 1.5
        )
