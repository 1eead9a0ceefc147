from functools import reduce

import pytest
from attrs import field, frozen, validators

from punchin.core import (
    Cancel,
    Catalogue,
    Confirmed,
    Decision,
    Effect,
    Event,
    Machine,
    NoArguments,
    Observed,
    Performed,
    Proposal,
    Refusal,
    Row,
    State,
    Unreadable,
    Workflow,
    overdue,
)


@frozen
class Turnstile:
    coins: int = 0


@frozen
class Coin:
    value: int


@frozen
class Push:
    pass


def enough(_, coin):
    return coin.value >= 2


def keep(turnstile, coin):
    return {"coins": turnstile.coins + coin.value}


def unlock(*_):
    return [Effect("unlock")]


PAY = Row("locked", Coin, "paid", "open", when=enough, facts=keep, do=unlock)
PASS = Row("open", Push, "passed", "through")
TURNSTILE = Machine("turnstile", Turnstile, [PAY, PASS], ended=["through"])
LOCKED = TURNSTILE.start(Turnstile())


def test_a_passing_guard_gives_its_event_and_effects():
    decision = TURNSTILE.decide(LOCKED, Coin(2))

    assert decision == Decision(Event("paid", {"coins": 2}), (Effect("unlock"),))


def test_no_passing_guard_decides_nothing():
    assert TURNSTILE.decide(LOCKED, Coin(1)) is None


def test_an_input_with_no_row_is_refused():
    with pytest.raises(Refusal) as refusal:
        TURNSTILE.decide(LOCKED, Push())

    assert [blocker.code for blocker in refusal.value.blockers] == ["illegal_input"]


def test_evolving_moves_the_phase_and_sets_the_facts():
    assert TURNSTILE.evolve(LOCKED, Event("paid", {"coins": 5})) == State("open", Turnstile(5))


def test_an_event_that_the_phase_lacks_cannot_be_folded():
    with pytest.raises(ValueError, match="'locked' has no event 'passed'"):
        TURNSTILE.evolve(LOCKED, Event("passed"))


def test_a_fact_that_the_data_lacks_cannot_be_folded():
    with pytest.raises(TypeError, match="tokens"):
        TURNSTILE.evolve(LOCKED, Event("paid", {"tokens": 1}))


def test_the_first_passing_row_wins():
    jam = Row("locked", Coin, "jammed")
    machine = Machine("turnstile", Turnstile, [PAY, jam, PASS], ended=["through"])

    events = [machine.decide(LOCKED, Coin(value)).event.name for value in (2, 1)]

    assert events == ["paid", "jammed"]


def test_the_diagram_is_drawn_from_the_table():
    assert TURNSTILE.mermaid().split("\n    ") == [
        "stateDiagram-v2",
        "[*] --> locked",
        "locked --> open: paid",
        "open --> through: passed",
        "through --> [*]",
    ]


@pytest.mark.parametrize(
    ("rows", "fault"),
    [
        ([], "has no rows"),
        ([PAY, PAY, PASS], "an earlier row always wins"),
        ([PAY, PASS, Row("open", Push, "again", when=enough)], "an earlier row always wins"),
        ([PAY, PASS, Row("locked", Push, "paid", "through")], "to two phases"),
        ([PAY, PASS, Row("through", Push, "back", "open")], "is ended"),
        ([PAY, PASS, Row("attic", Push, "fell", "open")], r"nothing leads to \['attic'\]"),
        ([PAY, PASS, Row("locked", Push, "broke", "broken")], r"\['broken'\] can never end"),
    ],
)
def test_a_faulty_table_is_rejected_as_it_is_built(rows, fault):
    with pytest.raises(ValueError, match=fault):
        Machine("turnstile", Turnstile, rows, ended=["through"])


START = Row("idle", Confirmed, "asked", "calling", do=unlock)
SENT = Row("calling", Performed, "sent", "watching")
SEEN = Row("watching", Observed, "seen", "done")
BLIND = Row("watching", Unreadable, "blind", "done", when=overdue)


def workflow(*rows):
    return Workflow(
        name="open",
        description="",
        arguments=NoArguments,
        result=Turnstile,
        bind=lambda *_: None,
        guard=lambda *_: (),
        propose=lambda *_: Proposal(summary="", data=Turnstile()),
        machine=Machine("door", Turnstile, rows, ended=["done"]),
        seen=Turnstile,
        observe=lambda *_: Turnstile(),
        succeeded=lambda _: True,
    )


@pytest.mark.parametrize(
    ("rows", "fault"),
    [
        ([START, SENT, SEEN], "'watching' has no row for Unreadable"),
        ([Row("idle", Confirmed, "asked", "watching", do=unlock), SEEN, BLIND], "takes Performed"),
        ([START, Row("calling", Performed, "sent", "done", when=enough)], "unguarded row"),
    ],
)
def test_a_workflow_must_take_every_input_that_the_engine_can_send(rows, fault):
    with pytest.raises(ValueError, match=fault):
        workflow(*rows)


def test_two_tools_cannot_share_a_name():
    tool = workflow(START, SENT, SEEN, BLIND)

    with pytest.raises(ValueError, match="same name"):
        Catalogue(tool, tool)


def test_an_ending_that_would_wait_for_the_disk_is_rejected():
    with pytest.raises(ValueError, match="needs cleanup=True"):
        workflow(START, SENT, SEEN, BLIND, Row("watching", Cancel, "off", "calling", do=unlock))


def test_folding_events_is_evolving_by_each_in_turn():
    events = [Event("paid", {"coins": 2}), Event("passed", {"coins": 0})]

    assert TURNSTILE.fold(LOCKED, events) == reduce(TURNSTILE.evolve, events, LOCKED)
    with pytest.raises(ValueError, match="'through' has no event 'passed'"):
        TURNSTILE.fold(LOCKED, [*events, Event("passed")])


@frozen
class Plain:
    coins: int
    _owner: str = field(default="city", kw_only=True)


@frozen
class Checked:
    coins: int = field(converter=int, validator=validators.ge(0))


@frozen
class Derived:
    coins: int
    doubled: int = field(init=False)

    def __attrs_post_init__(self):
        object.__setattr__(self, "doubled", 2 * self.coins)


@frozen(cache_hash=True)
class Hashed:
    coins: int


@frozen(slots=False)
class Roomy:
    coins: int


@pytest.mark.parametrize("kind", [Plain, Checked, Derived, Hashed, Roomy])
def test_evolved_data_is_what_its_class_would_have_built(kind):
    machine = Machine("turnstile", kind, [PAY, PASS], ended=["through"])
    before = kind(1)

    after = machine.evolve(machine.start(before), Event("paid", {"coins": 5})).data

    assert (before, after, hash(after)) == (kind(1), kind(5), hash(kind(5)))


def test_facts_pass_through_converters_and_validators():
    machine = Machine("turnstile", Checked, [PAY, PASS], ended=["through"])
    state = machine.start(Checked(0))

    assert machine.evolve(state, Event("paid", {"coins": "5"})).data.coins == 5
    with pytest.raises(ValueError, match="must be >= 0"):
        machine.evolve(state, Event("paid", {"coins": -1}))
