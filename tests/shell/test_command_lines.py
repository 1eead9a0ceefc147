"""Arguments arrive as typed, and the lines that Punchin prints or documents work in any shell."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import click
import pytest

from punchin.cli import main
from punchin.cli.quoting import ESCAPED, joined, unescaped
from punchin.cli.render.command_lines import call_line
from punchin.cli.tool_arguments import from_words

DOCS = Path(__file__).parents[2] / "docs"
NAMES = [
    *("R&B", "Ca$$h", "$(date)", "100%", "%PATH%", "Go!", "Bass*", "it's", 'a "b" c', "`x`"),
    *("a^b|c>d;e", "#1, @2 {3} (4)", "~", "\u201cq\u201d \u2018r\u2019", "ドラム 🎸", "a\tb\nc"),
    *("C:\\My Music\\users", "\\\\nas\\", "\\u0024", "\U000e0001", "2", "null", "1e3", "007"),
    *("12e45678", "1234567d", "0x1f", "1kb", "track-3:clip-0"),
]
SHELLS = {
    "sh": lambda line: ["sh", "-c", line],
    "cmd": lambda line: f'cmd /d /s /c "{line}"',
    "pwsh": lambda line: ["pwsh", "-NoProfile", "-Command", line],
    "powershell": lambda line: ["powershell", "-NoProfile", "-Command", line],
}


@pytest.fixture(params=SHELLS)
def through_shell(request, tmp_path):
    """The words that a program gets, for each line of arguments that is typed into a shell."""
    # Wine has a powershell that does nothing.
    if not shutil.which(request.param) or subprocess.call(SHELLS[request.param]("exit 3")) != 3:
        pytest.skip(f"{request.param} is not installed.")
    (tmp_path / "words.py").write_text("import json, sys; print(json.dumps(sys.argv[1:]))")
    python = Path(sys.executable)
    environment = os.environ | {"PATH": f"{python.parent}{os.pathsep}{os.environ['PATH']}"}

    def through_shell(lines):
        separator = "&" if request.param == "cmd" else ";"
        script = separator.join(f"{python.stem} -S words.py {line}" for line in lines)
        command = SHELLS[request.param](script)
        printed = subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)
        return [json.loads(line) for line in printed.splitlines()]

    return through_shell


def decoded(words):
    return [*map(unescaped, words[1:])] if words[0] == ESCAPED else words


def documented_lines():
    for page in [DOCS.parent / "README.md", *sorted(DOCS.glob("*.md"))]:
        for block in re.findall(
            r"^```(?:sh|console)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S
        ):
            yield from re.findall(r"^(?:\$ |  )?punchin (.*)", block, re.M)


def test_any_word_comes_through_a_shell_whole(through_shell):
    lines = [[name] for name in NAMES] + [NAMES]

    assert [*map(decoded, through_shell(map(joined, lines)))] == lines


def test_every_documented_line_means_the_same_in_every_shell(through_shell):
    lines = list(documented_lines())

    assert len(lines) > 10
    assert through_shell(lines) == [shlex.split(line) for line in lines]


def test_no_documented_line_holds_what_only_some_shells_take():
    unquoted = [re.sub(r'"[^"$%`!]*"', "", line) for line in documented_lines()]

    assert [line for line in unquoted if not re.fullmatch(r"[\w ./:=+-]*", line)] == []


def test_the_documented_calls_work(served, run):
    page = (DOCS / "shell.md").read_text("utf-8")
    lines = re.findall(r"^punchin ((?:--escaped )?call.*)", page, re.M)

    assert [run(*shlex.split(line)).exit_code for line in lines] == [0] * 6
    assert "R&B vocal" in [track.name for track in served.set.tracks]


@pytest.mark.parametrize("name", ["R&B", "Ca$$h 100%", 'a "b" \\u0024', "2", "null", "ドラム $"])
def test_a_printed_call_writes_the_very_name(served, run, name):
    line = call_line("create_track", {"type": "midi", "name": name})

    assert run(*shlex.split(line)[1:]).exit_code == 0
    assert name in [track.name for track in served.set.tracks]


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("transform_midi_notes", {"noteIds": [1, 2], "operation": {"type": "reverseTime"}}),
        ("duplicate_midi_clip_variations", {"variants": [{"clipId": "a", "name": "2"}]}),
        ("return_tracks_to_arrangement", {"trackIds": ["track-1", "track-2"], "dryRun": False}),
        ("own_tool", {"lamp": "wash", "level": 80, "planHash": "1234e567"}),
    ],
)
def test_a_printed_call_is_plain_and_is_read_back_the_same(tool, arguments):
    _, command, _, *words = shlex.split(call_line(tool, arguments, confirm=False))

    assert command == "call"
    assert from_words(tool, words) == arguments


def test_text_that_looks_like_a_number_stays_text_for_a_tool_with_no_schema():
    _, tool, *words = decoded(shlex.split(call_line("own_tool", {"lamp": "2"}))[1:])

    assert from_words(tool, words) == {"lamp": "2"}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["call", "list_clips", "track-0"], "is not KEY=VALUE"),
        (["call", "list_clips", "{trackId: track-0}"], "If your shell removes quotes"),
        (["call", "list_clips", "a=1", "a=2"], "given twice"),
        (["call", "list_clips", "a=1", "a.b=2"], "given twice"),
        (["call", "list_clips", "a.1=x"], "numbered from 0"),
        (["call", "list_clips", "a." * 5000 + "b=1"], "nests"),
        ([ESCAPED, "status", "\\u12"], "truncated"),
    ],
    ids=range(7),
)
def test_bad_words_are_a_usage_error_that_names_the_cause(run, words, cause):
    result = run(*words)

    assert result.exit_code == 2
    assert cause in result.stderr


def test_windows_expands_nothing_in_a_name(served, monkeypatch, tmp_path):
    name = "Ca$$h %PUNCHIN_HOME% $PUNCHIN_HOME"
    words = ["punchin", "reverse", "Keys", "Phrase", "--yes", "--name"]
    (tmp_path / "Bass.als").touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))

    for typed in (name, "Bass*"):
        monkeypatch.setattr(sys, "argv", [*words, typed])
        main(standalone_mode=False)
        assert typed in [clip.name for clip in served.set.track("Keys").clips()]
