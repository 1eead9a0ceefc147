"""Auditions, restores and stops that release 0.1 journaled fold on today's machines."""

import json
from pathlib import Path

from punchin.journal import DiskStore
from punchin.journal.audit import Audit

FOLDER = Path(__file__).with_name("format1")
TOLD = json.loads((FOLDER / "outcomes.json").read_bytes())


def test_they_verify_and_keep_their_outcomes():
    audit = Audit(DiskStore(FOLDER / "journal"))

    result = audit.verify()

    assert result.damage == [] and result.folded == result.commands == len(TOLD)
    assert {id: audit.show(id).outcome for id in TOLD} == TOLD
