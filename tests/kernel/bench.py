"""A host that is ticked by hand, on a clock and a disk that the test controls."""

from contextlib import suppress
from random import Random

from punchin.adapters.client.client import Client
from punchin.adapters.host.host import Host
from punchin.adapters.host.resources import HostResources
from punchin.journal.audit import Audit
from punchin.testing.faults import Crash, FaultyStore
from punchin.testing.loopback import Loopback, LoopbackTransport


class Bench:
    def __init__(self, catalogue, world):
        self.catalogue, self.world = catalogue, world
        self.seconds, self.log, self.store = 0.0, [], FaultyStore()
        loopback = Loopback(self.now, self.tick)
        self._resources = HostResources(
            store=self.store, listen=loopback.listen, clock=self, ids=Random(0)
        )
        self.client = Client(LoopbackTransport(loopback))
        self.restart()

    def now(self):
        return self.seconds

    def epoch(self):
        return 1_700_000_000.0 + self.seconds

    def restart(self):
        """As after a kill: the last host has no last word, and the new one has not ticked."""
        self.host = Host(self.catalogue, self.world, self._resources, log=self.log.append)

    def tick(self, seconds=0.01):
        self.seconds += seconds
        self.host.tick()

    def run(self, tool, **arguments):
        plan = self.client.plan(tool, **arguments)
        plan.confirm()
        return plan.command_id

    def crash(self, when, work):
        """Die at the first disk I/O after which `when(io)` holds."""

        def die(io):
            if when(io):
                raise Crash

        self.store.after.append(die)
        with suppress(Crash):
            work()
            raise AssertionError("It never crashed.")
        self.store.after.remove(die)
        self.restart()

    def outcome(self, command_id):
        return self.host.engine.index.find(command_id).outcome

    def commands(self):
        """Oldest first, each followed by its subcommands."""
        newest_first = [*Audit(self.store, self.catalogue).commands()]
        return [each for command in newest_first[::-1] for each in command.family]

    def verifies(self):
        result = Audit(self.store, self.catalogue).verify()
        return result.ok and result.decided_again == result.commands
