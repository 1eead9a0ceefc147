"""What is lost, misnamed or cut short is said to be, and is never called sound."""

import shutil
from datetime import datetime

import pytest
from click.testing import CliRunner
from probes import saved_set, simulated

import punchin
from punchin.cli import main
from punchin.journal import DiskStore, frames
from punchin.journal.audit import Audit, DamageWarning, Filter
from punchin.journal.audit import audit as audit_module
from punchin.journal.audit.pruning import tombstone


def journal(*arguments, input=None):
    return CliRunner().invoke(main, ["journal", *arguments], input, catch_exceptions=False)


@pytest.fixture
def disk(sample, home):
    return sample.copy_to(DiskStore(home / "journal"))


@pytest.mark.parametrize(
    "lose",
    [
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(bytes(5000)),
        lambda path: path.unlink(),
        lambda path: path.rename(path.with_name("000001-1 (1).journal")),
        lambda path: path.parent.rename(f"{path.parent} copy"),
    ],
)
def test_a_run_that_cannot_be_read_is_named(sample, disk, lose, tmp_path):
    lose(disk.path(sample.file))

    result = journal("verify")

    assert (result.exit_code, sample.file.run in result.stdout) == (1, True)
    for arguments in (
        ["list"],
        ["export"],
        ["show", "last"],
        ["report", "-o", str(tmp_path / "a.html")],
    ):
        assert sample.file.run in journal(*arguments).stderr
    assert "may be missing" in Audit(disk).report()


def test_other_files_are_no_loss(sample, disk):
    for name in (".DS_Store", "._000001-1.journal"):
        disk.path(sample.file).with_name(name).write_text("x")
    (disk.folder / "notes.txt").write_text("x")

    assert Audit(disk).verify().ok


def test_a_run_with_no_end_is_named_everywhere_and_is_no_failure(sample, disk):
    said = f"Run {sample.file.run} crashed, or its end is lost"

    for arguments in (["verify"], ["list"], ["show", sample.ids.take]):
        result = journal(*arguments)
        assert (result.exit_code, result.output.count(said)) == (0, 1)
        assert "No damage" not in result.output
    assert said in Audit(disk).report()
    assert Audit(disk, live_runs={sample.file.run}).verify().cut_short == []


def test_a_half_pruned_run_is_named(sample, disk):
    disk.create(tombstone(sample.file.run)).close()

    assert f"{sample.file.run} is half pruned" in journal("verify").stdout


def test_a_command_that_lost_its_plan_keeps_its_place_and_is_counted(sample):
    audit = Audit(sample.store)
    order = [each.command_id for each in audit.commands()]
    offset, _ = sample.find(sample.ids.reversal, "plan")

    sample.replace(sample.data[:offset] + b"?" + sample.data[offset + 1 :])

    assert [each.command_id for each in audit.commands()] == order
    assert audit.verify().commands == sum(len(each.family) for each in audit.commands())


def test_following_shows_a_death(live, monkeypatch):
    monkeypatch.setattr(audit_module, "_POLL_SECONDS", 0)
    take = live.plan_take("Bass", start=64, end=128).confirm()
    store = live.simulation.store
    changes = Audit(store, live_runs=store.runs()).follow(alive=set)

    live.simulation.kill_script()

    died = next(changes)
    assert (died.command_id, died.outcome, died.run.state) == (take.id, "unknown", "cut_short")


@pytest.mark.parametrize("recording", [True, False])
def test_a_hold_that_was_still_playing_stays_unresolved(sample, recording):
    body = {"finding": "as_intended", "outcome": "unknown", "stillPlaying": recording}
    finding = frames.Encoder(sample.later_file.run).frame(
        99, 0.0, "finding", sample.ids.crash, body
    )
    sample.store.contents[sample.later_file].write(finding)

    assert Audit(sample.store).show(sample.ids.crash).unresolved is recording


