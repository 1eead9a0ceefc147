"""No command writes without the user's word, and a refusal says what to do."""

import json
import shlex
import time

import pytest

import punchin
from punchin.core.engine import plans

REVERSE = ("reverse", "Keys", "Phrase")


@pytest.fixture(params=["take", "hold", "reverse", "return", "cancel", "arm", "play"])
def command(request, served):
    """A command that would write, in a Set where it can."""
    if request.param == "hold":
        served.submit(served.user.play)
    if request.param == "return":
        served.submit(lambda: served.user.set_track("Pad", back_to_arranger=True))
    if request.param == "cancel":
        served.submit(lambda: served.user.set(tempo=120.0))
        with punchin.connect() as live:
            take = live.plan_take("Bass", start=16, end=400).confirm()
            while take.status != "recording":
                take = take.refresh(0.01)
    served.calls.clear()
    arguments = {
        "take": ("Bass", 16, 20),
        "hold": ("Pad", "Swell", 0.25),
        "reverse": ("Keys", "Phrase"),
        "return": ("Pad",),
        "cancel": (),
        "arm": ("Bass", "--off"),
        "play": (),
    }
    return (request.param, *arguments[request.param])


def test_a_command_writes_only_when_told_to(served, run, command):
    no_terminal = run(*command, stdin="y\n")
    assert no_terminal.exit_code == 2
    assert "--yes" in no_terminal.stdout
    assert run(*command, answer="n").exit_code == 1
    assert run(*command, answer="").exit_code == 1
    dry = run(*command, "--dry-run", "--yes", "--json")
    assert (dry.exit_code, json.loads(dry.stdout)["dryRun"]) == (0, True)
    assert served.calls == []

    agreed = run(*command, answer="y")

    assert agreed.exit_code == 0
    assert "simulated" in agreed.stdout
    assert served.calls


def test_a_mistyped_option_writes_nothing(served, run):
    assert run(*REVERSE, "--yes", "--dryrun").exit_code == 2
    assert run(*REVERSE, 0, 8, "--yes", "--dryrun").exit_code == 2
    assert served.calls == []


def test_a_plan_that_expires_at_the_question_says_so(served, run, monkeypatch):
    monkeypatch.setattr(plans, "PLAN_SECONDS", 0.05)

    result = run(*REVERSE, answer="y", meanwhile=lambda: time.sleep(0.1))

    assert result.exit_code == 3
    assert "It was not confirmed in 60 s" in result.stderr
    assert served.calls == []


def test_an_edit_made_during_the_question_voids_the_plan(served, run):
    phrase = served.set.track("Keys").slots[0]

    def edit():
        served.submit(lambda: served.user.add_notes(phrase, [(40, 0, 1)]))

    result = run(*REVERSE, answer="y", meanwhile=edit)

    assert result.exit_code == 3
    assert "state_changed" in result.stderr
    assert served.calls == []


def test_pasting_a_refusals_lines_in_order_clears_it(playing, run):
    playing.submit(lambda: playing.user.set_track("Drums", name="it's $(here) `too`"))
    take = ("take", "track-0", 16, 20, "--yes")

    refused = run(*take)
    lines = [line for line in refused.stderr.splitlines() if line.endswith(" --yes")]

    assert (refused.exit_code, len(lines)) == (3, 3)
    assert [line.split()[1] for line in lines] == ["stop", "arm", "arm"]
    assert [run(*shlex.split(line)[1:]).exit_code for line in lines] == [0, 0, 0]
    assert run(*take).exit_code == 0


def test_an_ambiguous_name_lists_the_candidates(served, run):
    served.submit(lambda: served.user.set_track("Pad", name="Keys"))

    result = run("return", "keys", "--yes")

    assert result.exit_code == 3
    assert "track-3" in result.stderr
    assert "track-4" in result.stderr


def test_a_remedy_that_no_call_does_stands_as_a_whole_sentence(served, run):
    result = run("take", "Keys", "0", "4", "--yes")

    lines = [line.strip() for line in result.stderr.splitlines()]
    assert "(range_occupied)" in result.stderr
    assert lines[-2].endswith("(track_unarmed)")
    assert lines[-1].endswith("If the take stays on this track, it must be armed.")


def test_another_tracks_freeze_does_not_send_the_take_elsewhere(served, run):
    served.submit(lambda: served.user.launch("Drums", 0))
    while not json.loads(run("status", "Drums", "--json").stdout)["tracks"][0][
        "arrangementOverride"
    ]:
        time.sleep(0.01)
    served.submit(lambda: served.user.set_track("Drums", frozen=True))

    said = run("take", "Bass", "64", "68", "--yes").stderr

    assert "unfreeze that track" in said
    assert "another track" not in said


def test_an_argument_is_spelled_as_its_option_and_the_fix_can_be_pasted(playing, run):
    playing.submit(lambda: playing.user.set_track("Bass", armed=False))
    playing.submit(lambda: playing.user.launch("Pad", 0))
    while "(already_playing)" not in (said := run("hold", "Pad", "0", "1", "--dry-run").stderr):
        time.sleep(0.01)

    assert "Add --allow-playing." in said
    assert "dry run" in run(*shlex.split(said.splitlines()[-1])[1:]).stdout


def test_a_refusal_that_preparing_would_clear_names_the_option(served, run):
    said = run("return", "Bass", "--yes").stderr

    assert "add --prepare" in said.splitlines()[-1]
    assert "run_steps" not in said
