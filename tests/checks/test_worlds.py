"""The model check of a user's own catalogue, on a lighting desk."""

import pytest
from attrs import define, evolve, frozen

from punchin.core import (
    Catalogue,
    Claims,
    Code,
    Confirmed,
    Effect,
    Machine,
    Observed,
    Performed,
    Proposal,
    Row,
    Unreadable,
    Workflow,
    World,
    a_call_failed,
    overdue,
)
from punchin.testing.checks import Violation, check_catalogue

LOCKED = Code("locked", "Ask the user to unlock the desk.")


@define
class Desk(World):
    level: int = 0
    locked: bool = False
    moved_while_locked: bool = False

    def perform(self, effect):
        self.level = effect.arguments["level"]
        self.moved_while_locked |= self.locked


@frozen
class Cue:
    level: int


@frozen
class Seen:
    level: int
    locked: bool


def fade(cue, _):
    return [Effect("fade", {"level": cue.level})]


def see(context, _):
    return Seen(context.world.level, context.world.locked)


GO = Row("idle", Confirmed, "go", "sending", do=fade)
SENT = Row("sending", Performed, "sent", "fading")
LIT = Row("fading", Observed, "lit", "lit", when=lambda cue, look: look.seen.level == cue.level)
MISSED = Row("fading", Observed, "missed", "failed", when=overdue)
BLIND = Row("fading", Unreadable, "lost_sight", "failed", when=overdue)
RETRY = Row("sending", Performed, "again", "sending", when=a_call_failed, do=fade)


def cue(*rows):
    return Workflow(
        name="go",
        description="Fade to a level.",
        arguments=Cue,
        result=Cue,
        bind=see,
        guard=lambda _, seen: [LOCKED("The desk is locked.")] * seen.locked,
        propose=lambda cue, _: Proposal(summary=f"Fade to {cue.level}.", data=cue),
        claims=lambda _: Claims(["desk"], ["desk"]),
        machine=Machine("cue", Cue, rows, ended=["lit", "failed"]),
        seen=Seen,
        observe=see,
        succeeded=lambda state: state.phase == "lit",
    )


SOUND = cue(GO, SENT, LIT, MISSED, BLIND)
CALLS = [("go", {"level": 20}), ("go", {"level": 80})]
OPTIONS = {
    "meddling": [lambda desk: setattr(desk, "locked", not desk.locked)],
    "invariants": [lambda desk: not desk.moved_while_locked],
}


def check(workflow, calls=CALLS, steps=3000):
    return check_catalogue(Catalogue(workflow), Desk, calls, **OPTIONS, steps=steps, seed=1)


def test_a_sound_workflow_passes_and_the_report_says_what_was_missed():
    report = check(SOUND, steps=1500)

    assert report.transitions.missed == ["cue: lost_sight on unreadable"]
    assert {"crash", "drop_reply", "raise_after"} <= set(report.faults.reached)
    assert "locked" in report.refusals.reached


@pytest.mark.parametrize(
    ("workflow", "invariant"),
    [
        (cue(GO, RETRY, SENT, LIT, MISSED, BLIND), "at_most_once"),
        (cue(GO, SENT, LIT, BLIND), "settles"),
        (evolve(SOUND, guard=lambda *_: []), "your_invariant"),
        (evolve(SOUND, report=lambda _: 1 / 0), "no_internal_error"),
    ],
)
def test_a_flaw_shrinks_to_a_short_script_that_fails_alike(workflow, invariant):
    with pytest.raises(Violation) as found:
        check(workflow)

    assert found.value.invariant == invariant
    assert len(found.value.script.splitlines()) <= 8
    with pytest.raises(Violation, match=invariant):
        exec(found.value.script, {"catalogue": Catalogue(workflow), "world": Desk, **OPTIONS})


def test_calls_that_are_all_refused_do_not_pass_for_a_check():
    with pytest.raises(ValueError, match="invalid_arguments"):
        check(SOUND, [("go", {"levle": 20})], steps=100)


def test_a_workflow_that_never_ends_as_planned_does_not_pass():
    with pytest.raises(ValueError, match="No go ever ended as planned"):
        check(cue(GO, SENT, evolve(LIT, when=lambda *_: False), MISSED, BLIND), steps=600)


def test_a_slip_in_perform_does_not_pass_for_a_failing_world():
    misspelt = evolve(GO, do=lambda cue, _: [Effect("fade", {"levle": cue.level})])

    with pytest.raises(Violation, match="KeyError"):
        check(cue(misspelt, SENT, LIT, MISSED, BLIND), steps=200)
