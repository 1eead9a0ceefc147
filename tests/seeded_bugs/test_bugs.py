import subprocess
import sys
from pathlib import Path

import pytest
from seeded_bugs.bugs import BUGS

HERE = Path(__file__).parent


@pytest.mark.parametrize("bug", BUGS, ids=lambda bug: bug.name)
def test_a_seeded_bug_still_applies(bug):
    path, patched = bug.patch(HERE.parents[1])

    compile(patched, path, "exec")


def test_a_stale_bug_fails_loudly(tmp_path):
    with pytest.raises(LookupError, match="stale"):
        BUGS[0].patch(tmp_path)


def test_the_hunt_catches_a_bug_in_a_scratch_copy():
    command = [sys.executable, HERE / "hunt.py", "effect_before_intent", "--seeds", "1"]

    run = subprocess.run(command, capture_output=True, text=True)

    assert run.returncode == 0, run.stdout + run.stderr
    assert "intent_first" in run.stdout
