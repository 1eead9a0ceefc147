"""Scenario scripts: lines of Python, each followed by what it made happen.

    # The rule that this scenario shows
    > advance(1)
      events  what the journal recorded for the command
      writes  the calls that reached the simulated Live
      status  the command's last journaled receipt
      truth   the simulated Live itself

A line is left out when it has no news. After a change in behaviour, run the tests with
PUNCHIN_REWRITE=1 and review the scripts as a diff.
"""

import os
import re
from dataclasses import fields
from random import Random

from rows import rows_missed, rows_taken

import punchin
from punchin.journal import JournalReader, MemoryStore
from punchin.simulator import Switches, builtin_set

SETTINGS = {
    "defaults": Switches(),
    **dict(Switches.variants()),
    **{f"random {seed}": Switches.random(Random(seed)) for seed in range(4)},
}


def _all_moved(choice):
    """Every switch but the version at its first, second or third other value."""
    others = {each.name: each.metadata["others"] for each in fields(Switches)}
    del others["live_version"]
    return Switches(**{name: each[min(choice, len(each) - 1)] for name, each in others.items()})


# Few settings that between them give every switch every value, on a Live with take lanes.
EVERY_VALUE = {"defaults": Switches(), **{f"all moved {n}": _all_moved(n) for n in range(3)}}


def settings(*beginnings):
    """The defaults, and the settings whose names begin so."""
    return {n: each for n, each in SETTINGS.items() if n.startswith(("defaults", *beginnings))}


def check_scripts(path, machine, scenario_class):
    """Every scenario must come out as written, and together they must take every row."""
    written, played, taken = path.read_text("utf-8"), [], set()
    for script in written.strip().split("\n\n"):
        with scenario_class() as scenario:
            played.append("\n".join(scenario.play(script)))
        taken |= rows_taken(machine, scenario.store)
    text = "\n\n".join(played) + "\n"
    if os.environ.get("PUNCHIN_REWRITE"):
        path.write_text(text, "utf-8")
    else:
        assert text.splitlines() == written.splitlines()
    assert rows_missed(machine, taken) == []


def writes(calls):
    """Native calls as text, such as `record_mode(True)`."""
    return [f"{call.name.partition('.')[2]}({', '.join(map(str, call.args))})" for call in calls]


class Scenario:
    """A script calls this object's methods, and the simulator's, by their bare names."""

    def __init__(self):
        self.store = MemoryStore()
        self.live = self.sim = self.handle = None
        self._shown = {"events": 0, "writes": 0}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.live.close()
        assert not self.sim.escaped, self.sim.escaped
        assert all(line.endswith(("ready.", "stopped.")) for line in self.sim.log), self.sim.log

    def __getitem__(self, name):
        for owner in (self, self.sim):
            if hasattr(owner, name):
                return getattr(owner, name)
        raise KeyError(name)

    def given(self, **switches):
        """Open the built-in Set. A script with no switches to move can leave this out."""
        self.live = punchin.simulate(switches=Switches(**switches), journal=self.store, seed=1)
        self.sim = self.live.simulator

    def cancel(self):
        """Ask for an early end, and do not wait for it."""
        arguments = {self.handle.kind.id_name: self.handle.id, "cancel": True}
        self.live.plan(self.handle.kind.finisher, **arguments).confirm()

    def until(self, event):
        """Tick until the command's latest event is this one."""
        for _ in range(1000):
            if self._events()[-1] == event:
                return
            self.sim.step()
        raise AssertionError(f"{event} never came: {self._events()}")

    def hush(self):
        """Leave what has happened so far out of the script."""
        list(self._news())

    def load_another_set(self):
        self.sim.open_set(builtin_set())

    def truth(self):
        raise NotImplementedError

    def play(self, script):
        if not re.search(r"^> given\(", script, re.M):
            self.given()
        for line in script.splitlines():
            if not line.startswith(" "):
                yield line
            if line.startswith(">"):
                try:
                    exec(line[2:], {}, self)
                except punchin.Refused as refused:
                    yield f"  refused {' '.join(refused.codes)}"
                except punchin.Partial:
                    yield "  raised  Partial"
                yield from self._news() if self.handle else ()

    def _news(self):
        for label, items in (("events", self._events()), ("writes", writes(self.sim.calls))):
            if new := items[self._shown[label] :]:
                yield f"  {label:8}{' '.join(new)}"
            self._shown[label] = len(items)
        for label, text in (("status", self._status()), ("truth", self.truth())):
            if text != self._shown.get(label):
                yield f"  {label:8}{text}"
            self._shown[label] = text

    def _records(self, kind):
        records = JournalReader(self.store).of_command(self.handle.id)
        return [record.body for record in records if record.kind == kind]

    def _events(self):
        return [name for name, _ in self._records("event")]

    def _status(self):
        receipt = self._records("receipt")[-1]["observed"]
        return " ".join(filter(None, (receipt[key] for key in ("outcome", "status", "reason"))))
