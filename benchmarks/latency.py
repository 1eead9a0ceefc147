"""What a performer feels: a real socket to a simulated Live in its own process, on the clock."""

import asyncio
import statistics
import time
from random import Random

import msgpack
import zmq

import punchin

from .measure import at_least, medians, ms, p99, seconds, within
from .servers import PERIOD, running, simulated_live

CALLS = 100
HOLDS = 100
TEMPO = 960
# A take is due to stop this long after its punch-out.
OVERRUN = 0.5
TAKES = 30
chance = Random(0)


async def awaited_calls(home):
    async with await punchin.connect_async(home=home) as live:
        started = time.perf_counter()
        for _ in range(CALLS):
            await live.state()
        return time.perf_counter() - started


def sequential_calls(home, live):
    with running("polled") as port, zmq.Context() as context, context.socket(zmq.DEALER) as socket:
        socket.connect(f"tcp://127.0.0.1:{port}")

        def ask_polled():
            for _ in range(CALLS):
                socket.send(msgpack.packb({"tool": "get_live_state"}))
                msgpack.unpackb(socket.recv())

        ours, theirs = medians(lambda: [live.state() for _ in range(CALLS)], ask_polled, rounds=3)
    awaited = statistics.median(asyncio.run(awaited_calls(home)) for _ in range(3))
    works = {"Sequential calls, against one answer a period": ours, "... with asyncio": awaited}
    for work, taken in works.items():
        measured = f"{ms(taken / CALLS)} against {ms(theirs / CALLS)}"
        yield at_least(work, measured, theirs / taken, 5)


def holds(live):
    """Each hold's time to the press, and how late its release was."""
    live.plan_play().confirm()
    clips = [live.clip(f"Track {number}", "Gate") for number in range(1, 5)]
    pressing, lateness = [], []
    for _ in range(HOLDS // len(clips)):
        started = []
        for clip in clips:
            # Arrive at any point of the timer's period, and never on the tail of another request.
            time.sleep(2 * PERIOD + chance.random() * PERIOD)
            length = 0.25 + chance.random() * PERIOD
            began = time.perf_counter()
            started.append(live.plan_hold(clip, seconds=length, allow_playing=True).confirm())
            pressing.append(time.perf_counter() - began)
        lateness += [hold.wait().release_late_seconds for hold in started]
        time.sleep(2 * PERIOD)
    live.plan_stop().confirm()
    live.plan_return(*(clip.track for clip in clips)).confirm()
    return pressing, lateness


def take_lateness(live, first_beat):
    track, lateness = live.track("Armed"), []
    for start in range(first_beat, first_beat + 2 * TAKES, 2):
        take = live.plan_take(track, start=start, end=start + 1 + chance.random()).confirm().wait()
        lateness.append((take.position_beats - take.end_beats) * 60 / TEMPO - OVERRUN)
    return lateness


def late(work, samples, allowance, target):
    return within(
        work, f"p99 {ms(p99(samples))} of {len(samples)}", p99(samples), PERIOD + allowance, target
    )


def rows():
    with simulated_live(8, 8, 4, 16, TEMPO) as (home, live):
        yield from sequential_calls(home, live)
        pressing, lateness = holds(live)
        median = statistics.median(pressing)
        work = "Plan and confirm of a hold, to the reply after the press"
        yield within(work, f"median {ms(median)}", median, PERIOD + 0.003, "a period and 3 ms")
        yield late("Hold release, lateness", lateness, 0.002, "a period and 2 ms")
        yield late("Take stop, lateness", take_lateness(live, 32), 0.002, "a period and 2 ms")
        step = min(seconds(lambda: live.call("list_tracks")) for _ in range(200))
        target = f"a period and one request ({ms(step)})"
        with running("flood", home):
            yield late("Hold release, under a flood", holds(live)[1], step, target)
            yield late("Take stop, under a flood", take_lateness(live, 512), step, target)
