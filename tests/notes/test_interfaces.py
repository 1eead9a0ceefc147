"""Notes through the shell, MCP and asyncio, and in the journal of the first release."""

import asyncio
from pathlib import Path

import pytest
from attrs import evolve
from click.testing import CliRunner
from mcp_server.agent import agent_of, command

import punchin
from punchin.cli import main
from punchin.journal import DiskStore
from punchin.journal.audit import Audit
from punchin.testing.server import serve_simulator


@pytest.fixture
def keys(home):
    with serve_simulator(home) as simulator:
        clip = simulator.set.track("Keys").slots[0]
        simulator.submit(lambda: simulator.user.select_clip(clip, [4, 5]))
        yield simulator.set.track("Keys")


def run(*words):
    return CliRunner().invoke(main, words, catch_exceptions=False)


def starts(clip, *pitches):
    return [note.start for pitch in pitches for note in clip.notes if note.pitch == pitch]


def test_the_shell_reverses_the_selected_notes_and_draws_the_plan(keys):
    planned = run("reverse", "Keys", "Phrase", "--selected", "--dry-run").stdout
    done = run("reverse", "Keys", "Phrase", "--selected", "--yes").stdout

    assert starts(keys.slots[1], 65, 67, 70) == [3.5, 2, 4]
    drawn = [[line for line in text.splitlines() if "■" in line] for text in (planned, done)]
    assert drawn[0] and drawn[0] == drawn[1]


def test_the_shell_edits_and_the_journal_shows_it(keys):
    run("edit", "Keys", "Phrase", "--transpose", "-12", "--pitches", "F3,67", "--in-place", "-y")

    assert starts(keys.slots[0], 53, 55, 70) == [2, 3, 4]
    assert "pitch 65 to 53" in run("journal", "show", "last").stdout


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["Phrase"], "Say what to change"),
        (["Phrase", "--transpose", "100"], "not from 0 to 127"),
        (["Phrase", "--mute", "--pitches", "H"], "a name such as C3"),
        (["Phrase", "--mute", "--pitches", "1"], "No note has one of those pitches"),
        (["Verse", "--mute"], "--to-beat"),
    ],
)
def test_the_shell_says_what_is_wrong_with_an_edit(keys, words, said):
    result = run("edit", "Keys", *words, "-y")

    assert result.exit_code and said in result.stderr and len(result.stderr) < 600
    assert len(list(keys.clips())) == 2


def test_an_agent_reverses_an_arrangement_clip_in_three_calls(home, keys):
    with agent_of(command(home)) as agent:
        fix = agent.error("reverse_midi_phrase", trackId="Keys", clipId="Verse")["fixAll"]
        confirm = agent.result(fix["tool"], fix["arguments"]).structured_content["confirmCall"]
        result = agent.result(confirm["tool"], confirm["arguments"]).structured_content

    assert result["outcome"] == "applied" and keys.arrangement[1].name == "Verse (reversed)"


def test_asyncio_edits_notes(keys):
    async def mute():
        async with punchin.connect_async() as live:
            clip = await live.clip("Keys", "Phrase")
            await (await live.plan_edit(clip, lambda note: evolve(note, mute=True))).confirm()

    asyncio.run(mute())

    assert all(note.mute for note in keys.slots[1].notes)


def test_the_first_releases_reversals_fold_and_explain():
    """Written by that release: in place, to the Arrangement, a failed copy and a failed edit."""
    audit = Audit(DiskStore(Path(__file__).with_name("format1")))
    result, accounts = audit.verify(), [audit.show(c.command_id) for c in audit.commands()][::-1]

    assert result.ok and result.folded == result.commands == 4
    assert [each.outcome for each in accounts] == ["applied", "applied", "partial", "partial"]
    firsts = [each.notes.moving[0] for each in accounts]
    assert [(note.start_intended, note.start_seen) for note in firsts] == [
        (5.5, 5.5), (5.5, 5.5), (5.5, None), (5.5, 2),
    ]  # fmt: skip
