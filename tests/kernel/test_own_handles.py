"""The tutorial's fog machine, followed and cancelled from Python, asyncio and the shell."""

import asyncio
import json
import signal
import subprocess
import sys

import pytest
from click.testing import CliRunner

import punchin
from punchin.adapters.serving import serve
from punchin.cli import main
from punchin.testing.checks import Violation, WorldScenario, check_catalogue

from .tutorial import DECLARATION, declared


@pytest.fixture
def fogger(home):
    fog = declared()
    with serve(fog.EFFECTS, world := fog.Fogger(), home):
        yield world


@pytest.fixture
def client(fogger):
    with punchin.connect() as client:
        yield client


def test_a_handle_is_found_by_its_id_and_cancelled(client, fogger):
    plan = client.plan("fog", seconds=60)
    plan.confirm()
    burst = client.handle(plan.command_id)
    with pytest.raises(punchin.StillRunning):
        burst.wait(0.05)

    ended = burst.cancel()

    assert (ended.id, ended.status, ended.receipt["reason"]) == (burst.id, "off", "cancelled")
    assert not fogger.on
    with pytest.raises(punchin.Partial):
        burst.wait()


def test_a_cancel_that_leaves_it_on_is_partial_and_can_be_retried(client, fogger, monkeypatch):
    monkeypatch.setattr("punchin.core.kernel.inputs.SETTLE_SECONDS", 0.0)
    burst = client.handle(client.plan("fog", seconds=60).confirm())
    fogger.perform = lambda _: 1 / 0

    with pytest.raises(punchin.Partial) as partial:
        burst.cancel()
    del fogger.perform

    assert partial.value.receipt.status == "stuck_on"
    assert burst.cancel().status == "off"


def test_a_handle_takes_an_input_until_it_has_ended(client):
    async def extend(id):
        async with punchin.connect_async() as other:
            return await (await other.handle(id)).send("extend_fog", seconds=5)

    burst = client.handle(client.plan("fog", seconds=60).confirm())

    assert burst.send("extend_fog", seconds=30).receipt["seconds"] == 90
    assert asyncio.run(extend(burst.id)).receipt["seconds"] == 95
    with pytest.raises(punchin.Refused, match="has ended"):
        burst.cancel().send("extend_fog", seconds=1)


def test_what_started_no_handle_is_refused(client):
    for given in (client.plan("fog", seconds=1).command_id, {"verified": True}):
        with pytest.raises(punchin.Refused, match="a started handle"):
            client.handle(given)


def test_the_emergency_stop_returns_its_handles_in_asyncio_too(fogger):
    async def panic():
        async with punchin.connect_async() as client:
            burst = await client.handle(await (await client.plan("fog", seconds=60)).confirm())
            (ended,) = await client.cancel_all()
            return burst.id == ended.id, (await ended.refresh()).status

    assert asyncio.run(panic()) == (True, "off")


def test_the_shell_lists_calls_and_cancels_its_tools(fogger):
    def call(*words):
        return CliRunner().invoke(main, ["call", *words], catch_exceptions=False)

    burst = json.loads(call("fog", '{"seconds": 60}', "--confirm").stdout)["observed"]
    assert fogger.on
    cancel = json.dumps({"fogId": burst["fogId"], "cancel": True})

    assert (call("finish_fog", cancel, "--yes").exit_code, fogger.on) == (0, False)
    assert "get_fog" in call().stdout and "list_tracks" not in call().stdout
    assert "There are: fog" in call("frog").stderr


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process with no signal")
def test_sigterm_switches_it_off(home):
    program = f"""{DECLARATION}
import time
from punchin.adapters.serving import serve
with serve(EFFECTS, Fogger(), {str(home)!r}):
    print(flush=True)
    time.sleep(60)
"""
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as server:
        server.stdout.readline()
        with punchin.connect() as client:
            burst = client.handle(client.plan("fog", seconds=60).confirm())
            server.send_signal(signal.SIGTERM)
            assert server.wait(30) == 128 + signal.SIGTERM

    calls = punchin.audit(home, declared().EFFECTS).show(burst.id).calls
    assert [call.name for call in calls] == ["fog_on", "fog_off"]


def test_the_check_catches_an_ending_that_was_not_read_back():
    def ignore_the_stop(fog):
        endings = {"fog": lambda fogger, receipt: receipt["status"] != "off" or not fogger.on}
        with WorldScenario(fog.EFFECTS, fog.Fogger, endings=endings) as s:
            s.fail_effect("ignored", at=2)
            s.run("burst", "fog", seconds=0.05)
            s.wait(1)

    ignore_the_stop(fog := declared())
    with pytest.raises(Violation, match="returned False"):
        ignore_the_stop(declared("not observed.seen", "True"))
    with pytest.raises(TypeError, match="lists of functions"):
        check_catalogue(fog.EFFECTS, fog.Fogger, [("fog", {"seconds": 1})], invariants=bool)


def test_a_client_that_lost_its_live_never_takes_another_machine_for_it(home):
    fog = declared()
    with subprocess.Popen([sys.executable, "-m", "punchin", "sim"], stdout=subprocess.PIPE) as sim:
        sim.stdout.readline()
        live = punchin.connect(rejoin=True)
        sim.kill()

    with live, serve(fog.EFFECTS, fogger := fog.Fogger(), home), punchin.connect() as client:
        client.plan("fog", seconds=60).confirm()
        for _ in range(3):
            with pytest.raises(punchin.NotConnected):
                live.cancel_all()

        assert fogger.on


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("    reason: str", "    status: str = ''\n    reason: str", "its own status"),
        ('"get_fog"', '"describe"', "host itself"),
    ],
)
def test_a_name_that_would_be_shadowed_is_refused(old, new, said):
    with pytest.raises(ValueError, match=said):
        declared(old, new)


def test_handles_of_any_kind_are_listed_and_say_whether_they_are_open(client):
    client.plan("fog", seconds=60).confirm()

    (burst,) = client.handles()
    listed = CliRunner().invoke(main, ["cancel", "--all", "--dry-run"])

    assert f"Cancel the fog {burst.id}" in listed.output
    assert burst.is_open
    assert not burst.cancel().is_open


def test_the_shell_cancels_one_handle_of_a_kind_that_it_does_not_know(client, fogger):
    client.plan("fog", seconds=60).confirm()

    result = CliRunner().invoke(main, ["cancel", "fog", "--yes"])

    assert (result.exit_code, fogger.on) == (0, False), result.output
