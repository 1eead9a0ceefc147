"""One suite for both stores, through the writer and the reader."""

import errno
import os
import shutil
import stat
import sys
from itertools import count
from types import SimpleNamespace as Module

import pytest

import punchin
from punchin.journal import DiskStore, FileName, JournalReader, JournalWriter, frames
from punchin.journal.audit import Audit
from punchin.testing.faults import DISK_FAULTS, FaultyStore
from punchin.testing.server import serve_simulator

RUN, LATER_RUN = "aaaaaaaaaaaa", "bbbbbbbbbbbb"


class Clock:
    def __init__(self):
        self.now = self.epoch = count(1_700_000_000.0).__next__


def writer_for(store, run=RUN, **options):
    return JournalWriter(store, run, Clock(), **options)


def begin(writer):
    command = f"0000abcd-{writer.run}-{writer.next_sequence}"
    texts = dict.fromkeys(("tool", "world", "argumentsDigest", "planHash"), "x")
    plan = {"summary": "Do it.", "targets": [], "changes": []}
    return writer.append("plan", command, {**texts, "plan": plan})


def end(writer, plan):
    return writer.append(
        "receipt", plan.command, {"tool": "x", "outcome": "refused", "final": True}
    )


def names(store):
    return [name for run in store.runs() for name in store.files(run)]


def stored(store):
    return [(row["run"], row["sequence"]) for row in Audit(store).export()]


def test_records_come_back_as_they_went_in(store):
    writer = writer_for(store)
    plan = begin(writer)
    facts = {"name": "Bäss 低音 🎹\n", "rows": b"\xffPJ\0", "beat": 1 / 3, "none": None}
    event = writer.append("event", plan.command, ["seen", facts])

    assert JournalReader(store).of_command(plan.command) == [plan, event]


def test_files_are_bounded_and_a_command_is_found_across_them(store):
    writer = writer_for(store, file_bytes=500)
    long = begin(writer)
    short = [[plan := begin(writer), end(writer, plan)] for _ in range(30)]
    receipt = end(writer, long)
    writer.close()
    reader = JournalReader(store)

    assert len(names(store)) > 10
    assert max(len(store.read(name)) for name in names(store)) < 700
    assert reader.of_command(long.command) == [long, receipt]
    assert [reader.of_command(plan.command) for plan, _ in short] == short
    assert stored(store) == [(RUN, sequence) for sequence in range(1, 63)]


def test_a_later_run_leaves_earlier_files_alone_and_look_ups_span_both(store):
    first = writer_for(store)
    old = begin(first)
    before = {name: store.read(name) for name in names(store)}

    new = begin(writer_for(store, LATER_RUN))

    reader = JournalReader(store)
    assert {name: store.read(name) for name in before} == before
    assert reader.latest("plan") == [old, new]
    assert (reader.of_command(old.command), reader.of_command(new.command)) == ([old], [new])


def test_a_stream_of_one_kind_resumes_from_any_position(store):
    writer = writer_for(store, file_bytes=500)
    receipts = [end(writer, begin(writer)) for _ in range(20)]
    reader, streamed = JournalReader(store), []

    while more := reader.after(RUN, streamed[-1].sequence if streamed else 0, "receipt"):
        streamed += more

    assert streamed == receipts


@pytest.mark.parametrize("once", [True, False])
@pytest.mark.parametrize("fault", DISK_FAULTS)
def test_after_a_disk_fault_a_fresh_file_has_what_was_at_risk(store, fault, once):
    faulty = FaultyStore(store)
    writer = writer_for(faulty)
    plan = begin(writer)
    writer.sync()
    unsynced = begin(writer)
    faulty.fail(fault, once=once)

    receipt = end(writer, plan)
    for _ in range(3):
        writer.sync()
    assert once or writer.fault
    faulty.heal()
    late = end(writer, unsynced)

    assert writer.sync()
    assert faulty.struck[fault]
    assert len(names(store)) > 1
    assert JournalReader(store).of_command(plan.command) == [plan, receipt]
    assert JournalReader(store).of_command(unsynced.command) == [unsynced, late]
    assert stored(store) == [(RUN, sequence) for sequence in range(1, 5)]
    assert Audit(store).verify().ok
    assert [each.outcome for each in Audit(store).commands()] == ["refused", "refused"]


