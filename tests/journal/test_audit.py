import json
import math
import tracemalloc
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from html.parser import HTMLParser
from random import Random

import pytest

import punchin
from punchin.core import Catalogue
from punchin.core.kernel.projections import look_up
from punchin.journal import JournalReader, MemoryStore, frames
from punchin.journal.audit import Audit, Filter, report
from punchin.simulator import builtin_set
from punchin.testing.faults import DISK_FAULTS, POWER_CUTS, FaultyStore
from punchin.testing.simulation import Simulation

UNRESOLVED = Filter(unresolved=True)


def ids(commands):
    return [command.command_id for command in commands]


def run_of(command_id):
    return command_id.split("-")[1]


def saved_set():
    live_set = builtin_set()
    live_set.file_path = "/songs/Song.als"
    return live_set


@pytest.fixture
def simulation():
    """Unseeded, so that its plans expire by the real clock."""
    with Simulation(saved_set()) as running:
        yield running


def crash_in_a_reversal(simulation):
    """The notes move, and the script dies before it can say so. Returns the command's ID."""
    live = simulation.connect()
    plan = live.plan_reverse(live.clip("Keys", "Phrase"), start=2, end=6, mode="in-place")
    plan.confirm()
    simulation.kill_script()
    ((name, file),) = simulation.store.contents.items()
    placed = frames.scan_with_offsets(name.run, bytes(file.data))
    del file.data[next(offset for offset, record in placed if record.kind == "call") :]
    simulation.simulator.advance(1)
    simulation.start_script()
    return plan.command_id


# Outcomes


def test_commands_come_newest_first_with_their_targets(sample):
    commands = list(Audit(sample.store).commands())

    assert (commands[0].command_id, commands[-1].command_id) == (
        sample.ids.expired,
        sample.ids.take,
    )
    assert [each.at for each in commands] == sorted((each.at for each in commands), reverse=True)
    assert [target.name for target in commands[-1].targets] == ["Bass"]


def test_runs_that_overlap_are_merged_by_time():
    store = MemoryStore()
    with Simulation(store=store, seed=1) as one, Simulation(store=store, seed=2) as two:
        planned = []
        for simulation in (one, two, one, two, one):
            simulation.simulator.advance(len(planned) + 1 - simulation.simulator.now)
            planned.append(simulation.connect().plan_play().command_id)

        assert ids(Audit(store).commands()) == planned[::-1]


def test_only_a_run_that_is_alive_vouches_for_planned_and_pending(simulation):
    live = simulation.connect()
    idle = live.plan_arm("Keys")
    take = live.plan_take("Bass", start=64, end=128).confirm()

    alive = Audit(simulation.store, live_runs={run_of(take.id)})
    dead = Audit(simulation.store)

    assert [each.outcome for each in alive.commands()] == ["pending", "planned"]
    assert [each.outcome for each in dead.commands()] == ["unknown", "unknown"]
    assert ids(alive.commands(UNRESOLVED)) == ids(dead.commands(UNRESOLVED)) == [take.id]
    assert alive.show(idle.command_id).outcome == "planned"


def test_a_plan_past_its_time_is_not_called_planned(sample):
    audit = Audit(sample.store, live_runs={sample.file.run})

    assert audit.show(sample.ids.unconfirmed).outcome == "unknown"


def test_a_handle_that_needs_attention_is_unresolved(simulation):
    live = simulation.connect()
    simulation.simulator.user.lose_audio_device()
    take = live.plan_take("Bass", start=64, end=128).confirm()
    simulation.simulator.advance(10)

    (command,) = Audit(simulation.store, live_runs={run_of(take.id)}).commands(UNRESOLVED)

    assert (command.outcome, command.final) == ("partial", False)


def test_damage_after_a_plan_may_hide_its_confirm(sample):
    audit = Audit(sample.store, live_runs={sample.file.run})
    offset, _ = sample.find(sample.ids.crash, "intent")
    assert ids(audit.commands(UNRESOLVED)) == [sample.ids.crash]

    sample.replace(sample.data[:offset] + b"?" * 100)

    assert ids(audit.commands(UNRESOLVED)) == [sample.ids.crash, sample.ids.unconfirmed]
    assert audit.show(sample.ids.crash).outcome == "unknown"
    assert "damaged" in audit.show(sample.ids.unconfirmed).not_known[0]


