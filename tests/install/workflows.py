"""The four workflows on the built-in Set. Run as a program, it measures many rounds of them."""

import gc
import json
import sys
from types import FunctionType, ModuleType

import punchin


def run_all_four(live, beat=64):
    take = live.plan_take("Bass", start=beat, end=beat + 1).confirm().wait(30)
    assert take.range_covered
    take.finish()
    clip = live.clip("Keys", "Phrase")
    assert live.plan_reverse(clip, start=0, end=8, mode="in-place").confirm().reversal_verified
    live.plan_play().confirm()
    hold = live.plan_hold(live.clip("Pad", "Swell"), seconds=0.25).confirm().wait(30)
    assert hold.release_call_returned
    hold.finish()
    assert live.plan_return("Pad").confirm().returned
    live.plan_stop().confirm()


def objects_kept_by(root, but=None):
    """How many objects can be reached from `root`, short of code and of Live's own."""
    seen, waiting = {id(root), id(but)}, [root]
    while waiting:
        for each in gc.get_referents(waiting.pop()):
            is_code = isinstance(each, type | ModuleType | FunctionType)
            if id(each) not in seen and not is_code:
                seen.add(id(each))
                if "simulator" not in type(each).__module__:
                    waiting.append(each)
    return len(seen)


def measure(rounds, journal):
    """After each tenth of the rounds: objects kept, listeners, and reads in a round and at rest."""
    with punchin.simulate(journal=journal, seed=1) as live:
        sim = live.simulator
        sim.user.set(tempo=960)
        for number in range(1, rounds + 1):
            sim.reads.clear()
            run_all_four(live)
            sim.user.delete_clip(sim.set.track("Bass").arrangement[-1])
            sim.user.delete_take_lane("Bass", 0)
            if number % (rounds // 10) == 0:
                busy = sim.reads.total()
                sim.advance(61)
                sim.reads.clear()
                sim.advance(1)
                process = live.simulation.process
                # The refs of deleted clips are swept in batches, so they are counted apart.
                refs = process.script.world._refs
                yield {
                    "objects": objects_kept_by(process, but=refs),
                    "refs": objects_kept_by(refs),
                    "listeners": sim.listener_count,
                    "busy": busy,
                    "idle": sim.reads.total(),
                }
        assert sim.escaped == []


if __name__ == "__main__":
    print(json.dumps(list(measure(int(sys.argv[1]) // 4, sys.argv[2]))))