def test_what_was_applied_and_is_gone_points_to_an_unsaved_set(live):
    plan = live.plan_arm("Keys")
    plan.confirm()
    live.simulator.user.set_track("Keys", armed=False)

    assert live.inspect(plan.command_id).finding == "as_before"
    assert "not saved" in Audit(live.simulation.store).show("last").next_step


def test_an_unknown_can_be_given_up_by_name(sample, disk, monkeypatch):
    monkeypatch.setattr(
        "punchin.adapters.client.transports.discovery.process_exists", lambda _: False
    )
    assert "--include-unresolved" in journal("prune", "--yes").stdout
    prune = ("prune", "--include-unresolved", sample.ids.crash[:6])

    asked = journal(*prune, input="n\n")

    assert f"unresolved {sample.ids.crash[:8]}" in asked.stdout
    assert f"  {sample.file.run}  2023-11-1" in asked.stdout
    assert len(disk.runs()) == 2
    assert (journal(*prune, input="y\n").exit_code, disk.runs()) == (0, [])


def test_a_plan_that_was_never_confirmed_is_counted_apart(sample):
    page = Audit(sample.store).report()

    assert "<b>1</b>unknown<" in page
    assert "<b>1</b>unknown, with no confirm<" in page
    assert page.count('<details open="">') == 1


def test_a_path_that_is_no_journal_is_an_error(sample, disk, home, tmp_path):
    with pytest.raises(FileNotFoundError):
        punchin.audit(tmp_path / "nope")
    with pytest.raises(NotADirectoryError, match="Unzip"):
        punchin.audit(shutil.make_archive(str(tmp_path / "copy"), "zip", disk.folder))
    with pytest.raises(TypeError, match=r"punchin\.audit"):
        Audit(home)
    assert punchin.audit(home).show(sample.ids.take).outcome == "applied"


def test_filters_take_the_words_that_people_use(sample):
    def ids(**wanted):
        return [each.command_id for each in Audit(sample.store).commands(Filter(**wanted))]

    assert ids(tool="Reversal") == [sample.ids.reversal]
    assert ids(outcome="refused") == [sample.ids.refusal]
    assert (ids(since="10m"), ids(until="10m")) == ([], ids(until=datetime.now()))


def test_a_folder_with_no_journal_does_not_verify(tmp_path):
    assert journal("verify", "--folder", str(tmp_path)).exit_code == 1
    assert not punchin.audit(tmp_path).verify().ok
    assert journal("verify").exit_code == 0


def test_an_empty_list_still_tells_of_a_crash(sample, disk):
    result = journal("list", "--tool", "create_track")

    assert "No commands that fit" in result.stdout
    assert f"Run {sample.file.run} crashed" in result.stderr


def test_many_crashes_take_one_line(live):
    for _ in range(3):
        live.plan_stop().confirm()
        live.simulation.kill_script()
        live.simulation.start_script()
    audit = Audit(live.simulation.store, live_runs=live.simulation.store.runs()[-1:])

    assert audit.report().count("The same goes for 2 earlier runs.") == 1


def test_what_was_applied_before_a_crash_may_not_have_been_saved(sample):
    step = Audit(sample.store).show(sample.ids.reversal).next_step

    assert "not saved" in step and "punchin journal inspect" in step


@pytest.fixture
def inspected():
    """An arm that a later run found undone."""
    with simulated(saved_set()) as live:
        plan = live.plan_arm("Keys")
        plan.confirm()
        live.simulation.kill_script()
        live.simulator.user.set_track("Keys", armed=False)
        live.simulator.advance(1)
        live.simulation.start_script()
        live.inspect(plan.command_id)
    return live.simulation.store


def test_a_list_shows_that_an_applied_command_was_found_missing(inspected):
    (command,) = Audit(inspected).commands()

    assert (command.outcome, command.finding, command.unresolved) == ("applied", "as_before", False)
    assert "1 applied, but no longer in the Set" in Audit(inspected).report()