def test_an_inspection_resolves_a_command_and_proves_nothing(simulation):
    command_id, audit = crash_in_a_reversal(simulation), Audit(simulation.store)
    before = audit.show(command_id)
    assert ids(audit.commands(UNRESOLVED)) == [command_id]
    assert f"inspect {command_id[:8]}" in before.next_step
    assert [note.start_seen for note in before.notes.moving] == [None] * 5

    simulation.connect().inspect(command_id)

    after = audit.show(command_id)
    assert (after.outcome, after.finding) == ("unknown", "as_intended")
    assert "does not prove" in after.known[-1]
    assert ids(audit.commands(UNRESOLVED)) == []


def test_an_inspection_from_before_the_crash_resolves_nothing(simulation):
    live = simulation.connect()
    take = live.plan_take("Bass", start=64, end=128).confirm()
    assert live.inspect(take.id).finding == "cannot_identify"

    simulation.kill_script()

    assert ids(Audit(simulation.store).commands(UNRESOLVED)) == [take.id]


@pytest.mark.parametrize(
    ("wanted", "expected"),
    [
        (Filter(tool="TAKE"), ["take"]),
        (Filter(track=" pad"), ["crash", "return", "hold"]),
        (Filter(track="track-1"), ["take"]),
        (Filter(track="Swell"), []),
        (Filter(since=datetime(2023, 11, 14, 22, 13, 32, tzinfo=UTC)), ["expired"]),
        (Filter(until=datetime(2023, 11, 14, 22, 13, 21, tzinfo=UTC)), ["take"]),
    ],
)
def test_filters(sample, wanted, expected):
    assert ids(Audit(sample.store).commands(wanted)) == [getattr(sample.ids, n) for n in expected]


# One command


def test_a_unique_prefix_will_do_in_any_case(sample):
    audit = Audit(sample.store)

    for typed in (sample.ids.reversal[:5].upper(), f" {sample.ids.reversal[:-1]}\n"):
        assert audit.show(typed).command_id == sample.ids.reversal


def test_a_prefix_of_several_or_none_says_so(sample):
    firsts = [each.command_id[0] for each in Audit(sample.store).commands()]

    with pytest.raises(LookupError, match="several"):
        Audit(sample.store).show(max(firsts, key=firsts.count))
    for typed in ("zz", "", "ü\udc80"):
        with pytest.raises(LookupError, match="No command"):
            Audit(sample.store).show(typed)


def test_a_full_id_that_is_not_on_record_is_unknown(sample):
    account = Audit(sample.store).show("00000000-aaaaaaaaaaaa-2")

    assert (account.outcome, account.known) == ("unknown", ())
    assert "not on record" in account.not_known[0]


def test_a_reversal_tells_its_calls_its_notes_and_its_repeated_confirm(sample):
    account = Audit(sample.store).show(sample.ids.reversal)

    assert [call.name for call in account.calls].count("edit_notes") == 1
    assert [(n.duration, n.start_before, n.start_seen) for n in account.notes.moving[:2]] == [
        (0.5, 2, 5.5),
        (1, 3, 4),
    ]
    assert account.repeats == 1


def test_a_partial_result_says_what_failed(live, sim):
    plan = live.plan_reverse(live.clip("Keys", "Phrase"), start=2, end=6, mode="in-place")
    sim.fail("Clip.apply_note_modifications")
    with pytest.raises(punchin.Partial):
        plan.confirm()

    account = Audit(live.simulation.store).show(plan.command_id)

    assert "False in its receipt: nativeReturned, verified, reversalVerified." in account.known
    assert all(note.start_seen == note.start_before for note in account.notes.moving)


def test_a_crashed_hold_claims_no_release(sample):
    account = Audit(sample.store).show(sample.ids.crash)

    assert [(call.name, call.result) for call in account.calls] == [("press_clip", "returned")]
    assert any("release is unproven" in line for line in account.not_known)


def test_following_reports_each_change_once_across_a_restart(simulation):
    live = simulation.connect()
    take = live.plan_take("Bass", start=64, end=66).confirm()
    changes = Audit(simulation.store).follow()

    take.wait()
    simulation.simulator.reload_scripts()
    simulation.connect().plan_play().confirm()

    told = []
    for command in changes:
        told.append(command.status or command.outcome)
        assert command.summary.startswith(("Record", "Play"))
        if told[-1] == "applied":
            break
    assert told[-6:] == ["recording", "stopping", "stopped", "planned", "pending", "applied"]


