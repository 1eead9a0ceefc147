import json
import os
import shutil
from pathlib import Path

import pytest
from install.computer import library_cfg, tree

from punchin.remote_script.setup import installer, places
from punchin.remote_script.setup.bundle import with_private_imports
from punchin.remote_script.setup.errors import SetupError

OLD = {"__init__.py": b"", "core/gone.py": b"old = 1\n", "core/kept.py": b"version = 1\n"}
NEW = {"__init__.py": b"", "core/kept.py": b"version = 2\n", "journal/new.py": b""}


def test_the_wheel_installs_in_a_moved_library_and_uninstalls_all_but_the_journal(computer):
    usual, computer.library = computer.library, computer.home / "Disque é & Co/Ma Bibliothèque"
    computer.library.mkdir(parents=True)
    computer.run_live("12.3", computer.library)
    (computer.punchin_home / "journal").mkdir(parents=True)
    (computer.punchin_home / "journal/kept").write_text("history")
    before = tree(computer.home)

    said = computer.punchin("install", PYTHONUTF8="0", PYTHONIOENCODING="cp1252").stdout

    assert "Control Surface" in said and "restart" in said
    assert (computer.script / "__init__.py").is_file() and tree(usual) == {}
    assert computer.punchin("uninstall").returncode == 0
    assert tree(computer.home) == before and not computer.script.exists()


def test_the_wheel_and_this_install_give_the_same_script(installed_script, files, tmp_path):
    installer.install(tmp_path, files)

    written = {name: data for name, data in tree(installed_script).items() if ".pyc" not in name}
    assert tree(tmp_path) == written


def test_the_script_holds_only_what_runs_in_live_and_its_licences(files):
    licensed = {name.split("/")[2].split("-")[0] for name in files if "/licences/" in name}
    outside = ("audit/", "setup/", "client/", "mcp/", "simulator/", "testing/", "cli/")

    assert licensed == {"attrs", "cattrs", "msgpack", "typing_extensions"}
    assert [name for name in files if any(part in name for part in outside)] == []
    assert [name for name in files if not name.endswith(".py") and "/licences/" not in name] == []


@pytest.mark.parametrize(
    ("written", "private"),
    [
        ("import attrs", "from ..vendor import attrs as attrs"),
        ("import os, msgpack as m  # é", "import os; from ..vendor import msgpack as m  # é"),
        (
            "if 'é': from attr._make import (\r\n a)",
            "if 'é': from ..vendor.attr._make import (\r\n a)",
        ),
        ("import attr.a", "from ..vendor.attr import a as attr; from ..vendor import attr as attr"),
        ("from .attrs import a; import attrsx", "from .attrs import a; import attrsx"),
        ('"""\nimport attrs\n"""', '"""\nimport attrs\n"""'),
    ],
)
def test_only_imports_of_the_dependencies_are_rewritten(written, private):
    assert with_private_imports(written.encode(), "core/a.py").decode() == private


def test_an_upgrade_leaves_what_a_first_install_would(tmp_path):
    installer.install(tmp_path / "upgraded", OLD)
    (bytecode := next(tmp_path.glob("upgraded/*/core")) / "__pycache__").mkdir()
    (bytecode / "gone.cpython-311.pyc").touch()

    assert installer.install(tmp_path / "upgraded", NEW) == []

    installer.install(tmp_path / "fresh", NEW)
    assert tree(tmp_path / "upgraded") == tree(tmp_path / "fresh")
    assert len(list((tmp_path / "upgraded").iterdir())) == 2


@pytest.mark.parametrize("writes", range(len(NEW) + 2))
def test_an_upgrade_cut_short_leaves_the_old_script_whole(tmp_path, monkeypatch, writes):
    installer.install(tmp_path / "Punchin", OLD)
    allowed = iter(range(writes))

    def fill_the_disk(descriptor):
        if next(allowed, None) is None:
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fill_the_disk)
    with pytest.raises(SetupError, match="No space left"):
        installer.install(tmp_path / "Punchin", NEW)

    found = installer.inspect(tmp_path / "Punchin")
    assert (found.manifest.files, found.damaged) == (installer.digests(OLD), ())
    assert installer.uninstall(tmp_path / "Punchin") == []


def test_a_locked_file_delays_only_its_own_removal(tmp_path, monkeypatch):
    installer.install(tmp_path, OLD)
    unlink = Path.unlink

    def locked(path, **options):
        if path.name == "gone.py":
            raise PermissionError(13, "The file is in use by another process")
        unlink(path, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "unlink", locked)
        assert "gone.py" in [path.name for path in installer.install(tmp_path, NEW)]

    assert installer.inspect(tmp_path).manifest.files == installer.digests(NEW)
    assert installer.install(tmp_path, NEW) == [] and not list(tmp_path.rglob("gone.py"))


