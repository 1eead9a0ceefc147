"""A home folder as macOS or Windows lays it out, and the wheel's commands run in it."""

import ast
import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from xml.sax.saxutils import quoteattr

from click.testing import CliRunner

import punchin
from punchin.cli import main

PYTHON = sys.executable


def library_cfg(library):
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<Ableton><ContentLibrary><UserLibrary>\n'
        f'<LibraryProject Id="0"><ProjectLocation /><ProjectName Value={quoteattr(library.name)} />'
        f"\n<ProjectPath Value={quoteattr(library.parent.as_posix())} /></LibraryProject>\n"
        "</UserLibrary></ContentLibrary></Ableton>\n"
    )


def tree(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


class Computer:
    def __init__(self, root, system, site=None):
        self.windows, self.site = system == "windows", site
        self.home = root / "Zoë O'Neill 李 [2]"
        self.punchin_home = self.home / ".punchin"
        documents = "OneDrive - Müller & Co/Dokumente" if self.windows else "Music"
        self.library = self.home / documents / "Ableton/User Library"
        self.library.mkdir(parents=True)
        self.variables = {
            "HOME": str(self.home),
            "USERPROFILE": str(self.home),
            "APPDATA": str(self.home / "AppData/Roaming"),
            "PROGRAMDATA": str(root / "ProgramData"),
            "PUNCHIN_HOME": "",
        }
        self.preferences = self.run_live("12.2.5", self.library)

    @property
    def script(self):
        return self.library / "Remote Scripts/Punchin"

    def run_live(self, version, library):
        """Leave the preferences that this Live would, as the last one to run."""
        windows = f"AppData/Roaming/Ableton/Live {version}/Preferences"
        mac = f"Library/Preferences/Ableton/Live {version}"
        folder = self.home / (windows if self.windows else mac)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "Library.cfg").write_text(library_cfg(library), "utf-8")
        self.preferences, self._version = folder, version
        self.log()
        return folder

    def log(self, *lines):
        """Add a launch to Log.txt, in which the script logged these lines."""
        said = [f"Started: Live {self._version} Build: 2025-10-06"]
        said += [f"RemoteScriptMessage: {line}" for line in lines]
        latest = max((each.stat().st_mtime for each in self.home.rglob("Log.txt")), default=1e9)
        path = self.preferences / "Log.txt"
        with path.open("a", encoding="utf-8", newline="\r\n" if self.windows else "\n") as file:
            file.writelines(f"2026-03-01T10:00:00.000001: info: {line}\n" for line in said)
        os.utime(path, (latest + 60, latest + 60))

    def environment(self, **more):
        return {**os.environ, **self.variables, "PYTHONPATH": str(self.site), **more}

    def punchin(self, *arguments, answer=None, **variables):
        result = subprocess.run(
            [PYTHON, "-m", "punchin", *arguments],
            env=self.environment(**{"PYTHONUTF8": "1", **variables}),
            cwd=self.home,
            input=answer or "",
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=120,
        )
        assert "Traceback" not in result.stderr, result.stderr
        return result

    def invoke(self, *arguments, **variables):
        """In this process, as a new one costs a second each time."""
        return CliRunner().invoke(main, [*map(str, arguments)], env=self.variables | variables)

    def cause(self, **variables):
        result = self.invoke("doctor", "--json", **variables)
        cause = json.loads(result.stdout)["cause"]
        assert result.exit_code == (1 if cause else 0)
        assert cause is None or cause["fix"]
        return cause and cause["code"]

    def connect(self):
        return punchin.connect(home=self.punchin_home)

    @contextmanager
    def live(self):
        """A bare interpreter as Live. Yields a function that evaluates an expression in it."""
        host = self.site / "punchin/testing/isolated_host.py"
        driver = Path(__file__).with_name("driver.py")
        command = [PYTHON, "-I", "-S", driver, host, self.script, "windows" * self.windows]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, env=self.environment(), **pipes) as self.process:

            def inside(expression):
                print(expression, file=self.process.stdin, flush=True)
                return ast.literal_eval(self.process.stdout.readline())

            yield inside
