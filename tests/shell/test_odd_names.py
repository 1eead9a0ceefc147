"""Names that a terminal cannot show as they are."""

import pytest

COMMANDS = [
    (0, "status"),
    (0, "status", "track-3"),
    (0, "notes", "track-3", 0),
    (3, "notes", "track-3", "Absent"),
    (3, "take", "track-3", 0, 4, "--yes"),
    (0, "reverse", "track-3", 0, "--in-place", "--yes"),
    (0, "journal", "list"),
    (0, "journal", "show", "last"),
]


@pytest.mark.parametrize(
    ("name", "shown"),
    [("Keys \ud83c", "ud83c"), ("Start " + "long " * 400_000 + "end", "Start long")],
    ids=["lone surrogate", "2 MB"],
)
def test_every_command_shows_it_escaped_or_cut(served, run, name, shown):
    keys = served.set.track("Keys")
    served.submit(lambda: served.user.set_clip(keys.slots[0], name=name))
    served.submit(lambda: served.user.set_track("Keys", name=name))

    for code, *words in COMMANDS:
        result = run(*words)

        assert (result.exit_code, len(result.output) < 8000) == (code, True), words
        assert shown in result.output, words
    assert run("arm", "track-0", "--yes").exit_code == 0
