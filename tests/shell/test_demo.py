import io
from pathlib import Path

import pytest
from rich.console import Console

import punchin
from punchin.cli.commands.demo.tour import give_tour
from punchin.simulator import LiveSet, Simulator

PASSED = "All four ended as planned"


def test_the_demo_leaves_the_users_live_and_journal_alone(served, home, spawn):
    def files():
        return {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}

    before = files()

    demo = spawn("demo", PUNCHIN_LIVE="the user's choice", PYTHONIOENCODING="ascii")
    said = demo.communicate()[0]

    assert demo.returncode == 0, said
    assert "simulated" in said
    assert "The simulator counted 1 note edit." in said
    assert (files(), served.calls) == (before, [])


def test_the_demo_passes_on_every_set_saved_by_live(real_sets, spawn):
    sets = {path: path.read_bytes() for path in real_sets.glob("*.als")}
    assert sets

    for path, demo in [(path, spawn("demo", path)) for path in sets]:
        said = demo.communicate()[0]
        assert (demo.returncode, PASSED in said, "arranged" in said) == (0, True, True), said
        assert path.read_bytes() == sets[path]


def test_the_demo_makes_do_with_one_scene_and_a_frozen_track():
    live_set = LiveSet(tempo=999, scenes=1, name="[bold]Odd")
    live_set.add_track("Ice", frozen=True).add_clip(0, notes=[(60, 0, 1), (62, 1, 1), (65, 2, 1)])
    out = io.StringIO()

    give_tour(live_set, Console(file=out, width=200))

    assert "[bold]Odd" in out.getvalue()
    assert "in place" in out.getvalue()
    assert PASSED in out.getvalue()


def test_the_demo_fails_if_a_workflow_does(monkeypatch, live_set):
    serve = Simulator.serve

    def serve_with_a_fault(simulator, should_stop):
        simulator.fail("Clip.apply_note_modifications", when="ignored")
        serve(simulator, should_stop)

    monkeypatch.setattr(Simulator, "serve", serve_with_a_fault)
    out = io.StringIO()

    with pytest.raises(punchin.Partial):
        give_tour(live_set, Console(file=out))

    assert PASSED not in out.getvalue()


def test_the_picture_of_the_demo_loads_nothing_from_elsewhere():
    picture = (Path(__file__).parents[2] / "docs" / "demo.svg").read_text(encoding="utf-8")

    assert "simulated" in picture
    assert "http" not in picture.replace('xmlns="http://www.w3.org/2000/svg"', "")
