"""`punchin journal`, as a person or a script meets it."""

import json
import shutil
import subprocess
import sys
import threading
from datetime import datetime
from pathlib import Path

import pytest
from click.testing import CliRunner

import punchin
from punchin.cli import main
from punchin.journal import DiskStore
from punchin.journal.audit.times import parse_time
from punchin.testing.server import serve_simulator


def journal(*arguments, input=None):
    return CliRunner().invoke(
        main, ["journal", *map(str, arguments)], input, catch_exceptions=False
    )


def as_json(*arguments):
    return json.loads(journal(*arguments, "--json").stdout)


@pytest.fixture
def disk(sample, home):
    return sample.copy_to(DiskStore(home / "journal"))


def test_with_live_absent_every_answer_has_an_id_and_an_outcome(sample, disk):
    listed = as_json("list")["commands"]
    tailed = [json.loads(line) for line in journal("tail", "-n", 99, "--json").stdout.splitlines()]
    exported = [json.loads(line) for line in journal("export").stdout.splitlines()]

    assert sample.told.items() <= {row["commandId"]: row["outcome"] for row in listed}.items()
    assert tailed == listed[::-1] == as_json("list", "--all")["commands"][::-1]
    assert (sample.ids.refusal, "refused") in [(r["commandId"], r["outcome"]) for r in exported]
    for command_id, outcome in sample.told.items():
        assert as_json("show", command_id[:8])["outcome"] == outcome
        assert outcome in journal("show", command_id).stdout


def test_what_ran_on_the_simulator_is_labelled(sample, disk, tmp_path):
    journal("report", "-o", tmp_path / "page.html")

    assert as_json("show", sample.ids.take)["simulated"] is True
    assert "simulated" in journal("show", sample.ids.take).stdout
    assert all("simulated" in line for line in journal("list").stdout.splitlines())
    assert "(simulated)" in (tmp_path / "page.html").read_text("utf-8")


def test_a_cut_list_says_so(sample, disk):
    assert as_json("list", "-n", 2)["more"] is True
    assert "--all" in journal("list", "-n", 2).stdout
    assert as_json("list", "-n", 1, "--unresolved")["more"] is False


def test_an_empty_journal_is_no_error(home, tmp_path):
    for arguments in (["list"], ["tail"], ["export"], ["verify"], ["prune"]):
        assert journal(*arguments).exit_code == 0
    assert journal("report", "-o", tmp_path / "page.html").exit_code == 0
    assert as_json("list")["commands"] == []
    assert not home.exists()


def test_a_folder_may_be_the_journal_or_its_home_before_or_after(sample, tmp_path):
    folder = sample.copy_to(DiskStore(tmp_path / "my show" / "journal")).folder

    assert as_json("--folder", folder, "list") == as_json("list", "--folder", folder.parent)
    assert as_json("list", "--folder", folder)["commands"]
    assert "folder above" in journal("list", "--folder", folder / sample.file.run).stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["show", "zzz"], "No command"),
        (["list", "--since", "01/02/2025"], "only one way"),
        (["list", "--since", "9" * 30 + "d"], "not a time"),
        (["list", "--folder", "no such folder"], "does not exist"),
        (["list", "--folder", __file__], "not a folder"),
        (["list", "--tool", "bogus"], "No tool has"),
        (["report", "--since", "1m", "--until", "1h"], "is after until"),
        (["prune", "--include-unresolved", "zzz"], "No command"),
        (["verify", "--catalogue", "json"], "MODULE:NAME"),
        (["verify", "--catalogue", "no_such_module:X"], "No module named"),
        (["verify", "--catalogue", "json:loads"], "not a Catalogue"),
        (["report", "-o", __file__], "left alone"),
        (["report", "-o", "no such folder/page.html"], "There is no folder"),
    ],
)
def test_bad_input_names_its_cause(disk, arguments, cause):
    result = journal(*arguments)

    assert result.exit_code != 0
    assert cause in result.stderr


def test_verify_fails_on_damage_and_not_on_a_torn_tail(sample, disk):
    offset, _ = sample.find(sample.ids.hold, "intent")
    path = disk.path(sample.file)

    path.write_bytes(sample.data[:-5])
    assert journal("verify").exit_code == 0

    path.write_bytes(sample.data[: offset + 40] + b"?" + sample.data[offset + 41 :])
    result = journal("verify")
    assert result.exit_code == 1
    assert f"{path}, offset {offset}" in result.stdout
    assert as_json("verify")["ok"] is False
    for arguments in (["list"], ["export"], ["show", sample.ids.hold]):
        assert "may be missing" in journal(*arguments).stderr


def test_names_cannot_drive_the_terminal(home):
    with punchin.simulate(journal=home / "journal") as live:
        live.simulator.user.set_track("Keys", name="[red]x\x1b[2J\ny")
        plan = live.plan_arm("track-3")
        plan.confirm()

    for output in (journal("list").stdout, journal("show", plan.command_id).stdout):
        assert "[red]x\\x1b[2J\\ny" in output
        assert "\x1b" not in output


def test_prune_asks_first(home):
    punchin.simulate(journal=home / "journal", seed=1).close()
    store = DiskStore(home / "journal")

    for answer in ("n\n", ""):
        assert journal("prune", input=answer).exit_code == 1
        assert len(store.runs()) == 1
    assert journal("prune", input="Y\n").exit_code == 0
    assert store.runs() == []


