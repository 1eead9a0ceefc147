import inspect
import re
from pathlib import Path

import pytest

from punchin.simulator import LiveSet, User, builtin_set
from punchin.testing import simulate

METHODS = {name: each for name, each in inspect.getmembers(User) if not name.startswith("_")}

# A good value for each argument that has no default, or that names something.
GOOD = {
    "track": "Keys",
    "group": "Synths",
    "clip": "Verse",
    "slot": "Phrase",
    "index": 4,
    "name": "New",
    "beat": 1,
    "start": 1,
    "end": 2,
    "to": 3,
    "level": 1,
    "note": 1,
    "notes": [],
    "control": "volume",
    "value": 0.5,
    "points": [(0, 1)],
    "numerator": 3,
    "denominator": 4,
    "locator": "Intro",
}


def arguments(method):
    return [name for name in inspect.signature(METHODS[method]).parameters if name in GOOD]


def act(sim, method, **changed):
    given = {name: GOOD[name] for name in arguments(method)} | changed
    return getattr(sim.user, method)(**given)


def uses_of(*names):
    return [(method, name) for method in METHODS for name in arguments(method) if name in names]


def as_documented(name):
    signature = inspect.signature(METHODS[name])
    _, *parameters = (p.replace(annotation=p.empty) for p in signature.parameters.values())
    return name + str(inspect.Signature(parameters)).replace("'", '"')


def contents(live_set):
    return [(repr(track), repr(track.clips())) for track in live_set.tracks]


def test_the_manual_lists_every_method_with_its_arguments():
    manual = (Path(__file__).parents[2] / "docs" / "simulator.md").read_text(encoding="utf-8")
    rows = manual.partition("| Method of `sim.user` |")[2].partition("\n\n")[0].splitlines()[2:]

    listed = [call for row in rows for call in re.findall("`(.*?)`", row.split("|")[1])]

    assert sorted(listed) == sorted(map(as_documented, METHODS))


@pytest.mark.parametrize(
    ("wrong", "right"), [("set_level", "set_input_level"), ("Launch", "launch"), ("zzz", "locate")]
)
def test_a_wrong_method_name_is_answered_with_real_ones(sim, wrong, right):
    with pytest.raises(AttributeError, match=f"no '{wrong}'.*{right}"):
        getattr(sim.user, wrong)


@pytest.mark.parametrize(("method", "name"), uses_of("track", "group", "clip", "slot"))
def test_a_name_in_any_letter_case_does_what_the_object_does(start, method, name):
    by_name, by_object = start(), start()
    for sim in (by_name, by_object):
        for _ in range(5):
            sim.user.add_take_lane("Keys")
    keys = by_object.set.track("Keys")
    objects = {"track": keys, "group": keys.group, "clip": keys.arrangement[0], "slot": 0}

    act(by_name, method, **{name: GOOD[name].swapcase()})
    act(by_object, method, **{name: objects[name]})

    assert contents(by_name.set) == contents(by_object.set)


@pytest.mark.parametrize(("method", "name"), uses_of("track", "group", "clip", "slot"))
@pytest.mark.parametrize("unknown", ["Tuba", ""])
def test_an_unknown_name_lists_the_candidates(sim, method, name, unknown):
    with pytest.raises(LookupError, match=f"No .* named '{unknown}'.*'{GOOD[name]}'"):
        act(sim, method, **{name: unknown})


def test_an_exact_name_wins_and_a_tie_lists_only_its_candidates(sim):
    lower = sim.user.add_track("keys")

    sim.user.set_track("keys", mute=True)

    assert [track for track in sim.set.tracks if track.mute] == [lower]
    with pytest.raises(LookupError, match=r": 'Keys' \(tracks\[3\]\), 'keys' \(tracks\[6\]\)$"):
        sim.user.delete_track("KEYS")


def test_a_clip_name_is_sought_in_the_whole_set_but_a_slot_only_on_its_track(sim):
    with pytest.raises(LookupError, match=r"More than one clip.*slots\[0\].*arrangement\[0\]"):
        sim.user.delete_clip("Beat")
    with pytest.raises(LookupError, match="No Session clip on 'Keys'"):
        sim.user.launch("Keys", "Beat")

    sim.user.launch("Drums", "Beat")

    assert sim.set.track("Drums").playing_slot_index == 0


def test_a_session_clip_can_be_moved_onto_a_named_one(sim):
    sim.user.move_clip("roll", "phrase", "keys")

    assert sim.set.track("Keys").slots[0].name == "Roll"


def test_a_route_goes_by_a_tracks_name_in_any_letter_case(sim):
    sim.user.set_track("Vocal", input_routing_type="KEYS")

    assert sim.set.track("Vocal").input_routing_type.track is sim.set.track("Keys")


def test_a_long_list_of_candidates_is_cut_short():
    live_set = LiveSet()
    for number in range(100):
        live_set.add_track(str(number))

    with pytest.raises(LookupError, match=r"'19' \S+ and 80 more$"):
        live_set.track("Tuba")


@pytest.mark.parametrize(("method", "name"), uses_of(*GOOD.keys() - {"name", "notes", "points"}))
def test_the_wrong_kind_of_value_says_what_to_pass_and_changes_nothing(sim, method, name):
    with pytest.raises(TypeError, match=r"^For .*, pass .*, not \[\]$"):
        act(sim, method, **{name: []})

    assert contents(sim.set) == contents(builtin_set())


def test_a_clients_own_track_or_clip_is_told_from_the_simulators():
    with simulate() as live:
        user, track, clip = live.simulator.user, live.track("Keys"), live.clip("Keys", "Phrase")

        for mistake in (
            lambda: user.launch(track, 0),
            lambda: user.launch("Keys", clip),
            lambda: user.delete_clip(clip),
        ):
            with pytest.raises(TypeError, match=r"not punchin\..*Try its `\.name`"):
                mistake()


@pytest.mark.parametrize(
    ("mistake", "error", "message"),
    [
        (lambda user: user.stop_clips(0), TypeError, "For a track, pass its name"),
        (lambda user: user.launch("Keys", 8), IndexError, "from 0 to 7"),
        (lambda user: user.launch("Keys", -1), IndexError, "from 0 to 7"),
        (lambda user: user.launch("A-Reverb", 0), IndexError, "there are none"),
        (lambda user: user.set(tempo="fast"), TypeError, "For tempo, pass a number"),
        (lambda user: user.set(tempi=90), TypeError, "closest: tempo"),
        (lambda user: user.set_track("Keys", arm="no"), TypeError, "True or False"),
        (lambda user: user.add_notes("Phrase", (60, 0, 1)), TypeError, "pitch, start, duration"),
        (lambda user: user.play_notes([("C3", 0, 1)]), TypeError, "pitch, start, duration"),
        (lambda user: user.delete_notes("Phrase", 1), TypeError, "pass a list"),
    ],
)
def test_a_mistake_is_named(sim, mistake, error, message):
    with pytest.raises(error, match=message):
        mistake(sim.user)


def test_a_deleted_clip_cannot_take_its_successor_with_it(sim):
    keys = sim.set.track("Keys")
    old, new = keys.slots[0], sim.user.add_clip(keys, 0, "New")

    with pytest.raises(ValueError, match="not in the open Set"):
        sim.user.delete_clip(old)

    assert keys.slots[0] is new


def test_dialogs_are_counted_until_the_user_closes_them(sim):
    application = sim.live.Application.get_application()

    sim.user.open_dialog()
    assert application.open_dialog_count == 1
    sim.user.close_dialogs()
    assert application.open_dialog_count == 0
