"""Clean-up after a restart, on the tutorial's fog machine."""

import socket
import subprocess
import sys
from contextlib import contextmanager
from datetime import UTC, datetime

import attrs
import pytest

import punchin
from punchin.adapters.host.connection import publish, read_connections
from punchin.adapters.host.host import Host
from punchin.adapters.host.resources import HostResources
from punchin.adapters.serving import serve
from punchin.core import Catalogue, Claims, Subcommand, composition
from punchin.journal.audit import Audit
from punchin.testing.checks import Violation, WorldScenario, check_catalogue

from .bench import Bench
from .tutorial import DECLARATION, declared

RESTARTED = 'switch_off([*ON, "starting", "stopping"], Restarted, "restarted"),'
fog = declared()


class Counting(fog.Fogger):
    name = "stage left"

    def __init__(self):
        self.effects = []

    def perform(self, effect):
        self.effects.append(effect.name)
        super().perform(effect)

    def identity(self):
        return self.name.lower()


def killed_in_mid_burst(catalogue=fog.EFFECTS):
    bench = Bench(catalogue, Counting())
    bench.run("fog", seconds=60)
    bench.restart()
    return bench


def restart_twice(bench):
    for _ in range(2):
        bench.restart()
        bench.tick()


def test_the_first_tick_cleans_up_as_a_new_command_and_no_later_start_does():
    bench = killed_in_mid_burst()

    bench.tick()
    assert not bench.world.on
    restart_twice(bench)

    old, new = bench.commands()
    assert bench.world.effects == ["fog_on", "fog_off"]
    assert (old.outcome, old.recovered_by, old.finding) == ("unknown", new.command_id, None)
    assert (new.status, new.final, new.recovers) == ("off", True, old.command_id)
    assert bench.verifies() and not bench.log


@pytest.mark.parametrize("records", range(2, 12))
def test_a_clean_up_that_is_cut_short_is_recovered_in_turn(records):
    bench = killed_in_mid_burst()
    last = bench.store.count + records

    bench.crash(lambda io: io.number >= last, bench.tick)
    bench.world.on = True
    restart_twice(bench)

    assert bench.world.effects == ["fog_on", "fog_off", "fog_off"]
    assert bench.commands()[-1].status == "off" and bench.verifies()


def test_a_broken_disk_does_not_prevent_it():
    bench = killed_in_mid_burst()
    bench.store.fail("full_disk")

    bench.tick()
    assert not bench.world.on
    bench.store.heal()
    bench.tick(60)
    restart_twice(bench)

    assert bench.world.effects == ["fog_on", "fog_off"] and bench.verifies()


def test_a_journal_that_could_not_be_read_is_searched_at_the_next_start(monkeypatch):
    def unreadable(_):
        raise OSError("busy")

    bench = killed_in_mid_burst()
    with monkeypatch.context() as patch:
        patch.setattr(bench.store, "read", unreadable)
        bench.tick()
    assert bench.world.on and "busy" in bench.log[0]

    restart_twice(bench)

    assert bench.world.effects == ["fog_on", "fog_off"]


def test_it_waits_for_its_own_world():
    bench = killed_in_mid_burst()
    bench.world.name = "stage right"
    restart_twice(bench)
    bench.world.name = None
    restart_twice(bench)
    assert bench.world.on

    bench.world.name = "stage left"
    bench.tick()

    assert not bench.world.on


def test_a_clean_up_holds_what_the_old_command_held():
    rules = attrs.evolve(fog.RUN_FOG.handle, most_running=2)
    claiming = attrs.evolve(fog.RUN_FOG, handle=rules, claims=lambda _: Claims(["fog"], ["fog"]))
    bench = killed_in_mid_burst(Catalogue(claiming))
    bench.world.perform = lambda _: None

    with pytest.raises(punchin.Refused, match="It is on"):
        bench.run("fog", seconds=1)


def test_a_clean_up_starts_no_subcommand():
    again = composition.start(Subcommand("fog", {"seconds": 1}))
    rows = [
        attrs.evolve(row, do=lambda *_: [again]) if row.event == "restarted" else row
        for row in fog.FOG.rows
    ]
    machine = fog.Machine("fog", fog.Fog, rows, ended=["off"])
    rules = attrs.evolve(fog.RUN_FOG.handle, most_running=2)
    bench = killed_in_mid_burst(Catalogue(attrs.evolve(fog.RUN_FOG, machine=machine, handle=rules)))

    bench.tick()

    assert bench.world.effects == ["fog_on"]


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        (RESTARTED.replace(', "starting"', ""), "'starting' has no row for Restarted"),
        (RESTARTED.replace('"),', '", when=max),'), "last, unguarded row for Restarted"),
        (
            'Row([*ON, "starting", "stopping"], Restarted, "again", "idle"),',
            "'requested' can follow a restart",
        ),
    ],
)
def test_a_table_that_could_miss_a_restart_or_carry_on_is_refused(rows, said):
    with pytest.raises(ValueError, match=said):
        declared(RESTARTED, rows)


