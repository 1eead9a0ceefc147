"""Extensions in the installed folder, in an interpreter as bare as Live's."""

import json
from pathlib import Path

import pytest
from install.computer import tree
from mcp_server.agent import agent_of, command

from punchin.remote_script.setup import installer

MIXER = Path(__file__).parents[2] / "examples/mixer.py"

TEMPO = """\
import Live
from my_tools.shapes import Tempo
from punchin.extension import Feature, LiveContext, NoArguments, reader


@reader("The tempo.")
def get_tempo(context: LiveContext, _: NoArguments) -> Tempo:
    return Tempo(context.world.native.song.tempo / len(context.world.native.song.cue_points[9:]))


FEATURE = Feature(name="tempo", tools=(get_tempo,))
"""
SHAPES = "import attrs\n\n\n@attrs.frozen\nclass Tempo:\n    bpm: float\n"


@pytest.fixture(autouse=True)
def bundle_once(files, monkeypatch):
    monkeypatch.setattr("punchin.remote_script.setup.bundle.bundle", files.copy)


def test_the_example_works_through_mcp_and_the_shell_and_outlasts_an_upgrade(mac, tmp_path):
    saved = tmp_path / "My Mixer.py"
    saved.write_text(MIXER.read_text("utf-8"), "utf-8-sig", newline="\r\n")
    assert mac.punchin("install", "--with", saved).returncode == 0
    saved.unlink()
    assert "Extensions: My_Mixer" in mac.invoke("install").stdout

    with agent_of(command(mac.punchin_home)) as agent, mac.live() as inside:
        assert "mute_track_for" not in agent.tools
        inside("load()")
        agent.tools |= {t.name: t for t in agent.portal.call(agent.client.list_tools).tools}
        plan = agent.call("mute_track_for", **agent.versioned(trackId="Bass", durationBeats=0.5))
        muted = agent.call("mute_track_for", **plan["confirmCall"]["arguments"])
        assert agent.call("get_mute", muteId=muted["commandId"], waitSeconds=30)["leftAt"] == 1
        assert inside("[call.args for call in sim.calls]") == [(0.0,), (1.0,)]

        inside("sim.user.add_track('808') and 1")
        words = ("trackId=808", "durationBeats=0", "to=0.5", "--confirm")
        assert mac.invoke("call", "fade_track_volume", *words).exit_code == 0
        assert inside("sim.set.track('808').mixer.volume.value") == 0.5

    assert "Extensions: none" in mac.invoke("install", "--without", "my mixer.py").stdout
    assert not list(mac.script.rglob("extensions"))


def test_doctor_names_one_that_fails_to_load_and_one_that_raises(mac, tmp_path):
    (package := tmp_path / "my_tools").mkdir()
    (package / "__init__.py").write_text(TEMPO)
    (package / "shapes.py").write_text(SHAPES)
    assert mac.invoke("install", "--with", package, "--with", MIXER).exit_code == 0
    next(mac.script.rglob("mixer.py")).write_text("raise SystemExit('gone')")

    with mac.live() as inside:
        inside("load()")
        assert mac.invoke("call", "get_tempo").exit_code != 0
        checks = json.loads(mac.invoke("doctor", "--json").stdout)["checks"]
        assert mac.invoke("call", "list_tracks").exit_code == 0

    left_out, raised = (each["found"] for each in checks if each["name"] == "Extension")
    assert left_out == "mixer was left out: mixer.py, line 1: SystemExit: gone"
    assert "my_tools" in raised and "ZeroDivisionError" in raised


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def f(:", "cannot run in Live's Python"),
        ("\nimport numpy", "mine.py, line 2, imports numpy"),
        ("def later():\n    import subprocess", "imports subprocess"),
        ("from punchin import connect", "cannot import name 'connect'"),
        ("\n\n1 / 0", "mine.py, line 3: ZeroDivisionError"),
        ("NOTHING = 1", "no Feature"),
        (MIXER.read_text("utf-8").replace("mute_track_for", "arm_track"), "'arm_track'"),
    ],
    ids=["syntax", "package", "late import", "client", "raises", "empty", "clash"],
)
def test_a_bad_one_is_refused_with_the_cause_and_nothing_changes(here, tmp_path, source, cause):
    installer.install(here.script, {"kept.py": b""})
    before = tree(here.script)
    (tmp_path / "mine.py").write_text(source, "utf-8")

    result = here.invoke("install", "--with", tmp_path / "mine.py")

    assert result.exit_code == 1 and cause in result.output
    assert tree(here.script) == before
