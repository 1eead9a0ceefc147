"""Holds and launch settings as the first release journaled them."""

from pathlib import Path

from punchin.journal import DiskStore
from punchin.journal.audit import Audit

AUDIT = Audit(DiskStore(Path(__file__).with_name("format1")))


def test_they_verify_fold_and_explain():
    result = AUDIT.verify()
    shown = [AUDIT.show(command.command_id) for command in AUDIT.commands()]

    assert (result.damage, result.folded) == ([], 7)
    assert sorted(each.outcome for each in shown) == ["applied"] * 5 + ["partial"] * 2