@pytest.mark.parametrize(("catalogue", "runs_read"), [(fog.EFFECTS, 1), (fog.LIGHTS, 0)])
def test_a_start_reads_back_no_further_than_it_must(catalogue, runs_read, monkeypatch):
    bench, read = Bench(catalogue, Counting()), set()
    for _ in range(3):
        restart_twice(bench)
    bench.restart()
    really_read = bench.store.read
    monkeypatch.setattr(bench.store, "read", lambda name: read.add(name.run) or really_read(name))

    bench.tick()

    assert len(read) == runs_read


def test_pruning_keeps_the_clean_up_for_as_long_as_its_command():
    bench = killed_in_mid_burst()
    bench.tick()
    bench.host.close()

    audit = Audit(bench.store, fog.EFFECTS)

    assert audit.prunable(datetime.now(UTC), may_run=lambda _: False).runs == ()


# The model check


def test_the_check_proves_it_under_crashes():
    calls = [("fog", {"seconds": 0.2}), ("extend_fog", {"seconds": 0.1})]
    calls.append(("cancel_all_workflows", {}))
    at_rest = [lambda fogger: not fogger.on]

    report = check_catalogue(fog.EFFECTS, fog.Fogger, calls, at_rest=at_rest, steps=500, seed=1)

    assert report.faults.counts["crash"]
    assert report.transitions.counts.keys() >= {
        "fog: restarted on restarted", "fog: time_up on elapsed", "fog: extended on extend"
    }  # fmt: skip


def test_the_check_fails_a_machine_with_no_row_for_a_restart():
    def kill_in_mid_burst(catalogue):
        with WorldScenario(catalogue, fog.Fogger, at_rest=[lambda fogger: not fogger.on]) as s:
            s.run("burst", "fog", seconds=60)
            s.kill()
            s.wait(0.1)

    kill_in_mid_burst(fog.EFFECTS)
    with pytest.raises(Violation, match="your_invariant"):
        kill_in_mid_burst(declared(RESTARTED, "").EFFECTS)


def test_the_check_catches_an_engine_that_cleans_up_twice(monkeypatch):
    def any_intent(_, record, __):
        return record.kind == "intent" and record.body["tool"] == "fog"

    monkeypatch.setattr("punchin.core.engine.recovery.Recovery._is_unfinished", any_intent)

    twice = pytest.raises(Violation, match=r"at_most_once|intent_first")
    with twice, WorldScenario(fog.EFFECTS, fog.Fogger) as s:
        s.run("burst", "fog", seconds=60)
        for _ in range(2):
            s.kill()
            s.wait(0.1)


# Real processes


@contextmanager
def server_in_mid_burst(home):
    program = f"""{DECLARATION}
import sys
from punchin.adapters.serving import serve
with serve(EFFECTS, Fogger(), {str(home)!r}):
    print(flush=True)
    sys.stdin.read()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program], **pipes) as server:
        server.stdout.readline()
        with punchin.connect() as client:
            client.plan("fog", seconds=600).confirm()
        yield
        server.kill()


def is_on_after_one_tick(home, **options):
    fogger = fog.Fogger()
    fogger.on = True
    host = Host(fog.EFFECTS, fogger, HostResources.at(home), **options)
    host.tick()
    host.close()
    return fogger.on


def test_a_server_is_left_alone_while_it_lives_and_cleaned_up_after_once_it_is_killed(home):
    with server_in_mid_burst(home):
        assert is_on_after_one_tick(home)
    (stale,) = read_connections(home)

    assert is_on_after_one_tick(home, simulated=True)

    with socket.create_server(("127.0.0.1", 0)) as stranger:
        publish(home, attrs.evolve(stale, port=stranger.getsockname()[1]))
        assert not is_on_after_one_tick(home)

    assert is_on_after_one_tick(home)
    verified = punchin.audit(home, fog.EFFECTS).verify()
    assert (verified.ok, verified.decided_again) == (True, 2)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows deletes no file that is open")
def test_a_run_with_no_lock_is_judged_by_its_port_even_a_fixed_one(home):
    with server_in_mid_burst(home):
        next((home / "running").iterdir()).unlink()
        assert is_on_after_one_tick(home)
    (stale,) = read_connections(home)
    (home / "settings.json").write_text(f'{{"port": {stale.port}, "secret": "{stale.secret}"}}')

    assert not is_on_after_one_tick(home)


def test_two_servers_in_one_process_leave_each_other_alone(home):
    with serve(fog.EFFECTS, fog.Fogger(), home), punchin.connect() as client:
        client.plan("fog", seconds=600).confirm()

        assert is_on_after_one_tick(home)


def test_a_long_search_is_spread_over_ticks_and_the_newest_command_does_not_wait():
    bench = Bench(fog.EFFECTS, Counting())
    for _ in range(100):
        bench.run("fog", seconds=1)
        for _ in range(4):
            bench.tick(0.5)
    bench.run("fog", seconds=60)
    bench.restart()
    read, backwards = [], bench.host.engine.index.archive.backwards

    def slowly(*arguments):
        for record in backwards(*arguments):
            bench.seconds += 0.0001
            read.append(record)
            yield record

    bench.host.engine.index.archive.backwards = slowly

    bench.tick()
    in_the_first = len(read)
    assert not bench.world.on
    for _ in range(50):
        bench.tick()
    assert in_the_first < len(read) / 4
    assert sum(record.kind == "intent" for record in read) == 101
