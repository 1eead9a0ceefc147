"""The demo itself. Every line that it prints comes from a plan, a receipt or the simulator."""

import os
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
from rich.console import Console
from rich.text import Text

from ....adapters.client.errors import NotConnected
from ....adapters.client.live import Live, connect
from ....adapters.client.live.reading import Clip
from ....adapters.client.plan import Plan
from ....adapters.client.transports import Transport
from ....core.text import counted
from ....core.workflows.take.state import RECORD_TOOL
from ....simulator import Clip as SimulatedClip
from ....simulator import LiveSet, Simulator
from ....simulator import Track as SimulatedTrack
from ....testing.server import serve_simulator
from ...jobs import follow_job
from ...render import receipts
from ...render.page import Page
from ...render.piano_roll import PianoRoll
from ...render.progress import follow
from ...render.terminal import one_line
from .cast import Cast, cast

_HOLD_SECONDS = 1.0
_SETTLE_SECONDS = 3.0
_RIFF = (36, 36, 43, 39)


def give_tour(live_set: LiveSet, out: Console) -> None:
    chosen = cast(live_set)
    with (
        TemporaryDirectory(prefix="punchin-demo-") as folder,
        serve_simulator(Path(folder), live_set) as simulator,
        _connect(folder) as live,
    ):
        tour = _Tour(live, simulator, chosen, Page(out))
        tour.introduce()
        tour.record_a_take()
        tour.hold_a_clip()
        tour.return_the_track()
        with _connect(folder) as unlucky:
            tour.reverse_and_lose_the_reply(unlucky)
    out.line()
    out.print("All four ended as planned, on a simulated Live.", style="bold green")
    out.print("To drive one yourself: `punchin sim`, then `punchin status`.", style="dim")


def _connect(home: str) -> Live:
    return connect(home=home, instance=str(os.getpid()))


class _BreakingLine:
    """A transport that delivers one request, drops the reply, and is dead from then on."""

    def __init__(self, transport: Transport):
        self._transport = transport
        self.dropped: bytes | None = None

    def exchange(self, request: bytes, timeout: float) -> bytes | None:
        if self.dropped is not None:
            raise NotConnected("The demo cut this connection.")
        self.dropped = self._transport.exchange(request, timeout)
        return None

    def now(self) -> float:
        return self._transport.now()

    def close(self) -> None:
        self._transport.close()


class _Tour:
    def __init__(self, live: Live, simulator: Simulator, chosen: Cast, page: Page):
        self._live, self._simulator, self._cast, self._page = live, simulator, chosen, page

    def introduce(self) -> None:
        state, tracks = self._live.state(), counted(len(self._live.tracks()), "track")
        song = f"{one_line(self._simulator.set.name)}, {tracks}, {state.tempo:g} BPM"
        title = ("Punchin", "bold"), " on a ", ("simulated", "bold yellow")
        self._page.out.print(Text.assemble(*title, f" Live {state.live_version}: {song}"))
        real = "The Remote Script, the socket and the journal are the real ones."
        self._page.out.print(real, style="dim")
        if arranged := self._cast.arranged:
            self._page.say("arranged", f"In the simulator only: {'; '.join(arranged)}.", "dim")

    def record_a_take(self) -> None:
        live, (start, end) = self._live, self._cast.take
        track = live.track(self._track_id(self._cast.performer))
        riff = [(pitch, start + beat, 0.5) for beat, pitch in enumerate(_RIFF)]
        self._simulator.submit(lambda: self._simulator.user.play_notes(riff))
        live.plan_launch(self._clip(self._cast.phrase)).confirm()
        live.wait_for_launches()
        self._page.say("now", f"{self._cast.phrase.name!r} is playing in the Session.", "dim")
        run_up = end - start
        plan = live.plan_take(track, start, end, pre_roll=run_up, prepare=True, restore=True)
        self._begin("1. Record a bar with a run-up, and put everything back", plan)
        job = follow_job(live, plan.confirm(), self._page.out, lambda _: None)
        (take,) = (live.take(s.command_id or "") for s in job.steps if s.tool == RECORD_TOOL)
        material = receipts.captured(live.inspect_take(take.id))
        self._page.say("done", f"{receipts.clips_made(take)} {material}")
        _require(not live.track(track.ref).armed, "the arm was not put back")
        live.plan_play().confirm()
        self._page.say("then", "One more plan starts playback.", "dim")

    def hold_a_clip(self) -> None:
        plan = self._live.plan_hold(self._clip(self._cast.held), seconds=_HOLD_SECONDS)
        self._begin("2. Hold a clip", plan)
        hold = follow(plan.confirm(), self._page.out)
        self._page.say("done", receipts.held(hold))
        _require(hold.playback_observed, "the held clip never played")

    def return_the_track(self) -> None:
        held, give_up = self._cast.held, time.monotonic() + _SETTLE_SECONDS
        # The released clip stops a moment later, which would void a plan made before then.
        while self._simulator.submit(lambda: held.is_playing) and time.monotonic() < give_up:
            time.sleep(0.01)
        plan = self._live.plan_return(self._track_id(held.track))
        self._begin("3. Return a track to the Arrangement", plan)
        receipt = plan.confirm()
        self._page.say("done", receipts.returned(receipt))
        _require(bool(receipt.requested_track_ids), "the hold left no track to return")

    def reverse_and_lose_the_reply(self, unlucky: Live) -> None:
        live, page, phrase = self._live, self._page, self._cast.phrase
        source, start, end = self._clip(phrase), phrase.loop_start, phrase.loop_end
        before = live.notes(source)
        mode = "copy" if None in phrase.track.slots else "in-place"
        plan = live.plan_reverse(source, start=start, end=end, mode=mode)
        self._begin("4. Reverse a phrase, and lose the reply", plan)

        unlucky.transport = line = _BreakingLine(unlucky.transport)
        recovered = unlucky.call(plan.tool, plan.confirmation)
        _require(line.dropped is not None, "no reply came that could be dropped")
        page.say("lost", "The reply is dropped and the connection cut. Did it run?")
        page.say("journal", f"Read from disk: {plan.command_id} was {recovered['outcome']}.")

        again = live.call(plan.tool, plan.confirmation)
        _require(again["replayed"], "the second confirm was not answered from the record")
        page.say("retry", "The same confirm, on another connection, only gets the stored receipt.")
        calls = self._simulator.submit(lambda: [call.name for call in self._simulator.calls])
        writes = calls.count("Clip.apply_note_modifications")
        page.say("done", f"Confirmed twice. The simulator counted {counted(writes, 'note edit')}.")
        _require(writes == 1, "the notes were not written exactly once")

        copy = recovered["observed"]["copy"]
        edited = live.clip(source.track, copy["ref"]) if copy else source
        page.out.line()
        page.show("", PianoRoll(start, end, before, live.notes(edited)))

    def _begin(self, title: str, plan: Plan[Any]) -> None:
        self._page.out.line()
        self._page.out.print(title, style="bold")
        self._page.say("plan", plan.summary)
        for step in plan.steps:
            self._page.say("", step)

    def _track_id(self, track: SimulatedTrack) -> str:
        return f"track-{self._simulator.set.tracks.index(track)}"

    def _clip(self, clip: SimulatedClip) -> Clip:
        return self._live.clip(self._track_id(clip.track), clip.track.slots.index(clip))


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise click.ClickException(f"The demo did not end as planned: {otherwise}.")
