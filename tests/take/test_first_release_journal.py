"""Takes that the first release journaled, with a count-in and each kind of ending, still read."""

import json
from pathlib import Path

from punchin.journal import DiskStore
from punchin.journal.audit import Audit

FOLDER = Path(__file__).with_name("format1")


def test_they_verify_and_end_as_their_client_was_told():
    audit = Audit(DiskStore(FOLDER / "journal"))
    result = audit.verify()

    assert (result.damage, result.folded) == ([], result.commands)
    for told in json.loads((FOLDER / "outcomes.json").read_bytes()).values():
        shown = audit.show(told["commandId"])
        assert (shown.outcome, shown.status) == (told["outcome"], told["status"])