def test_a_record_that_only_the_failed_file_has_is_still_read(store):
    faulty = FaultyStore(store)
    writer = writer_for(faulty)
    plan = begin(writer)
    writer.sync()
    receipt = end(writer, plan)
    store.create(FileName(RUN, 2, receipt.sequence)).close()

    assert JournalReader(store).of_command(plan.command) == [plan, receipt]
    assert [each.outcome for each in Audit(store).commands()] == ["refused"]


@pytest.mark.parametrize("lost", [0, 3])
def test_a_lost_file_is_damage(store, lost):
    writer = writer_for(store, file_bytes=500)
    for _ in range(20):
        end(writer, begin(writer))
    gone, following = names(store)[lost : lost + 2]

    store.delete(gone)

    (problem,) = Audit(store).verify().damage
    assert problem.why == f"records {gone.first} to {following.first - 1} are missing"


def test_a_file_is_never_created_twice(store):
    store.create(FileName(RUN, 1, 1)).close()

    with pytest.raises(FileExistsError):
        store.create(FileName(RUN, 1, 1))


def test_another_runs_bytes_never_pass_for_this_ones(store):
    begin(writer_for(store))
    copy = store.create(FileName(LATER_RUN, 1, 1))
    copy.write(store.read(names(store)[0]))
    copy.close()

    assert [record.run for record in JournalReader(store).latest("plan")] == [RUN]


def test_a_newer_format_is_named_and_not_guessed_at(store, monkeypatch):
    monkeypatch.setattr("punchin.journal.writer.FORMAT", frames.FORMAT + 1)
    writer = writer_for(store)
    plan = end(writer, begin(writer))
    listing = Audit(store).commands()

    assert JournalReader(store).of_command(plan.command) == []
    assert list(listing) == []
    assert listing.damage.why == "format 2 needs a later release of Punchin"
    assert Audit(store).verify().damage == [listing.damage]


def test_reads_and_quiet_ticks_add_nothing(store):
    with punchin.simulate(journal=store) as live:
        take = live.plan_take("Bass", start=64, end=128).confirm()
        live.simulator.advance(1)
        before = [store.read(name) for name in names(store)]

        live.notes(live.clip("Keys", "Phrase"))
        live.receipt(take.id)
        live.simulator.advance(5)

        assert live.take(take.id).status == "recording"
        assert [store.read(name) for name in names(store)] == before


def test_files_are_the_owners_alone_and_hold_no_secret(home):
    secret = "a secret of enough length"
    home.mkdir()
    (home / "settings.json").write_text(f'{{"secret": "{secret}"}}')
    with serve_simulator(home), punchin.connect() as live:
        live.plan_play().confirm()
        assert secret in next((home / "connections").iterdir()).read_text()
    store = DiskStore(home / "journal")
    (name,) = names(store)

    assert b"transport_play" in store.read(name)
    assert secret.encode() not in store.read(name)
    if sys.platform != "win32":
        paths = (store.folder, store.path(name).parent, store.path(name))
        assert [stat.S_IMODE(path.stat().st_mode) for path in paths] == [0o700, 0o700, 0o600]


@pytest.mark.parametrize("notices", [JournalWriter.tick, JournalWriter.sync])
@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot delete an open file")
def test_a_deleted_journal_carries_on_in_a_fresh_file(tmp_path, notices):
    store = DiskStore(tmp_path / "home" / "journal")
    writer = writer_for(store)
    plan = begin(writer)
    shutil.rmtree(tmp_path / "home")

    notices(writer)
    receipt = end(writer, plan)

    assert writer.fault is None
    assert JournalReader(store).of_command(plan.command) == [plan, receipt]


@pytest.mark.parametrize(
    ("barrier", "synced", "falls_back"),
    [(0, True, False), (errno.ENOTSUP, True, True), (None, True, True), (errno.EIO, False, False)],
)
def test_macos_syncs_with_a_barrier_where_it_can(
    tmp_path, monkeypatch, barrier, synced, falls_back
):
    def fcntl(_, command):
        assert command == 85
        if barrier:
            raise OSError(barrier, "no")

    writer, plain_syncs = writer_for(DiskStore(tmp_path)), []
    begin(writer)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        patch.setitem(sys.modules, "fcntl", None if barrier is None else Module(fcntl=fcntl))
        patch.setattr(os, "fdatasync", plain_syncs.append, raising=False)

        assert (writer.sync(), bool(plain_syncs)) == (synced, falls_back)
    writer.close()
