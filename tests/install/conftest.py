import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from install.computer import Computer

from punchin.remote_script.setup import doctor
from punchin.remote_script.setup.bundle import bundle, own_files

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def site(tmp_path_factory, files):
    """A folder with the wheel installed in it. The first worker to ask builds it for them all."""
    base = tmp_path_factory.getbasetemp()
    scratch = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "wheel"
    try:
        scratch.mkdir()
    except FileExistsError:
        give_up = time.monotonic() + 300
        while not (scratch / "ended").exists() and time.monotonic() < give_up:
            time.sleep(0.1)
    else:
        try:
            _install_wheel(scratch / "source", scratch / "site")
        finally:
            (scratch / "ended").touch()
    assert (scratch / "site/punchin").is_dir(), "The wheel was not built."
    return scratch / "site"


def _install_wheel(source, site):
    source.mkdir()
    for each in ROOT.iterdir():
        if each.is_file():
            shutil.copy(each, source)
        elif (each / "__init__.py").exists():
            shutil.copytree(each, source / each.name, ignore=shutil.ignore_patterns("__pycache__"))
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps"]
    subprocess.run([*pip, "--target", site, source], check=True)


@pytest.fixture(scope="session")
def installed_script(site, tmp_path_factory):
    """The folder that the wheel installs, with the bytecode that Live leaves in it."""
    first = Computer(tmp_path_factory.mktemp("first"), "macos", site)
    assert first.punchin("install").returncode == 0
    with first.live() as inside:
        inside("load()")
    return first.script


@pytest.fixture(scope="session")
def files():
    return bundle()


@pytest.fixture(scope="session")
def own():
    return own_files()


@pytest.fixture(autouse=True)
def read_our_files_once(own, monkeypatch):
    """Each diagnosis in this process would parse them all again."""
    monkeypatch.setattr(doctor, "own_files", own.copy)


@pytest.fixture(params=["macos", "windows"])
def computer(request, tmp_path, site):
    return Computer(tmp_path, request.param, site)


@pytest.fixture
def installed(computer, installed_script):
    shutil.copytree(installed_script, computer.script)
    return computer


@pytest.fixture
def mac(tmp_path, site, installed_script):
    """One system, with the script installed, for what cannot differ between the two."""
    computer = Computer(tmp_path, "macos", site)
    shutil.copytree(installed_script, computer.script)
    return computer


@pytest.fixture
def here(tmp_path, monkeypatch):
    """A computer whose home folder is this process's."""
    computer = Computer(tmp_path, "windows")
    for name, value in computer.variables.items():
        monkeypatch.setenv(name, value)
    return computer
