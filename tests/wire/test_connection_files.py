import json
import os
import sys
from pathlib import Path

import attrs
import pytest

from punchin.adapters.host.connection import (
    Connection,
    Settings,
    new_secret,
    publish,
    read_connections,
    read_settings,
    withdraw,
)
from punchin.adapters.host.home import home, journal_folder

CONNECTION = Connection(9710, new_secret(), "run", "instance", 42, False, "夜の歌 é\n", 1)
SECRET = "sixteen letters!"


def test_home_follows_its_variable(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for value, expected in [
        ("", Path.home() / ".punchin"),
        ("~/My Music", Path.home() / "My Music"),
        ("here", Path.cwd() / "here"),
    ]:
        monkeypatch.setenv("PUNCHIN_HOME", value)
        assert journal_folder(home()) == expected / "journal"


def test_an_instance_has_one_file_until_it_is_withdrawn(tmp_path):
    assert read_connections(tmp_path) == []
    publish(tmp_path, CONNECTION)
    next_run = attrs.evolve(CONNECTION, run="next", secret=new_secret())

    path = publish(tmp_path, next_run)

    assert read_connections(tmp_path) == [next_run] != [CONNECTION]
    assert list(path.parent.iterdir()) == [path]
    withdraw(path)
    withdraw(path)
    assert read_connections(tmp_path) == []


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no permission bits")
def test_only_the_owner_can_read_the_secret(tmp_path, cleanup):
    cleanup.callback(os.umask, os.umask(0))

    path = publish(tmp_path / "home", CONNECTION)

    modes = [each.stat().st_mode & 0o777 for each in (path, *path.parents[:2])]
    assert modes == [0o600, 0o700, 0o700]
    assert CONNECTION.secret not in repr(CONNECTION)


def test_unreadable_files_are_skipped_and_new_keys_are_not(tmp_path):
    folder = publish(tmp_path, CONNECTION).parent
    good = attrs.asdict(CONNECTION)
    faults = [{"port": "1"}, {"port": 65536}, {"pid": 0}, {"pid": 1 << 70}, {"secret": "x" * 256}]
    texts = ["", "{", "[]", "{}", "[" * 50_000, *(json.dumps(good | each) for each in faults)]
    for number, text in enumerate([*texts, json.dumps(good | {"later": 1})]):
        (folder / f"{number}.json").write_text(text)
    (folder / "folder.json").mkdir()

    assert read_connections(tmp_path) == [CONNECTION, CONNECTION]


def test_no_settings_file_means_the_defaults(tmp_path):
    assert read_settings(tmp_path / "missing") == Settings(port=0, secret=None)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_settings_are_read_as_editors_save_them(tmp_path, encoding):
    text = '{\r\n "port": 65535,\r\n "secret": "größer als fünfzehn"\r\n}\r\n'
    (tmp_path / "settings.json").write_bytes(text.encode(encoding))

    assert read_settings(tmp_path) == Settings(65535, "größer als fünfzehn")


@pytest.mark.parametrize("secret", [SECRET, "x" * 255])
def test_a_secret_at_either_limit_is_taken(tmp_path, secret):
    (tmp_path / "settings.json").write_text(json.dumps({"secret": secret}))

    assert read_settings(tmp_path) == Settings(0, secret)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{port: 1}", "not valid JSON"),
        ([], "JSON object"),
        ({"host": "example"}, "unknown key 'host'"),
        ({"port": 9710}, "needs a 'secret'"),
        *(({"port": port, "secret": SECRET}, "'port'") for port in ("1", True, 1.5, -1, 65536)),
        *(({"secret": bad}, "'secret'") for bad in (SECRET[1:], "é" * 128, 10**20, SECRET + "\n")),
    ],
)
def test_a_fault_in_the_settings_names_the_file_and_the_cause(tmp_path, content, cause):
    path = tmp_path / "settings.json"
    path.write_text(content if isinstance(content, str) else json.dumps(content))

    with pytest.raises(ValueError, match=cause) as caught:
        read_settings(tmp_path)

    assert str(path) in str(caught.value)
    assert SECRET[1:] not in str(caught.value)
