"""Write, with release 0.1 on the path, the sample of commands that once shared the write machine.

    python tests/jobs/make_format1.py

Once a release has shipped, its sample stays as it is.
"""

import json
from contextlib import suppress
from pathlib import Path

from punchin import Partial
from punchin.journal import DiskStore
from punchin.testing.simulation import Simulation

FOLDER = Path(__file__).parent / "format1"


def perform(store):
    told = {}
    with Simulation(store=store, seed=1) as simulation:
        live, simulator = simulation.connect(), simulation.simulator

        def confirm(plan):
            told[plan.command_id] = "partial"
            with suppress(Partial):
                plan.confirm()
                told[plan.command_id] = "applied"
            return plan.command_id

        def audition():
            passage = {"track_ids": ["Keys"], "start_beats": 100, "end_beats": 104}
            return confirm(live.plan("audition_arrangement_passage", **passage))

        confirm(live.plan_launch(live.clip("Keys", 0)))
        confirm(live.plan_stop())
        heard = audition()
        confirm(live.plan_stop())
        confirm(live.plan_restore(heard))
        simulator.fail("Song.loop_start", skip=1)
        confirm(live.plan_restore(audition()))
    return told


if __name__ == "__main__":
    outcomes = perform(DiskStore(FOLDER / "journal"))
    (FOLDER / "outcomes.json").write_bytes(f"{json.dumps(outcomes, indent=2)}\n".encode())
