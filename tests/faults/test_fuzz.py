"""PUNCHIN_FUZZ sets the number of wire messages for each msgpack."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from faults.bench import FULL

INPUTS = FULL or 1000


@pytest.mark.parametrize("pure_python", ["", "1"], ids=["c_msgpack", "pure_python_msgpack"])
def test_every_message_gets_a_proper_reply_and_disturbs_nobody(pure_python, tally):
    run = subprocess.run(
        [sys.executable, "-m", "faults.fuzzer", str(INPUTS)],
        cwd=Path(__file__).parents[1],
        env=os.environ | {"MSGPACK_PUREPYTHON": pure_python},
        capture_output=True,
        text=True,
        timeout=60 + INPUTS / 100,
    )

    assert run.returncode == 0, run.stderr
    report = json.loads(run.stdout)
    assert (report["unpacker"] == "msgpack.fallback") == bool(pure_python)
    reached = {"answered", "invalid_request", "invalid_arguments", "plan_mismatch", "out_of_range"}
    assert reached <= report["replies"].keys()
    tally["fuzzed wire messages"] += sum(report["replies"].values())
