import os
from collections import Counter

import pytest


@pytest.fixture
def tally(record_property):
    """Count the faults that a test really caused, for the summary of a full run."""
    counts = Counter()
    yield counts
    record_property("faults", dict(counts))


def pytest_terminal_summary(terminalreporter):
    totals = Counter()
    for report in terminalreporter.stats.get("", ()):
        if report.when == "teardown":
            totals.update(dict(report.user_properties).get("faults", {}))
    if os.environ.get("PUNCHIN_FUZZ") and totals:
        terminalreporter.section("faults caused")
        for name, count in sorted(totals.items()):
            terminalreporter.line(f"{count:>9,}  {name}")