def test_beside_a_running_live_even_a_stalled_one(home):
    stalled, resume = threading.Event(), threading.Event()
    with serve_simulator(home) as simulator, punchin.connect() as live:
        armed = live.plan_arm("Keys")
        take = live.plan_take("Bass", start=64, end=512).confirm()
        stall = threading.Thread(
            target=simulator.submit, args=(lambda: (stalled.set(), resume.wait(60)),)
        )
        stall.start()
        stalled.wait(60)
        try:
            assert [row["outcome"] for row in as_json("list")["commands"]] == ["pending", "planned"]
            assert as_json("prune", "--before", "now", "--yes")["runs"] == []
        finally:
            resume.set()
            stall.join()

        assert as_json("inspect", armed.command_id[:8])["finding"] == "as_before"
        assert "not proof" in journal("inspect", take.id).stdout


def test_inspect_without_live_says_not_connected(sample, disk):
    result = journal("inspect", sample.ids.crash, "--json")

    assert (result.exit_code, json.loads(result.stdout)["error"]["code"]) == (6, "not_connected")


def test_tail_follows_a_running_live(home):
    command = [sys.executable, "-m", "punchin", "journal", "tail", "-f", "--json"]
    with serve_simulator(home), punchin.connect() as live:
        plan = live.plan_play()
        with subprocess.Popen(command, stdout=subprocess.PIPE) as tail:
            watchdog = threading.Timer(60, tail.kill)
            watchdog.start()
            try:
                outcomes = [json.loads(tail.stdout.readline())["outcome"]]
                plan.confirm()
                outcomes += [json.loads(tail.stdout.readline())["outcome"] for _ in range(2)]
            finally:
                watchdog.cancel()
                tail.kill()

    assert outcomes == ["planned", "pending", "applied"]


LIGHTS = """
from attrs import frozen
from punchin.core import *

@frozen
class Cue:
    notes: bytes = b"sixteen bytes..."

FLASH = Machine("flash", Cue, [
    Row("idle", Confirmed, "requested", "sending", do=lambda *_: [Effect("flash")]),
    Row("sending", Performed, "sent", "done"),
], ended=["done"])
CUES = Catalogue(Workflow(
    name="flash", description="", arguments=NoArguments, result=NoArguments, machine=FLASH,
    seen=Cue, bind=lambda *_: Cue(), guard=lambda *_: (), observe=lambda *_: Cue(),
    propose=lambda *_: Proposal(summary="Flash.", data=Cue()), succeeded=lambda _: True,
    report=lambda _: NoArguments(),
))

class Desk(World):
    def perform(self, effect): pass

if __name__ == "__main__":
    import punchin
    from punchin.adapters.serving import serve
    with serve(CUES, Desk(), home="show"), punchin.connect(home="show") as client:
        client.plan("flash").confirm()
"""


def test_a_catalogue_of_ones_own_gets_the_same_commands(tmp_path, monkeypatch):
    (tmp_path / "flash_cues.py").write_text(LIGHTS)
    subprocess.run([sys.executable, "flash_cues.py"], cwd=tmp_path, check=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    own = ("--folder", "show", "--catalogue", "flash_cues:CUES")

    (command,) = as_json(*own, "list")["commands"]

    assert as_json(*own, "show", command["commandId"])["steps"][0]["calls"][0]["name"] == "flash"
    assert as_json(*own, "verify")["decidedAgain"] == 1
    assert as_json("--folder", "show", "verify")["unknownTools"] == ["flash"]
    assert b"sixteen bytes...".hex() in journal(*own, "export").stdout
    assert journal(*own, "report").exit_code == 0
    assert "Flash." in (tmp_path / "punchin-journal.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("10m", "2025-01-15 11:50"),
        (" 2 Hours  ago", "2025-01-15 10:00"),
        ("1.5h", "2025-01-15 10:30"),
        ("9:05", "2025-01-15 09:05"),
        ("9 PM", "2025-01-14 21:00"),
        ("today", "2025-01-15 00:00"),
        ("Yesterday 2:30pm", "2025-01-14 14:30"),
        ("2024-12-31", "2024-12-31 00:00"),
        ("2024-12-31 8:15", "2024-12-31 08:15"),
        ("2024-12-31t08:15:00z", "2024-12-31 08:15+00:00"),
    ],
)
def test_times_are_read_as_people_type_them(typed, meant):
    assert (
        parse_time(typed, datetime(2025, 1, 15, 12)) == datetime.fromisoformat(meant).astimezone()
    )


def test_until_a_day_takes_in_that_day(sample, disk):
    day = as_json("show", sample.ids.take)["at"][:10]

    assert as_json("list", "--until", day, "--tool", "take")["commands"]


def test_python_sees_a_running_live_as_the_shell_does(home):
    audit = punchin.audit()
    with serve_simulator(home), punchin.connect() as live:
        take = live.plan_take("Bass", start=64, end=128).confirm()

        assert audit.show(take.id).outcome == as_json("show", take.id)["outcome"] == "pending"
        assert audit.prunable(datetime.now()).runs == ()
    assert [run.state for run in audit.runs()] == ["shut_down"]


def test_a_copy_is_inspected_against_the_live_that_runs_here(home, tmp_path):
    with serve_simulator(home), punchin.connect() as live:
        plan = live.plan_arm("Keys")
        plan.confirm()
        copy = shutil.copytree(home / "journal", tmp_path / "копия" / "of it")

        assert as_json("inspect", "last", "--folder", copy)["finding"] == "as_intended"
        assert punchin.audit(copy).runs()[0].state == "cut_short"  # a copy does not keep up


def test_an_extensions_commands_are_checked_with_its_file(home):
    mixer = Path(__file__).parents[2] / "examples" / "mixer.py"
    with punchin.simulate(journal=home / "journal", extensions=[mixer]) as live:
        live.handle(live.plan("mute_track_for", track_id="Bass", duration_beats=1).confirm()).wait()

    assert as_json("verify")["unchecked"] == 1
    assert as_json("verify", "--with", mixer)["decidedAgain"] == 1