def test_a_later_run_proves_that_an_end_was_cut_off(inspected):
    name = inspected.files(inspected.runs()[0])[0]
    assert Audit(inspected).verify().ok
    records = frames.scan_with_offsets(name.run, inspected.read(name))

    del inspected.contents[name].data[next(at for at, each in records if each.kind == "plan") :]

    audit = Audit(inspected)
    assert "its end is lost" in audit.verify().damage[0].why
    assert "its end is lost" in audit.report()
    assert [row["kind"] for row in audit.export()].count("damage") == 1
    assert audit.prunable(datetime(2999, 1, 1), may_run=lambda _: False).kept[name.run] == "damaged"


def test_a_command_whose_receipt_is_damaged_is_not_counted_as_checked(inspected):
    inspected.contents[inspected.files(inspected.runs()[0])[0]].data[-5] ^= 1

    result = Audit(inspected).verify()

    assert (result.folded, result.unchecked) == (0, 1)
    with pytest.warns(DamageWarning, match="may be missing"):
        list(Audit(inspected).commands())


def test_a_takes_account_has_the_users_own_setup_and_the_way_back(live):
    live.plan_take("Bass", 64, 65).confirm().wait()
    audit = Audit(live.simulation.store, live_runs=live.simulation.store.runs())

    assert [call.tool for call in audit.show("last").next_calls] == ["restore_setup"]
    assert "punch in: off → on" in audit.report()


@pytest.mark.parametrize("kind", ["take", "hold"])
def test_what_a_crash_left_on_keeps_it_unresolved_until_it_is_seen_off(kind):
    with simulated(saved_set()) as live:
        if kind == "take":
            handle = live.plan_take("Bass", 64, 80).confirm()
            clean_ups, left = [live.plan_stop, live.plan_restore], {"record", "punchIn"}
        else:
            live.plan_play().confirm()
            handle = live.plan_hold(live.clip("Pad", 0), 2).confirm()
            clean_ups, left = [lambda: live.plan_stop_clip(live.clip("Pad", 0))], {"clip"}
        live.sleep(1)
        live.simulation.kill_script()
        live.simulation.start_script()
        audit = Audit(live.simulation.store)
        assert audit.show(handle.id).left_on is None

        live.inspect(handle.id)
        assert left <= set(audit.show(handle.id).left_on)
        for clean_up in clean_ups:
            assert audit.show(handle.id).unresolved
            clean_up().confirm()
            live.inspect(handle.id)

        after = audit.show(handle.id)
        assert (after.outcome, after.left_on, after.unresolved) == ("unknown", (), False)
        assert "may still" not in after.next_step


def test_inspecting_a_plan_that_never_ran_makes_it_no_more_likely():
    with simulated(saved_set()) as live:
        plan = live.plan_arm("Keys")
        live.simulation.kill_script()
        live.simulation.start_script()
        live.inspect(plan.command_id)

    assert "Most likely not" in Audit(live.simulation.store).show(plan.command_id).not_known[0]


def test_a_take_that_an_unload_ended_says_what_is_unproven(live):
    take = live.plan_take("Bass", 64, 80).confirm()
    live.sleep(1)
    live.simulator.reload_scripts()

    account = Audit(live.simulation.store).show(take.id)

    assert "stop landed" in " ".join(account.not_known) and "restore yours" in account.next_step


def test_a_plan_that_a_later_run_saw_applied_is_not_called_unconfirmed(inspected):
    name = inspected.files(inspected.runs()[0])[0]
    placed = list(frames.scan_with_offsets(name.run, inspected.read(name)))

    del inspected.contents[name].data[next(at for at, each in placed if each.kind == "intent") :]

    (command,) = Audit(inspected).commands()
    account = Audit(inspected).show(command.command_id[:8])
    assert command.unresolved and account.unresolved
    assert "Most likely not" not in " ".join(account.not_known)


def test_damage_makes_no_account_surer(sample):
    for command, kind in ((sample.ids.crash, "intent"), (sample.ids.reversal, "call")):
        offset, _ = sample.find(command, kind)
        sample.replace(sample.data[:offset] + b"?" + sample.data[offset + 1 :])
        account = Audit(sample.store).show(command)

        assert account.confirmed and "It is done" not in account.next_step
