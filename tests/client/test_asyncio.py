import asyncio
import inspect
import subprocess
import sys
import threading

import pytest

import punchin
from punchin.adapters.host.host import MAX_WAITING
from punchin.testing import LossyTransport


def methods(kind):
    found = inspect.getmembers(kind, inspect.isfunction)
    return {name: method for name, method in found if not name.startswith("_")}


def parameters(function):
    return [(p.name, p.kind, p.default) for p in inspect.signature(function).parameters.values()]


def run_python(source):
    run = subprocess.run([sys.executable, "-c", source], capture_output=True, text=True, timeout=25)
    assert (run.returncode, run.stderr) == (0, "")


@pytest.mark.parametrize("name", ["Live", "Plan", "Take", "Hold", "Handle"])
def test_each_blocking_method_has_an_awaited_twin_with_the_same_parameters(name):
    blocking, twins = methods(getattr(punchin, name)), methods(getattr(punchin, f"Async{name}"))

    assert twins.keys() == blocking.keys()
    for each, twin in twins.items():
        assert parameters(twin) == parameters(blocking[each])
        assert inspect.iscoroutinefunction(twin) or each == "events"


def test_a_plan_shows_the_same_facts_as_its_blocking_twin():
    blocking = punchin.simulate(seed=1).plan_play()
    plan = asyncio.run(punchin.AsyncLive(punchin.simulate(seed=1)).plan_play())

    assert (str(plan), plan.confirmation) == (str(blocking), blocking.confirmation)


def test_a_take_and_a_hold_run_over_a_simulated_live(live, sim):
    async def session(live):
        take = await (await live.plan_take("Bass", start=32, end=36)).confirm()
        take = await take.wait()
        assert (take.status, await live.takes()) == ("stopped", (take,))
        assert (await live.inspect_take(take.id)).empty
        await take.finish()

        await (await live.plan_play()).confirm()
        hold = await (await live.plan_hold(await live.clip("Pad", "Swell"), seconds=8)).confirm()
        with pytest.raises(punchin.StillRunning):
            await hold.wait(0.1)
        assert (await hold.cancel()).status == "cancelled"

    asyncio.run(session(punchin.AsyncLive(live)))


def test_errors_are_the_blocking_clients_and_hold_no_blocking_handle(live, sim):
    async def session(live):
        with pytest.raises(punchin.Refused, match="track_unarmed"):
            await live.plan_take("Keys", start=32, end=36)
        take = await (await live.plan_take("Bass", start=32, end=64)).confirm()
        sim.advance(1)
        sim.user.stop()
        with pytest.raises(punchin.Partial) as caught:
            await take.wait()
        assert (await caught.value.receipt.finish()).status == "interrupted"

    asyncio.run(session(punchin.AsyncLive(live)))


async def until(condition):
    async with asyncio.timeout(15):  # Shorter than a poll that nobody ends.
        while not condition():
            await asyncio.sleep(0.01)


def test_no_number_of_waits_takes_a_thread_or_holds_up_a_cancel(served):
    async def session():
        async with punchin.connect_async() as live:
            start, threads = (await live.events()).position, threading.active_count()
            streams = [live.events(start) for _ in range(MAX_WAITING + 8)]
            waits = [asyncio.create_task(anext(stream)) for stream in streams]
            await asyncio.sleep(0)
            await live.state()

            assert threading.active_count() <= threads
            assert await live.cancel_all() == ()
            assert {each.tool for each in await asyncio.gather(*waits)} == {"cancel_all_workflows"}

    asyncio.run(session())


def test_a_cancelled_confirm_is_seen_through_and_can_then_be_withdrawn(live, sim):
    live.plan_play().confirm()
    live.transport = LossyTransport(live.transport, sim.advance)

    async def session(live):
        plan = await live.plan_hold(await live.clip("Pad", "Swell"), seconds=8)
        live.blocking.transport.fail("drop_request")
        confirming = asyncio.create_task(plan.confirm())
        await asyncio.sleep(0)
        confirming.cancel()
        await until(lambda: len(asyncio.all_tasks()) == 1)

        assert confirming.cancelled()
        assert (await (await plan.withdraw()).cancel()).status == "cancelled"

    asyncio.run(session(punchin.AsyncLive(live)))


def test_a_streams_position_resumes_after_all_that_it_has_given(live):
    async def session(live):
        stream = await live.events(idle=0)
        start = stream.position
        await (await live.plan_arm("Drums")).confirm()
        await (await live.plan_arm("Pad")).confirm()

        first = await anext(stream)
        rest = [each async for each in live.events(stream.position, idle=0)]

        assert rest and [first, *rest] == list(live.blocking.events(start, idle=0))

    asyncio.run(session(punchin.AsyncLive(live)))


def test_cancelling_a_wait_leaves_the_hold_to_run_its_course(served):
    async def session():
        live = await punchin.connect_async()
        await (await live.plan_play()).confirm()
        hold = await (await live.plan_hold(await live.clip("Pad", "Swell"), seconds=0.5)).confirm()
        waiting = asyncio.create_task(hold.wait())
        await asyncio.sleep(0)

        waiting.cancel()

        assert (await hold.wait()).status == "complete"
        assert waiting.cancelled()
        await live.close()

    asyncio.run(session())


def test_a_cancelled_wait_for_an_event_loses_none(served):
    async def session():
        async with punchin.connect_async() as live:
            stream, start = await live.events(), (await live.call("get_events"))["position"]
            with pytest.raises(TimeoutError):
                await asyncio.wait_for(anext(stream), 0.05)

            await (await live.plan_arm("Drums")).confirm()

            everything = [event async for event in live.events(start, idle=0)]
            assert everything[-1].outcome == "applied"
            assert [await anext(stream) for _ in everything] == everything

    asyncio.run(asyncio.wait_for(session(), 25))


def test_a_cancelled_call_sends_no_further_request(live, sim):
    async def session():
        sleeping = asyncio.create_task(punchin.AsyncLive(live).sleep(3600))
        await until(lambda: sim.now > 1)
        sleeping.cancel()
        await asyncio.wait([sleeping])
        ended = sim.now
        await asyncio.sleep(0.05)

        assert sim.now == ended < 3600

    asyncio.run(session())


def test_with_no_live_connecting_fails_unless_it_is_lazy():
    async def session():
        with pytest.raises(punchin.NotConnected):
            await punchin.connect_async()
        async with punchin.connect_async(lazy=True) as live:
            assert (await live.call("get_producer_workflow"))["workflows"]

    asyncio.run(session())


def test_abandoned_waits_do_not_hold_up_the_interpreters_exit(served, tmp_path):
    run_python(f"""
import asyncio, punchin
async def main():
    never_closed = await punchin.connect_async()
    nowhere = punchin.connect_async(home={str(tmp_path)!r}, wait=600)
    waits = [asyncio.ensure_future(each) for each in (anext(never_closed.events()), nowhere)]
    done, _ = await asyncio.wait(waits, timeout=0.3)
    assert not done
asyncio.run(main())
""")


def test_the_blocking_client_does_not_load_asyncio():
    run_python(
        "import punchin, sys; punchin.connect(lazy=True); assert 'asyncio' not in sys.modules"
    )
