"""`punchin selftest`."""

from __future__ import annotations

import json
import textwrap
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ...adapters.host.home import home
from ..arguments.paths import TypedPath
from ..failures import Exit
from ..streams import ignore_output_failures
from .install import say

if TYPE_CHECKING:
    from ...remote_script.setup.selftest.habits import Habits
    from ...remote_script.setup.selftest.scratch import Scratch
    from ...remote_script.setup.selftest.steps import Step


@click.command()
@click.option(
    "--report",
    "path",
    type=TypedPath(dir_okay=False),
    default=lambda: time.strftime("punchin-selftest-%Y%m%d-%H%M%S.json"),
    help="The file to write. By default, a new one in this folder.",
)
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
def selftest(path: Path, yes: bool) -> None:
    """Run the four workflows on a scratch Set, measure Live, and write a report to share."""
    from ...adapters.client.live import connect
    from ...remote_script.setup.doctor import take_pulse
    from ...remote_script.setup.selftest.habits import measure
    from ...remote_script.setup.selftest.report import report
    from ...remote_script.setup.selftest.scratch import survey
    from ...remote_script.setup.selftest.steps import INTENT, Selftest
    from ...testing.selftest_reports import fit_to_simulator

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
        test, seen, interrupted = Selftest(live, scratch), [], True
        with path.open("x", encoding="utf-8") as file:
            ignore_output_failures()
            with suppress(KeyboardInterrupt):
                for step in test.steps():
                    seen.append(step)
                    say(f"{step.outcome:10} {step.name:10} {step.problem or ''}".rstrip())
                interrupted = False
            habits = fit_to_simulator(measure(test.evidence, state.live_version))
            expected = _on_the_simulator(scratch, habits.switches)
            content = report(state, pulse, scratch, seen, expected, habits, home())
            json.dump(content, file, indent=2)
    _show(habits)
    say(f"Differences from the simulator with those switches: {len(content['differences'])}")
    for each in content["differences"]:
        say("  {step}, {fact}: {live} in Live, {simulator} in the simulator".format(**each))
    if state.simulated:
        say("This Live was itself simulated, so the report says nothing of the real one.")
    say(f"Wrote {path}, which is safe to share. Close the Set without saving.")
    say("To check Punchin against this Live's habits, give it to `punchin check --switches`.")
    if not content["passed"]:
        raise SystemExit(Exit.INTERRUPTED if interrupted else Exit.FAILED)


def _show(habits: Habits) -> None:
    from ...simulator import Switches

    say("The simulator's switches that match this Live:")
    for name, value in habits.switches.items():
        usual = getattr(Switches(), name)
        say(f"  {name}={value!r}" + ("" if value == usual else f"  (the default is {usual!r})"))
    say("Not measured:")
    for reason in dict.fromkeys(habits.not_measured.values()):
        say(f"  {reason}")
        names = ", ".join(name for name, why in habits.not_measured.items() if why == reason)
        for line in textwrap.wrap(names):
            say(f"    {line}")
    if (read := habits.timings.get("nativeReadMicroseconds")) is not None:
        say(f"One read of a native property took {read:g} microseconds.")


def _on_the_simulator(scratch: Scratch, switches: dict[str, Any]) -> list[Step]:
    """The same steps, on a simulated Set like the one in Live."""
    from ...remote_script.setup.selftest.scratch import survey
    from ...remote_script.setup.selftest.steps import Selftest
    from ...simulator import LiveSet, Switches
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
    with simulate(live_set, switches=Switches(**switches)) as twin:
        return list(Selftest(twin, survey(twin), twin.simulator.advance).steps())
