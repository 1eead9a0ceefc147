"""No command writes without the user's word, and a refusal says what to do."""

import json
import shlex
import time

import pytest

import punchin
from punchin.cli.render.remedies import _REMEDIES
from punchin.core import Code
from punchin.core.engine import plans
from punchin.core.kernel import refusals
from punchin.core.live import codes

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
    assert "ran out while it waited for your answer" in result.stderr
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
    lines = [line for line in refused.stderr.splitlines() if line.startswith("  punchin ")]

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


def test_every_remedy_of_the_shell_is_for_a_real_code():
    declared = [*vars(codes).values(), *vars(refusals).values()]

    assert set(_REMEDIES) - {c.name for c in declared if isinstance(c, Code)} == {"ambiguous_name"}
