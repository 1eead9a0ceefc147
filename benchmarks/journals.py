"""The journal against `eventsourcing` on SQLite.

Appends and replay use one counter, with the same event on both sides. Verifying and exporting read
what real takes and reversals wrote.
"""

import os
import tempfile
import time
import tracemalloc
from collections import deque
from functools import partial
from itertools import count
from pathlib import Path

from attrs import frozen
from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event

import punchin
from punchin.adapters.host.resources import SystemClock
from punchin.core import Machine, Row
from punchin.core.kernel.codec import facts_to_wire, to_wire
from punchin.core.kernel.replay import replay
from punchin.journal import DiskStore, JournalWriter, frames

from .measure import at_least, at_most, medians, rate, verdict

RUN = "benchmarkrun"
COMMAND = f"0123abcd-{RUN}-2"
APPENDS = 500
EVENTS = 30_000
TAKES = 200


@frozen
class Meter:
    level: int = 0


@frozen
class Reading:
    level: int


METER = Machine(
    "meter",
    Meter,
    [Row("on", Reading, "read", facts=lambda _, new: {"level": new.level})],
    ended=(),
)


class TheirMeter(Aggregate):
    def __init__(self):
        self.level = 0

    @event("Read")
    def read(self, level):
        self.level = level


class Ours:
    def __init__(self, folder):
        self.store = DiskStore(folder)
        self.writer = JournalWriter(self.store, RUN, SystemClock())
        self.state, self.levels = METER.start(Meter()), count(1)
        self.writer.append(
            "intent", COMMAND, {"tool": "meter", "targets": [], "data": to_wire(Meter())}
        )

    def write(self, events, per_commit):
        for _ in range(events // per_commit):
            for _ in range(per_commit):
                happened = METER.decide(self.state, Reading(next(self.levels))).event
                self.state = METER.evolve(self.state, happened)
                body = [happened.name, facts_to_wire(Meter, happened.facts)]
                self.writer.append("event", COMMAND, body)
            assert self.writer.sync()

    def replay(self):
        files = map(self.store.read, self.store.files(RUN))
        records = (record for data in files for record in frames.scan(RUN, data))
        assert replay(METER, records) == self.state


class Theirs:
    def __init__(self, folder):
        folder.mkdir()
        settings = {"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": f"{folder}/db"}
        self.app, self.meter, self.levels = Application(env=settings), TheirMeter(), count(1)
        self.app.save(self.meter)

    def write(self, events, per_commit):
        for _ in range(events // per_commit):
            for _ in range(per_commit):
                self.meter.read(next(self.levels))
            self.app.save(self.meter)

    def replay(self):
        assert self.app.repository.get(self.meter.id).level == self.meter.level


def raw_appends(path):
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND)
    for _ in range(APPENDS):
        os.write(descriptor, bytes(70))
        getattr(os, "fdatasync", os.fsync)(descriptor)
    os.close(descriptor)


def size(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def measure():
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        ours, theirs = Ours(root / "a"), Theirs(root / "b")
        appends = medians(
            lambda: ours.write(APPENDS, 1),
            lambda: theirs.write(APPENDS, 1),
            lambda: raw_appends(root / "raw"),
        )
        ours, theirs = Ours(root / "ours"), Theirs(root / "theirs")
        ours.write(EVENTS, 1000)
        theirs.write(EVENTS, 1000)
        replays = medians(ours.replay, theirs.replay, rounds=3)
        theirs.app.close()
        return appends, replays, (size(root / "ours"), size(root / "theirs"))


def versus(events, ours, theirs):
    return f"{rate(events, ours)} against {rate(events, theirs)}", theirs / ours


def rows():
    (ours, theirs, raw), replays, (our_bytes, their_bytes) = measure()
    measured, ratio = versus(APPENDS, ours, theirs)
    yield (
        "Synced appends, against `eventsourcing`",
        f"{measured}; raw {rate(APPENDS, raw)}",
        f"{ratio:.2f}x; {raw / ours:.0%} of raw",
        "at least 2x, or 90% of raw",
        verdict(ratio >= 2 or raw / ours >= 0.9),
    )
    yield at_least(f"Replay of {EVENTS:,} events", *versus(EVENTS, *replays), 6)
    each = f"{our_bytes / EVENTS:.0f} against {their_bytes / EVENTS:.0f} an event"
    yield at_most("... bytes on disk", each, our_bytes / their_bytes, 0.5)


def perform(folder, takes):
    """Each take is followed by a reversal, every fourth of them into a copy."""
    for first in range(0, takes, 50):
        with punchin.simulate(journal=folder) as live:
            for number in range(min(50, takes - first)):
                start = 64 + 4 * number
                live.plan_take("Bass", start=start, end=start + 2).confirm().wait()
                how = {"mode": "in-place"} if number % 4 else {"to_beat": 64 + 16 * number}
                clip = live.clip("Keys", "Phrase" if number % 4 else "Verse")
                live.plan_reverse(clip, start=2, end=6, **how).confirm()
    return punchin.audit(folder)


def peak_bytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def audit_rows():
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        audit, half = perform(root / "whole", TAKES), perform(root / "half", TAKES // 2)
        checked = audit.verify()
        assert checked.ok and checked.decided_again == checked.commands
        records, theirs = checked.records, Theirs(root / "theirs")
        theirs.write(records // 1000 * 1000, 1000)
        works = {
            "verify": lambda audit=audit: audit.verify(),
            "export": lambda audit=audit: deque(audit.export_lines(), maxlen=0),
        }
        *ours, replay_time = medians(*works.values(), theirs.replay, clock=time.process_time)
        replay_time *= records / theirs.meter.level
        theirs.app.close()
        for (name, work), taken in zip(works.items(), ours, strict=True):
            title = f"`journal {name}` of {records:,} records, against `eventsourcing`'s replay"
            yield at_least(title, *versus(records, taken, replay_time), 2)
            whole, part = (peak_bytes(partial(work, each)) for each in (audit, half))
            memory = f"{whole / 1e6:.1f} MB against {part / 1e6:.1f} MB"
            yield at_most("... peak memory, against half as many", memory, whole / part, 1.2)


def pure_rows():
    (ours, theirs, _), replays, _ = measure()
    yield at_least("Synced appends, pure-Python msgpack", *versus(APPENDS, ours, theirs), 1.3)
    yield at_least("Replay, pure-Python msgpack", *versus(EVENTS, *replays), 1.5)