def test_export_unpacks_notes_and_marks_damage(sample):
    offset, _ = sample.find(sample.ids.take, "intent")
    sample.replace(sample.data[:offset] + b"?" + sample.data[offset + 1 :])

    rows = list(Audit(sample.store).export())

    (intent,) = (r for r in rows if (r["commandId"], r["kind"]) == (sample.ids.reversal, "intent"))
    assert {"pitch", "start", "probability"} < intent["body"]["data"]["notes"][0].keys()
    assert 5.5 in [move["start"] for move in intent["body"]["data"]["moves"]]
    assert [row["body"]["offset"] for row in rows if row["kind"] == "damage"] == [offset]


def nested(depth):
    return {"in": [nested(depth - 1)]} if depth else 1.5


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        ([2**64 - 1, -(2**63), 100.0, 0.1 + 0.2, True, None, {}, []],) * 2,
        ({"Bäss 🎹": 'a": b,\\ \n\x1b[2J\x9b\u202e'},) * 2,
        ("\x7f", "\x7f"),
        (nested(10), nested(10)),
        ([math.inf, -math.inf, math.nan], ["inf", "-inf", "nan"]),
        ({1: b"\x00\xff"}, {"1": "00ff"}),
    ],
)
def test_export_writes_any_stored_value_as_strict_json_in_ascii(sample, stored, shown):
    _, mark = next(each for each in sample.placed if each[1].kind == "mark")
    odd = mark._replace(body={"key": "odd", "value": stored})
    sample.rewrite(lambda each: odd if each == mark else each)

    rows, lines = list(Audit(sample.store).export()), list(Audit(sample.store).export_lines())

    assert {"key": "odd", "value": shown} in [row["body"] for row in rows]
    compact = [json.dumps(row, allow_nan=False, separators=(",", ":")) for row in rows]
    assert lines == [f"{line}\n" for line in compact]


# Verifying


def tampered(sample, record, **changes):
    sample.rewrite(lambda each: each._replace(**changes) if each == record else each)
    return Audit(sample.store).verify()


def test_an_event_that_the_table_forbids_is_damage(sample):
    offset, event = sample.find(sample.ids.hold, "event")

    (problem,) = tampered(sample, event, body=["no_such_event", {}]).damage

    assert (problem.file, problem.offset) == (str(sample.file), offset)


def test_an_input_that_no_longer_leads_to_its_event_is_damage_in_this_release_only(sample):
    _, performed = sample.find(sample.ids.hold, "input", 1)
    failed = {**performed.body, "calls": [{"name": "press_clip", "error": "no", "attempted": True}]}

    (problem,) = tampered(sample, performed, body=failed).damage
    assert "does not lead to" in problem.why

    older = {"format": 1, "release": "0.0.1"}
    _, call = sample.find(sample.ids.hold, "call")
    bodies = {0: older, performed.sequence: failed, call.sequence: failed["calls"][0]}
    sample.rewrite(lambda each: each._replace(body=bodies.get(each.sequence, each.body)))
    result = Audit(sample.store).verify()
    assert (result.ok, result.decided_again) == (True, 1)


@pytest.mark.parametrize(
    "change", [{"name": "stop_playing"}, {"arguments": {"clip": "another"}}, {"attempted": False}]
)
def test_a_call_that_was_not_decided_or_not_so_reported_is_damage(sample, change):
    offset, call = sample.find(sample.ids.hold, "call")

    (problem,) = tampered(sample, call, body={**call.body, **change}).damage

    assert (problem.offset, "this call" in problem.why) == (offset, True)


def test_a_changed_call_is_damage_in_another_releases_journal_too(sample):
    _, call = sample.find(sample.ids.hold, "call")
    bodies = {0: {"format": 1, "release": "0.0.1"}, call.sequence: {**call.body, "name": "other"}}
    sample.rewrite(lambda each: each._replace(body=bodies.get(each.sequence, each.body)))

    assert Audit(sample.store).verify().damage_count == 1


def test_a_receipt_that_its_events_contradict_is_damage(sample):
    _, receipt = sample.find(sample.ids.crash, "receipt", -1)
    boast = {**receipt.body, "outcome": "applied", "final": True}

    (problem,) = tampered(sample, receipt, body=boast).damage

    assert "says applied" in problem.why


