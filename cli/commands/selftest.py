"""`punchin selftest`."""

from __future__ import annotations

import json
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ...adapters.host.home import home
from ..failures import Exit
from .install import say

if TYPE_CHECKING:
    from ...remote_script.setup.selftest import Scratch, Step


@click.command()
@click.option(
    "--report",
    "path",
    type=click.Path(dir_okay=False, path_type=Path),
    default=lambda: time.strftime("punchin-selftest-%Y%m%d-%H%M%S.json"),
    help="The file to write. By default, a new one in this folder.",
)
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
def selftest(path: Path, yes: bool) -> None:
    """Run the four workflows on a scratch Set, and write a report to share."""
    from ...adapters.client.live import connect
    from ...remote_script.setup.doctor import take_pulse
    from ...remote_script.setup.report import report
    from ...remote_script.setup.selftest import INTENT, Selftest, survey

    if path.exists():
        raise click.BadParameter(f"{str(path)!r} exists already.", param_hint="--report")
    with connect() as live:
        survey(live)
        say("The open Set is a scratch Set. Turn your speakers down. The selftest will:")
        for intent in INTENT:
            say(f"  - {intent}")
        if not yes:
            click.confirm("Go ahead?", abort=True)
        # Another Set may have been opened while the question stood.
        state, pulse, scratch = live.state(), take_pulse(live), survey(live)
        expected, seen, interrupted = _on_the_simulator(scratch), [], True
        with path.open("x", encoding="utf-8") as file:
            with suppress(KeyboardInterrupt):
                for step in Selftest(live, scratch).steps():
                    seen.append(step)
                    say(f"{step.outcome:10} {step.name:9} {step.problem or ''}".rstrip())
                interrupted = False
            content = report(state, pulse, scratch, seen, expected, home())
            json.dump(content, file, indent=2)
    say(f"Differences from the simulator: {len(content['differences'])}")
    for each in content["differences"]:
        say("  {step}, {fact}: {live} in Live, {simulator} in the simulator".format(**each))
    if state.simulated:
        say("This Live was itself simulated, so the report says nothing of the real one.")
    say(f"Wrote {path}, which is safe to share. Close the Set without saving.")
    if not content["passed"]:
        raise SystemExit(Exit.INTERRUPTED if interrupted else Exit.FAILED)


def _on_the_simulator(scratch: Scratch) -> list[Step]:
    """The same steps, on a simulated Set like the one in Live."""
    from ...remote_script.setup.selftest import Selftest, survey
    from ...simulator import LiveSet
    from ...testing.simulation import simulate

    context, clip, loop = scratch.context, scratch.clip, scratch.timing.loop
    slot = clip.slot or 0
    live_set = LiveSet(
        tempo=context.tempo,
        scenes=slot + 2,
        signature_numerator=context.numerator,
        signature_denominator=context.denominator,
        count_in_duration=min(context.count_in_bars, 3),
        loop=context.loop.enabled,
        loop_start=context.loop.start_beats,
        loop_length=context.loop.end_beats - context.loop.start_beats,
        punch_in=context.arrangement.punch_in,
        punch_out=context.arrangement.punch_out,
    )
    notes = [(note.pitch, note.start, note.duration) for note in scratch.notes]
    track = live_set.add_track("MIDI", armed=bool(clip.track.armed))
    track.add_clip(slot, "Clip", loop.end_beats - loop.start_beats, notes)
    track.clips()[0].loop_start, track.clips()[0].loop_end = loop.start_beats, loop.end_beats
    with simulate(live_set) as twin:
        return list(Selftest(twin, survey(twin), twin.simulator.advance).steps())