@pytest.mark.parametrize("act", [installer.uninstall, lambda at: installer.install(at, NEW)])
def test_an_entry_file_that_is_held_open_is_named_and_the_script_stays(tmp_path, monkeypatch, act):
    installer.install(tmp_path, OLD)
    entry, unlink, replace = tmp_path / "__init__.py", Path.unlink, Path.replace

    def held():
        error = PermissionError(13, "in use", str(entry))
        error.winerror = 32
        raise error

    if os.name != "nt":
        monkeypatch.setattr(Path, "unlink", lambda p, **k: held() if p == entry else unlink(p, **k))
        monkeypatch.setattr(
            Path, "replace", lambda p, to: held() if to == entry else replace(p, to)
        )
    with entry.open(), pytest.raises(SetupError) as caught:
        act(tmp_path)

    assert f"another program has {entry} open" in str(caught.value)
    assert installer.inspect(tmp_path).manifest.files == installer.digests(OLD)
    assert installer.inspect(tmp_path).damaged == ()


def test_installing_again_repairs_a_damaged_script(tmp_path):
    installer.install(tmp_path, NEW)
    whole = tree(tmp_path)
    next(tmp_path.rglob("kept.py")).write_text("version = 3\n")
    next(tmp_path.rglob("new.py")).unlink()
    assert installer.inspect(tmp_path).damaged == ("core/kept.py", "journal/new.py")

    installer.install(tmp_path, NEW)

    assert tree(tmp_path) == whole


def test_only_what_was_installed_is_removed_whatever_the_manifest_says(tmp_path):
    folder = tmp_path / "Punchin"
    installer.install(folder, OLD)
    manifest = next(folder.rglob("manifest.json"))
    theirs = [manifest.parent / "core/mine.py", folder / "notes.txt", tmp_path / "Song.als"]
    for path in theirs:
        path.write_text("mine")
    listed = json.loads(manifest.read_text())
    listed["files"] |= {"../../Song.als": "", "../notes.txt": "", str(theirs[2]): ""}
    manifest.write_text(json.dumps(listed))

    installer.install(folder, NEW)

    assert installer.uninstall(folder) == theirs[:2]
    assert all(path.read_text() == "mine" for path in theirs)


@pytest.mark.parametrize("act", [lambda at: installer.install(at, NEW), installer.uninstall])
def test_another_script_of_the_same_name_is_left_alone(tmp_path, act):
    (tmp_path / "__init__.py").write_bytes(b"# mine\n")

    with pytest.raises(SetupError, match="did not write"):
        act(tmp_path)

    assert tree(tmp_path) == {"__init__.py": b"# mine\n"}


def test_the_library_is_that_of_the_last_live_that_can_run_the_script(here):
    libraries = {version: here.home / version for version in ("12.10b3", "12.1", "11.3.43")}
    for version, library in libraries.items():
        library.mkdir()
        here.run_live(version, library)

    assert places.user_library() == libraries["12.1"]


def test_an_unplugged_library_is_never_replaced_by_the_usual_one(here):
    here.run_live("12.3", here.home / "Unplugged/User Library")

    with pytest.raises(SetupError, match=r"Unplugged.*not there"):
        places.user_library()


def test_without_preferences_the_usual_place_serves_only_if_there_is_just_one(here):
    shutil.rmtree(here.home / "AppData")
    assert places.user_library() == here.library

    (here.home / "Documents/Ableton/User Library").mkdir(parents=True)
    with pytest.raises(SetupError, match="Cannot tell which"):
        places.user_library()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_library_cfg_may_have_a_byte_order_mark_and_any_line_ends(here, encoding):
    (moved := here.home / "Écho").mkdir()
    text = library_cfg(moved).replace("UTF-8", encoding.removesuffix("-sig"))
    (here.preferences / "Library.cfg").write_text(text, encoding, newline="\r\n")

    assert places.user_library() == moved


@pytest.mark.parametrize("content", [b"", b"<Ableton><User", b'<?xml version="1.0" encoding="x"?>'])
def test_an_unreadable_library_cfg_is_named_and_not_guessed_around(here, content):
    (here.preferences / "Library.cfg").write_bytes(content)

    with pytest.raises(SetupError, match=r"Library\.cfg.*--user-library"):
        places.user_library()


@pytest.mark.parametrize("given", ["Remote Scripts", "user remote scripts", "..", "Absent"])
def test_a_folder_that_is_not_the_library_is_refused(here, given):
    for name in ("Remote Scripts", "user remote scripts"):
        (here.library / name).mkdir()

    with pytest.raises(SetupError, match="--user-library"):
        places.user_library(here.library / given)


def test_a_library_given_by_hand_is_used_with_a_warning_if_live_uses_another(mac):
    (mac.home / "Elsewhere").mkdir()

    said = mac.punchin("install", "--user-library", "~/Elsewhere/").stdout

    assert (mac.home / "Elsewhere/Remote Scripts/Punchin/__init__.py").is_file()
    assert f"another User Library, {mac.library}" in said