def test_a_second_attempt_is_damage(sample):
    _, intent = sample.find(sample.ids.reversal, "intent")
    _, repeat = sample.find(sample.ids.reversal, "repeat")

    assert not tampered(sample, repeat, kind="intent", body=intent.body).ok


def test_a_record_taken_out_is_a_gap(sample):
    offset, call = sample.find(sample.ids.hold, "call")
    sample.rewrite(lambda each: None if each == call else each)

    (problem,) = Audit(sample.store).verify().damage

    assert (problem.offset, "missing" in problem.why) == (offset, True)


def test_another_catalogues_tools_are_named_and_are_no_damage(sample):
    result = Audit(sample.store, Catalogue()).verify()

    assert (result.ok, result.folded) == (True, 0)
    assert "hold_session_clip" in result.unknown_tools


@pytest.mark.parametrize("seed", range(8))
def test_faults_leave_no_false_damage_and_every_reader_agrees(seed):
    random, store = Random(seed), FaultyStore()
    with Simulation(store=store, seed=seed) as simulation:
        simulator = simulation.simulator

        def lose_power(_):
            simulation.kill_script()
            store.cut_power(random.choice(POWER_CUTS))
            simulator.advance(0.1)
            simulation.start_script()

        acts = [
            lambda live: live.plan_take("Bass", start=64, end=68).confirm(),
            lambda live: live.plan_play().confirm(),
            lambda live: live.plan_hold(live.clip("Pad", "Swell"), seconds=1).confirm(),
            lambda live: live.plan_reverse(live.clip("Keys", "Phrase"), start=2, end=6).confirm(),
            lambda live: live.cancel_all(),
            lambda _: simulator.advance(random.random()),
            lambda _: simulator.fail("Clip.set_fire_button_state"),
            lambda _: store.fail(random.choice(DISK_FAULTS), at=random.randint(1, 12), once=True),
            lambda _: simulator.reload_scripts(),
            lose_power,
        ]
        for act in random.sample(acts * 3, 30):
            with suppress(punchin.PunchinError):
                act(simulation.connect())
    audit = Audit(store)

    result = audit.verify()

    assert result.damage == []
    assert result.decided_again == result.commands > 0
    for listed in audit.commands():
        shown = audit.show(listed.command_id)
        assert (shown.outcome, shown.unresolved) == (listed.outcome, listed.unresolved)
        assert look_up(JournalReader(store), listed.command_id).outcome == listed.outcome


def test_memory_does_not_grow_with_the_journal():
    def peak(plans):
        with Simulation(seed=1) as simulation:
            live = simulation.connect()
            # Much smaller files would make the list of their names the largest thing in memory.
            simulation.process.script.host.journal._file_bytes = 20_000
            for _ in range(plans):
                live.plan_stop().confirm()
        audit = Audit(simulation.store)
        audit.verify()
        tracemalloc.start()
        assert audit.verify().decided_again == sum(1 for _ in audit.commands()) == plans
        assert sum(1 for _ in audit.export()) > plans
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    assert peak(400) < 1.5 * peak(40)


# Pruning

LATER = datetime.now(UTC) + timedelta(days=1)


def has_quit(_):
    return False


def test_pruning_takes_whole_old_runs_and_leaves_no_damage(store):
    for seed in (1, 2, None):
        with punchin.simulate(journal=store, seed=seed) as live:
            latest = live.plan_play()
            latest.confirm()
    audit = Audit(store)

    plan = audit.prunable(datetime.now() - timedelta(days=1))
    assert (len(plan.runs), len(store.runs())) == (2, 3)
    audit.prune(plan)

    assert store.runs() == [run_of(latest.command_id)]
    assert ids(audit.commands()) == [latest.command_id]
    assert audit.verify().ok


def test_pruning_keeps_what_is_unresolved_and_what_was_said_of_it(sample):
    plan = Audit(sample.store).prunable(LATER, may_run=has_quit)

    assert plan.runs == ()
    assert plan.kept == {
        sample.file.run: "has an unresolved command",
        sample.later_file.run: "tells of a command that is kept",
    }


def test_pruning_keeps_a_damaged_run(sample):
    sample.store.delete(sample.file)
    sample.store.contents[sample.later_file].data[10] ^= 1

    assert Audit(sample.store).prunable(LATER).kept == {sample.later_file.run: "damaged"}


