"""Run `punchin check` on a scratch copy of Punchin for each seeded bug and seed.

    python tests/seeded_bugs/hunt.py [BUG ...] [--seeds 1 2 3] [--every-seed] [--exitfirst]

A BUG is a name, or a pattern such as "take_*". Its hunt ends at the first seed that catches it.
A bug counts as caught only if the script that finds it breaks no invariant without it.
"""

import argparse
import fnmatch
import json
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bugs import BUGS

ROOT = Path(__file__).resolve().parents[2]
NOT_SOURCE = shutil.ignore_patterns(".*", "tests", "docs", "benchmarks", "build", "*venv*")


def python(folder, *arguments, script=None):
    """Run with `folder/punchin` ahead of any installed copy."""
    return subprocess.run(
        [sys.executable, *arguments],
        cwd=folder,
        env={**os.environ, "PYTHONPATH": str(folder), "PYTHONUTF8": "1"},
        input=script,
        capture_output=True,
        encoding="utf-8",
    )


def verdict(sound, broken, seed, steps):
    options = ("--json", "--no-shrink", f"--seed={seed}", f"--steps={steps}")
    run = python(broken, "-m", "punchin", "check", *options)
    if not run.stdout:
        return False, f"the check itself failed:\n{run.stderr}"
    report = json.loads(run.stdout)
    if report["passed"]:
        return False, f"nothing in {report['steps']} steps"
    found = report["violation"]
    control = python(sound, "-", script=found["script"])
    # Without the bug, a plan that the script goes on to confirm may rightly be refused.
    if control.returncode and "errors.Inapplicable: " not in control.stderr.splitlines()[-1]:
        return False, f"FAILS WITHOUT THE BUG TOO: {control.stderr.splitlines()[-1]}"
    return True, f"{found['invariant']} at step {report['steps']}"


def hunt(bug, sound, given):
    """Whether any seed catches it, or every seed. It stops as soon as that is known."""
    broken = sound.parent / bug.name
    shutil.copytree(sound, broken)
    path, patched = bug.patch(broken / "punchin")
    path.write_text(patched, "utf-8")
    caught, notes = True, []
    for seed in given.seeds:
        caught, note = verdict(sound, broken, seed, given.steps)
        notes.append(f"seed {seed}, {note}")
        if caught != given.every_seed:
            break
    shutil.rmtree(broken)
    print(f"{'caught' if caught else 'MISSED'} {bug.name}: {'; '.join(notes)}", flush=True)
    return caught


def main():
    known = {bug.name: bug for bug in BUGS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bugs", nargs="*", metavar="BUG")
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3])
    parser.add_argument("--steps", type=int, default=30_000, help="give up after this many")
    parser.add_argument("--every-seed", action="store_true", help="each seed must catch each bug")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="checks to run at once")
    parser.add_argument("-x", "--exitfirst", action="store_true", help="stop at the first miss")
    given = parser.parse_args()
    if unknown := [each for each in given.bugs if not fnmatch.filter(known, each)]:
        parser.error(f"there is no {', '.join(unknown)}; there are {', '.join(known)}")
    chosen = [bug for bug in BUGS if any(fnmatch.fnmatch(bug.name, p) for p in given.bugs or "*")]
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(given.jobs) as pool:
        sound = Path(scratch, "sound")
        shutil.copytree(ROOT, sound / "punchin", ignore=NOT_SOURCE)
        python(sound, "-m", "compileall", "-q", "punchin")
        caught = 0
        for found in pool.map(lambda bug: hunt(bug, sound, given), chosen):
            caught += found
            if given.exitfirst and not found:
                pool.shutdown(cancel_futures=True)
                break
    print(f"{caught} of {len(chosen)} bugs were caught{' on every seed' * given.every_seed}.")
    return caught < len(chosen)


if __name__ == "__main__":
    sys.exit(main())
