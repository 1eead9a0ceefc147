"""Standard streams that are closed, full, redirected or not a terminal."""

import json
import os
import select
import subprocess
import sys
from pathlib import Path

import pytest

import punchin

REVERSE = ("reverse", "Keys", "Phrase", "--in-place", "--yes")
CALL = ("call", "reverse_midi_phrase", "trackId=track-3", "clipId=track-3:clip-0", "startBeats=0")
CALL += ("endBeats=8", "mode=in-place", "--confirm")


@pytest.fixture
def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    yield writing
    os.close(writing)


@pytest.fixture
def full_disk():
    if sys.platform != "linux":
        pytest.skip("Only Linux has a device that is always full.")
    with Path("/dev/full").open("wb") as full:
        yield full


@pytest.fixture(params=["closed_pipe", "full_disk"])
def broken(request):
    return request.getfixturevalue(request.param)


def note_edits(simulator):
    return [call.name for call in simulator.calls].count("Clip.apply_note_modifications")


@pytest.mark.parametrize("words", [(*REVERSE, "--json"), CALL], ids=["reverse", "call"])
def test_a_write_exits_0_though_its_result_cannot_be_printed(served, spawn, broken, words):
    process = spawn(*words, stdout=broken, stderr=subprocess.PIPE)

    said = process.communicate()[1]

    assert (process.returncode, note_edits(served)) == (0, 1), said
    assert ("output was lost" in said) == (not isinstance(broken, int))


@pytest.mark.parametrize(
    ("words", "fault", "code"),
    [
        (REVERSE, False, 0),
        ((*REVERSE, "--json"), True, 4),
        (("reverse", "Keys", "Absent", "--yes", "--json"), False, 3),
    ],
    ids=["applied", "partial", "refused"],
)
def test_the_exit_code_is_the_outcomes_with_no_output_at_all(
    served, spawn, closed_pipe, words, fault, code
):
    if fault:
        served.fail("Clip.apply_note_modifications", when="after")

    assert spawn(*words, stdout=closed_pipe, stderr=closed_pipe).wait(60) == code


def test_a_stop_gets_through_with_no_output_at_all(playing, spawn, broken):
    assert spawn("stop", "--yes", stdout=broken, stderr=broken).wait(60) == 0
    assert not playing.set.is_playing


def test_a_write_exits_0_though_its_receipt_cannot_be_read_again(served, run, monkeypatch):
    call = punchin.Live.call

    def silent_about_receipts(live, tool, *arguments, **options):
        if tool == "get_command_receipt":
            raise punchin.NotConnected("Live has gone.")
        return call(live, tool, *arguments, **options)

    monkeypatch.setattr(punchin.Live, "call", silent_about_receipts)

    result = run(*REVERSE, "--json")

    assert (result.exit_code, json.loads(result.stdout)["outcome"]) == (0, "applied")
    assert "Live has gone" in result.stderr


@pytest.mark.parametrize("words", [("status",), ("status", "--json"), (*REVERSE, "--dry-run")])
def test_a_closed_pipe_ends_a_read_silently(served, spawn, closed_pipe, words):
    process = spawn(*words, stdout=closed_pipe, stderr=subprocess.PIPE)

    assert (process.communicate()[1], process.returncode) == ("", 1)


def test_a_full_disk_fails_a_read_and_is_named(served, spawn, full_disk):
    process = spawn("status", stdout=full_disk, stderr=subprocess.PIPE)

    assert process.communicate()[1] == "Error: [Errno 28] No space left on device\n"
    assert process.returncode == 1


def test_the_null_device_is_no_terminal_to_ask_in(served, spawn):
    process = spawn("play")

    assert "no terminal to ask in" in process.communicate()[0]
    assert (process.returncode, served.calls) == (2, [])


@pytest.mark.skipif(os.name == "nt", reason="Only a POSIX shell can close a stream.")
@pytest.mark.parametrize(("answer", "code"), [("", 2), ("--yes", 0)])
def test_streams_that_are_closed_from_the_start_act_as_the_null_device(served, answer, code):
    line = f'"$0" -m punchin play {answer} <&- >&- 2>&-'

    assert subprocess.run(["sh", "-c", line, sys.executable], check=False).returncode == code
    assert served.set.is_playing == bool(answer)


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_redirected_output_is_utf8_whatever_the_locale(served, spawn, encoding):
    served.submit(lambda: served.user.set_track("Keys", name="ドラム 🎸"))

    for words in [("status",), ("status", "Absent")]:
        assert "ドラム 🎸" in spawn(*words, PYTHONIOENCODING=encoding).communicate()[0]


@pytest.mark.skipif(os.name == "nt", reason="A Windows console takes any character.")
def test_a_terminal_with_a_narrow_encoding_gets_escapes_and_a_plain_roll(served, spawn):
    served.submit(lambda: served.user.set_track("Keys", name="ベース"))
    screen, terminal = os.openpty()
    narrow = {"stdout": terminal, "PYTHONIOENCODING": "cp1252", "TERM": "dumb"}

    process = spawn("reverse", "track-3", "Phrase", "--yes", **narrow)
    said = b""
    while b"...####..." not in said:
        assert process.poll() is None or select.select([screen], [], [], 0)[0], said
        said += os.read(screen, 4096) if select.select([screen], [], [], 0.1)[0] else b""
    os.close(screen)
    os.close(terminal)

    assert b"\\u30d9" in said
    assert process.wait(60) == 0
