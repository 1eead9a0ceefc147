"""Write the format-1 journal that every later release must open.

    python tests/journal/make_format1.py

Once a release has shipped, its sample stays as it is: that is the point of it.
"""

import json
import shutil
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from punchin import Refused
from punchin.journal import DiskStore
from punchin.testing.simulation import Simulation

FOLDER = Path(__file__).parent / "format1"


def perform(store):
    """All four workflows, a refusal, a crash and a restart. Returns each ID and its outcome.

    The outcomes are what the client was told, so they owe nothing to the audit.
    """
    told = {}
    with Simulation(store=store, seed=1) as simulation:
        live, simulator = simulation.connect(), simulation.simulator

        def confirm(name, plan):
            result = plan.confirm()
            if hasattr(result, "wait"):
                result.wait()
            told[name] = {"commandId": plan.command_id, "outcome": "applied"}
            assert live.receipt(plan.command_id).outcome == "applied"
            return plan

        confirm("take", live.plan_take("Bass", start=32, end=36))
        confirm("play", live.plan_play())
        confirm("hold", live.plan_hold(live.clip("Pad", "Swell"), seconds=2))
        simulator.advance(3)
        confirm("return", live.plan_return("Pad"))
        confirm("stop", live.plan_stop())
        phrase = live.clip("Keys", "Phrase")
        confirm("reversal", live.plan_reverse(phrase, start=2, end=6)).confirm()

        stale = live.plan_arm("Keys")
        simulator.user.set_track("Keys", name="Piano")
        simulator.advance(0.1)
        with suppress(Refused):
            stale.confirm()
        told["refusal"] = {"commandId": stale.command_id, "outcome": "refused"}
        assert live.receipt(stale.command_id).outcome == "refused"

        live.plan_play().confirm()
        idle = live.plan_stop()
        held = live.plan_hold(live.clip("Pad", "Swell"), seconds=8)
        held.confirm()
        simulator.advance(1)
        simulation.kill_script()
        told["unconfirmed"] = {"commandId": idle.command_id, "outcome": "unknown"}
        told["crash"] = {"commandId": held.command_id, "outcome": "unknown"}

        simulator.advance(5)
        simulation.start_script()
        live = simulation.connect()
        live.inspect(held.command_id)
        told["expired"] = {"commandId": live.plan_stop().command_id, "outcome": "not_executed"}
    return told


if __name__ == "__main__":
    with TemporaryDirectory() as draft:
        outcomes = perform(DiskStore(Path(draft)))
        shutil.rmtree(FOLDER, ignore_errors=True)
        shutil.copytree(draft, FOLDER / "journal")
    (FOLDER / "outcomes.json").write_bytes(f"{json.dumps(outcomes, indent=2)}\n".encode())
    (FOLDER / ".gitattributes").write_bytes(b"*.journal binary\n")
