"""A client can always find the endpoint, and nobody else can read its secret."""

import shutil
import sys
from contextlib import closing
from pathlib import Path

import pytest
from protocol.talk import confirm_request, post, reply_to
from wire.peers import until

import punchin
from punchin.adapters.host import host
from punchin.adapters.host.connection import read_connections
from punchin.adapters.host.endpoint import PublishedRouter, RunInfo
from punchin.adapters.host.home import prepare_home
from punchin.testing.server import serve_simulator


def listen(home, run="run"):
    info = RunInfo(run=run, instance="instance", title="", simulated=True)
    return closing(PublishedRouter(home, "Live", info))


def published(router, home):
    return until(lambda: router.receive(0.01) or read_connections(home))


def test_a_take_can_be_cancelled_after_the_home_is_deleted(home):
    with serve_simulator(home), punchin.connect(home=home) as live:
        take = live.plan_take("Bass", start=64, end=320).confirm()
        shutil.rmtree(home, ignore_errors=True)  # Windows spares the open journal.
        until(lambda: read_connections(home))

        with punchin.connect(home=home) as rescuer:
            rescuer.cancel_all()
        until(lambda: live.receipt(take.id).outcome != "pending")
    assert punchin.audit(home).show("last").tool == "cancel_all_workflows"


def test_a_connection_file_that_is_held_open_is_waited_out(home, monkeypatch):
    def held(draft, path):
        raise PermissionError(13, "Access is denied", str(draft), None, str(path))

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", held)
        listening = listen(home)
    with listening as router:
        assert [each.port for each in published(router, home)] == [router.port]


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows locks an open file")
def test_a_set_load_starts_while_a_client_reads_the_last_runs_file(home):
    with listen(home):
        reader = next(home.glob("connections/*.json")).open()
    with reader:
        listening = listen(home, "next")
    with listening as router:
        until(lambda: published(router, home)[0].run == "next")


@pytest.fixture
def windows(tmp_path, monkeypatch):
    """`prepare_home` as it runs on Windows, in a given release of Python."""
    monkeypatch.setattr(Path, "home", lambda: tmp_path / "profile")

    def prepare(folder, python, **options):
        with monkeypatch.context() as patch:
            patch.setattr(sys, "platform", "win32")
            patch.setattr(sys, "version_info", python)
            return prepare_home(folder, **options)

    return prepare


IN_LIVE, LATER = (3, 11, 6), (3, 12, 4)


def test_on_windows_a_home_outside_the_profile_is_refused_until_it_is_owner_only(tmp_path, windows):
    shared = tmp_path / "shared"
    windows(tmp_path / "profile" / "anywhere", IN_LIVE)
    for python in (IN_LIVE, (3, 12, 3)):
        with pytest.raises(PermissionError, match="outside your user profile"):
            windows(shared, python)
    assert not shared.exists()

    number = windows(shared, LATER)

    assert windows(shared, IN_LIVE) == number
    (shared / "owner-only").unlink()
    assert windows(shared, IN_LIVE, known=number) == windows(shared, IN_LIVE)


def test_on_windows_neither_a_copy_nor_a_drive_without_permissions_passes(
    tmp_path, windows, monkeypatch
):
    def no_links(*_):
        raise OSError(22, "Incorrect function")

    windows(tmp_path / "private", LATER)
    copy = shutil.copytree(tmp_path / "private", tmp_path / "copy")
    monkeypatch.setattr(Path, "hardlink_to", no_links)

    for folder in (copy, tmp_path / "exfat", tmp_path / "exfat"):
        with pytest.raises(PermissionError, match="outside your user profile"):
            windows(folder, LATER)


def test_an_emergency_stop_is_answered_when_there_is_no_room_for_another_reply(live, monkeypatch):
    monkeypatch.setattr(host, "MAX_WAITING", 1)
    live.plan_take("Bass", start=64, end=320).confirm()
    live.sleep(1)
    stop = confirm_request(live.simulation, live.plan_stop())
    requests = (stop, stop, stop, {"tool": "cancel_all_workflows"})

    *_, crowded_out, emergency = [post(live.simulation, each) for each in requests]

    assert reply_to(live.simulation, crowded_out)["error"]["code"] == "too_many_waits"
    assert "result" in reply_to(live.simulation, emergency)