def test_a_run_with_no_end_goes_only_once_its_process_is_known_to_be_gone(simulation):
    run, audit = run_of(simulation.connect().plan_play().command_id), Audit(simulation.store)

    assert audit.prunable(LATER).runs == ()
    assert Audit(simulation.store, live_runs={run}).prunable(LATER, may_run=has_quit).runs == ()
    assert audit.prunable(LATER, may_run=has_quit).runs == (run,)


def test_pruning_spares_a_running_lives_earlier_sets(simulation):
    plan = simulation.connect().plan_play()
    plan.confirm()
    simulation.simulator.reload_scripts()
    simulation.simulator.advance(1)
    audit = Audit(simulation.store)

    audit.prune(audit.prunable(LATER))

    assert simulation.connect().receipt(plan.command_id).outcome == "applied"


def test_a_prune_that_is_cut_short_leaves_nothing_half_told_and_is_finished_later(sample):
    class Interrupted(MemoryStore):
        def delete(self, name):
            raise KeyboardInterrupt

    sample.store.delete(sample.file)
    audit, interrupted = Audit(sample.store), Interrupted()
    interrupted.contents = sample.store.contents
    with pytest.raises(KeyboardInterrupt):
        Audit(interrupted).prune(audit.prunable(LATER))

    assert (ids(audit.commands()), audit.verify().ok) == ([], True)
    audit.prune(audit.prunable(datetime(2000, 1, 1)))
    assert sample.store.contents == {}


def test_a_file_that_another_program_holds_is_named_and_the_other_runs_go(monkeypatch):
    store = MemoryStore()
    for seed in (1, 2):
        punchin.simulate(journal=store, seed=seed).close()
    audit, (held, _), delete = Audit(store), sorted(store.contents), store.delete

    def as_on_windows(name):
        if name == held:
            error = PermissionError(13, "in use", str(name))
            error.winerror = 32
            raise error
        delete(name)

    with monkeypatch.context() as patch:
        patch.setattr(store, "delete", as_on_windows)
        with pytest.raises(OSError, match=f"1 of 2 runs: another program has {held} open"):
            audit.prune(audit.prunable(LATER))

    assert store.runs() == [held.run]
    audit.prune(audit.prunable(LATER))
    assert store.runs() == []


# The page


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


def test_the_page_stands_alone_and_names_stay_text(simulation):
    name = '"><script src=//x></script><img onerror=x>'
    simulation.simulator.user.set_track("Keys", name=name + "\u202e")
    live = simulation.connect()
    live.plan_reverse(live.clip("track-3", "Phrase"), start=2, end=6, name=name).confirm()

    html = Audit(simulation.store).report()

    page = Page(html)
    assert name in page.text
    assert "\u202e" not in html
    assert page.tags.count("svg") == 2
    assert not {"script", "img", "link", "iframe"} & set(page.tags)
    assert not [key for key, _ in page.attributes if key.startswith(("on", "src"))]
    assert all(value.startswith("#") for key, value in page.attributes if key == "href")


def test_a_take_that_captured_nothing_is_marked_empty(live):
    live.plan_take("Bass", start=64, end=66).confirm().wait()

    page = Page(Audit(live.simulation.store).report())

    assert ("class", "badge empty") in page.attributes
    assert "1applied, but empty" in page.text


def test_a_name_with_a_lone_surrogate_is_escaped_in_replies_and_the_journal(simulation):
    simulation.simulator.user.set_track("Keys", name="Ke\ud83cys")
    live, audit, name = simulation.connect(), Audit(simulation.store), r"Ke\ud83cys"

    live.plan_arm("Vocal").confirm()
    live.plan_reverse(live.clip(name, "Phrase"), start=2, end=6).confirm()

    assert name in [track.name for track in live.tracks()]
    assert name in [target.name for target in audit.show("last").targets]
    assert "ud83c" in Page(audit.report()).text
    assert audit.verify().ok


def test_a_long_page_is_bounded_says_so_and_keeps_the_unresolved(sample, monkeypatch):
    monkeypatch.setattr(report, "MOST_COMMANDS", 1)

    page = Page(Audit(sample.store).report())

    assert {value for key, value in page.attributes if key == "id"} == {
        sample.ids.expired,
        sample.ids.crash,
    }
    assert "Only 2 are shown" in page.text


def test_the_page_owns_up_to_damage(sample):
    sample.replace(b"not a journal" * 9)

    assert "commands may be missing" in Page(Audit(sample.store).report()).text
