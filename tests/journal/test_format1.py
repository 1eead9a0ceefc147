"""Every release opens the journal that the first one wrote."""

import json
import re
from pathlib import Path

from punchin.core.kernel.projections import look_up
from punchin.journal import DiskStore, JournalReader, frames
from punchin.journal.audit import Audit

FOLDER = Path(__file__).with_name("format1")
STORE = DiskStore(FOLDER / "journal")
TOLD = json.loads((FOLDER / "outcomes.json").read_bytes())


def test_it_verifies_and_every_command_folds():
    result = Audit(STORE).verify()

    assert (result.damage, result.torn_tails) == ([], [])
    assert result.folded == result.commands >= len(TOLD)


def test_each_command_has_the_outcome_that_its_client_was_told():
    listed = {command.command_id: command.outcome for command in Audit(STORE).commands()}

    for told in TOLD.values():
        assert listed[told["commandId"]] == told["outcome"]
        assert Audit(STORE).show(told["commandId"]).outcome == told["outcome"]
        assert look_up(JournalReader(STORE), told["commandId"]).outcome == told["outcome"]


def test_its_reversal_still_says_which_notes_moved():
    notes = Audit(STORE).show(TOLD["reversal"]["commandId"]).notes.moving

    assert [(note.start_before, note.start_seen) for note in notes[:2]] == [(2, 5.5), (3, 4)]


def test_the_reader_in_the_manual_reads_it_whole():
    page = (FOLDER.parents[2] / "docs" / "journal-format.md").read_text("utf-8")
    reader = {}
    exec(re.search(r"^```python\n(.*?)^```", page, re.M | re.S)[1], reader)

    for run in STORE.runs():
        for name in STORE.files(run):
            theirs = [
                (s, at, id, body) for s, at, _, id, body in reader["read"](run, STORE.read(name))
            ]
            ours = [
                (r.sequence, r.at, r.command, r.body) for r in frames.scan(run, STORE.read(name))
            ]
            assert theirs == ours
