"""The emergency stop gets through, and says that all has ended only once that is seen."""

import json
import os
import socket
from contextlib import contextmanager

import attrs
import msgpack
import pytest
from click.testing import CliRunner

import punchin
from punchin.adapters.host.connection import new_secret, publish, read_connections
from punchin.cli import main
from punchin.testing import serve_simulator


def run(*words):
    return CliRunner().invoke(main, words, env={"COLUMNS": "300"}, catch_exceptions=False)


def start_take(live):
    return live.plan_take("Bass", 64, 512).confirm()


class OtherRelease:
    """A transport to a script whose replies `alter` has changed, and whose protocol differs."""

    def __init__(self, transport, alter=lambda _: None, protocol=1, release=punchin.VERSION):
        self.now, self.close, self._exchange = transport.now, transport.close, transport.exchange
        self._alter, self._protocol, self._release = alter, protocol, release

    def exchange(self, data, timeout):
        request = msgpack.unpackb(data)
        # It refuses any other protocol, even for a stop, as the first release does.
        understood = request["protocol"] == self._protocol
        request |= {"protocol": 1} if understood else {"protocol": 0, "tool": "ping"}
        reply = self._exchange(msgpack.packb(request), timeout)
        reply = msgpack.unpackb(reply, object_hook=self._altered)
        return msgpack.packb({**reply, "protocol": self._protocol, "newKey": 1})

    def _altered(self, found):
        if "takeId" in found and "status" in found:
            self._alter(found)
        return {**found, "release": self._release} if "release" in found else found


UNKNOWN_RECEIPTS = pytest.mark.parametrize(
    "alter",
    [
        lambda take: take.update(status="overdubbing"),
        lambda take: take.pop("trackName"),
        lambda take: take.update(clips="none"),
    ],
)


@UNKNOWN_RECEIPTS
def test_a_receipt_that_the_client_does_not_know_never_fails_the_stop(live, alter):
    take = start_take(live)

    (ended,) = punchin.Live(OtherRelease(live.transport, alter)).cancel_all()

    assert (type(ended), ended.id) == (punchin.Handle, take.id)
    assert take.refresh().status == "cancelled"


@pytest.mark.parametrize("has_talked", [False, True])
def test_another_protocol_refuses_everything_but_the_stop(live, has_talked):
    take, wire = start_take(live), OtherRelease(live.transport)
    client = punchin.Live(wire)
    if has_talked:
        client.state()
    client.transport = OtherRelease(live.transport, protocol=7)

    assert [each.id for each in client.cancel_all()] == [take.id]
    with pytest.raises(punchin.Refused, match="protocol_mismatch"):
        client.tracks()


@UNKNOWN_RECEIPTS
@pytest.mark.parametrize(("release", "older"), [("99.0", "this client"), ("0.0", "the script")])
def test_everything_else_says_which_side_to_update(live, alter, release, older):
    client = punchin.Live(OtherRelease(live.transport, alter, release=release))
    plan = client.plan_take("Bass", 64, 512)

    with pytest.raises(punchin.OutcomeUnknown, match=f"update {older}"):
        plan.confirm()
    with pytest.raises(punchin.Refused, match=f"update {older}"):
        client.takes()


def test_the_shell_stops_a_take_that_it_cannot_read(served, monkeypatch):
    def unknown(*_):
        raise ValueError("overdubbing")

    with punchin.connect() as live:
        take = start_take(live)
        with monkeypatch.context() as patched:
            patched.setattr(punchin.AsyncTake, "of", unknown)
            assert take.id in run("cancel", "--all", "--dry-run").stdout
            assert run("cancel", "--all", "--yes").exit_code == 0

        assert take.refresh().status == "cancelled"


def test_the_shell_stops_every_live_and_passes_over_stale_files(home):
    with serve_simulator(home), serve_simulator(home), socket.socket() as unused:
        files = read_connections(home)
        clients = [punchin.connect(instance=each.instance) for each in files]
        takes = [start_take(client) for client in clients]
        unused.bind(("127.0.0.1", 0))
        stale = {"port": unused.getsockname()[1], "secret": new_secret(), "pid": os.getpid()}
        publish(home, attrs.evolve(files[0], instance="stale", **stale))

        planned = json.loads(run("cancel", "--all", "--dry-run", "--json").stdout)
        assert run("cancel", "--all").exit_code == 2
        assert [take.refresh().outcome for take in takes] == ["pending"] * 2
        stopped = run("cancel", "--all", "--yes", "--json")

        ended = {each["takeId"]: each["status"] for each in json.loads(stopped.stdout)["handles"]}
        assert ended == {take.id: "cancelled" for take in takes}
        assert (stopped.exit_code, set(planned["cancels"])) == (0, ended.keys())


def test_a_silent_live_holds_up_no_other_and_is_no_success(home, served, monkeypatch):
    monkeypatch.setitem(punchin.connect.__kwdefaults__, "timeout", 1.0)
    with punchin.connect(timeout=30) as live, socket.create_server(("127.0.0.1", 0)) as silent:
        take, port = start_take(live), silent.getsockname()[1]
        publish(home, attrs.evolve(read_connections(home)[0], instance="silent", port=port))

        stopped = run("cancel", "--all", "--yes")

        assert take.refresh(5).status == "cancelled"
        assert stopped.exit_code != 0
        assert "Nothing to cancel" not in stopped.output


def test_with_no_live_the_shell_says_so():
    assert run("cancel", "--all", "--yes").exit_code == 6


def test_a_stop_that_is_not_seen_is_never_a_success(served):
    with punchin.connect() as live:
        live.plan_play().confirm()
        hold = live.plan_hold(live.clip("Pad", "Swell"), seconds=8).confirm()
        served.submit(lambda: served.fail("Clip.set_fire_button_state", times=99))

        for stop in (hold.cancel, live.cancel_all):
            with pytest.raises(punchin.Partial):
                stop()
        assert run("cancel", "--all", "--yes").exit_code == 4
        assert run("cancel", "--yes").exit_code == 4


@contextmanager
def restarted_under(home, act):
    """A client whose Live has been replaced by another, in which a take is under way."""
    with serve_simulator(home):
        client = punchin.connect(rejoin=True)
        before = act(client)
    with client, serve_simulator(home), punchin.connect() as other:
        yield client, before, start_take(other)


def test_with_rejoin_a_stop_goes_to_the_new_run_at_once(home):
    with restarted_under(home, punchin.Live.state) as (client, _, take):
        assert [each.id for each in client.cancel_all()] == [take.id]


def test_with_rejoin_a_read_goes_to_the_new_run_at_once(home):
    with restarted_under(home, punchin.Live.state) as (client, _, take):
        assert [each.id for each in client.takes()] == [take.id]


def test_with_rejoin_a_plan_meant_for_the_old_run_fails_first(home):
    with restarted_under(home, punchin.Live.state) as (client, *_):
        with pytest.raises(punchin.NotConnected, match="has quit"):
            client.plan("arm_track", track_id="track-0", armed=True)
        assert client.state().simulated
