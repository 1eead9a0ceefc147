"""A journal of a million records, written by real workflows' records repeated under new IDs."""

import subprocess
import sys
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

# The child reports on itself, since a parent's figure would include the fork.
PEAK_MEMORY = """
import atexit, sys
from punchin.cli import main
status = lambda: next(line for line in open("/proc/self/status") if "VmHWM" in line)
atexit.register(lambda: print(status().split()[1], file=sys.stderr))
main()
"""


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


def time_and_megabytes(command, home):
    arguments = [
        sys.executable,
        "-c",
        PEAK_MEMORY,
        "journal",
        command,
        "--folder",
        home / "journal",
    ]
    done = []
    streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    taken = seconds(lambda: done.append(subprocess.run(arguments, check=True, **streams)))
    return taken, int(done[0].stderr.split()[-1]) / 1024


def rows():
    with tempfile.TemporaryDirectory() as scratch:
        empty, tenth, full = (Path(scratch, name) for name in ("empty", "tenth", "full"))
        fill(tenth, 100_000)
        ids = fill(full, 1_000_000)
        with punchin.connect(home=full, lazy=True) as live:
            slowest = max(seconds(lambda id=id: live.receipt(id)) for id in ids[:: len(ids) // 200])
        yield within(
            "A million records: any receipt", f"worst {ms(slowest)}", slowest, 0.1, "100 ms"
        )
        for command in ("verify", "export") if sys.platform == "linux" else ():
            (_, small), (taken, large) = (time_and_megabytes(command, h) for h in (tenth, full))
            measured = f"{large:.0f} MB against {small:.0f} MB at a tenth; {taken:.0f} s"
            yield at_most(f"... `{command}`, peak memory", measured, large / small, 1.2)
        long, short = medians(lambda: start_script(full), lambda: start_script(empty), rounds=21)
        yield at_most(
            "... script start", f"{ms(long)} against {ms(short)} empty", long / short, 1.5
        )
