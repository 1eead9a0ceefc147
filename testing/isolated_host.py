"""The program behind `serve_script`. It is run by its path, with no site-packages.

It imports nothing of Punchin's but the simulator and its `.als` reader, and hides even those from
the script.
"""

import _thread
import ast
import importlib
import importlib.util
import os
import signal
import sys
from importlib.machinery import FileFinder, SourceFileLoader, SourcelessFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

# What Live lacks, and what nobody has seen it to have.
MISSING = (
    "_ctypes", "_decimal", "_hashlib", "_json", "_sqlite3", "_ssl", "ctypes", "decimal",
    "encodings.idna", "fcntl", "importlib.metadata", "mmap", "msvcrt", "platform", "sqlite3",
    "ssl", "subprocess", "unicodedata",
)  # fmt: skip

_HERE = Path(__file__).parent
_NOT_STARTED = ("failed to start", "is not running")


def isolate(
    folder: Path, live_set: Path | None = None, *, windows: bool = False, **switches: Any
) -> Any:
    """Make this interpreter like Live's, for good, and return a simulator with no script yet."""
    already_loaded = set(sys.modules)
    root = sys.modules["_host"] = ModuleType("_host")  # Punchin, without its `__init__`
    root.__path__ = [str(_HERE.parent)]
    package = importlib.import_module("_host.simulator")
    opened = package.read_als(live_set) if live_set else package.builtin_set()
    switches.setdefault("timer_period_ms", 34 if windows else 10)
    simulator = package.Simulator(opened, package.Switches(**switches))
    # The simulator keeps the modules that it has. The script must import them afresh.
    for name in sys.modules.keys() - already_loaded:
        del sys.modules[name]
    sys.modules.update(dict.fromkeys(MISSING), Live=simulator.live)  # pyright: ignore
    _forbid_threads()
    _offer_pure_python(folder.parent)
    if windows and os.name != "nt":
        _load("windows", _HERE / "isolated_windows.py").imitate()
    return simulator


def _load(name: str, path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    del sys.modules[name]
    return module


def _forbid_threads() -> None:
    """Under every name, since a module that is already loaded may hold a starter of its own."""
    starters = [each for name, each in vars(_thread).items() if name.startswith("start_")]
    for module in filter(None, tuple(sys.modules.values())):
        for name, value in tuple(vars(module).items()):
            if any(value is starter for starter in starters):
                setattr(module, name, _refuse_thread)


def _refuse_thread(*_: object, **__: object) -> NoReturn:
    raise RuntimeError("Live starves threads, so this host starts none")


def _offer_pure_python(scripts: Path) -> None:
    def finder(path: str) -> FileFinder:
        if not Path(path).is_relative_to(scripts) or Path(path).is_relative_to(sys.base_prefix):
            raise ImportError(path)
        return FileFinder(path, (SourceFileLoader, [".py"]), (SourcelessFileLoader, [".pyc"]))

    sys.path_hooks.insert(0, finder)
    sys.path.append(str(scripts))


def _show(line: object) -> None:
    text = "".join(each if each.isprintable() else ascii(each)[1:-1] for each in str(line))
    encoding = sys.stdout.encoding
    print(text.encode(encoding, "backslashreplace").decode(encoding), flush=True)


def _relay(simulator: Any) -> None:
    for line in simulator.log:
        _show(line)
    for error in simulator.escaped:
        _show(f"Escaped from the script: {error!r}")
    for record in (simulator.log, simulator.escaped, simulator.messages, simulator.calls):
        record.clear()


def _start(simulator: Any, folder: Path) -> str | None:
    """Load the script as Live does. Returns why it did not start."""
    try:
        simulator.load_script(importlib.import_module(folder.name).create_instance)
    except Exception as error:
        return f"{type(error).__name__}: {error}"
    complaints = (line for line in simulator.messages if any(s in line for s in _NOT_STARTED))
    return next(complaints, None)


def main(script: str, live_set: str, windows: str, switches: str) -> int:
    folder, stops = Path(script).resolve(), list[object]()
    if not (folder / "__init__.py").is_file() or not folder.name.isidentifier():
        _show(f"{folder} is no Remote Script: that is a folder with an __init__.py in it,")
        _show("whose name has only letters, digits and underscores.")
        return 1
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, lambda number, _: stops.append(number))
    _thread.start_new_thread(lambda: stops.append(os.read(0, 1)), ())
    try:
        opened = Path(live_set) if live_set else None
        simulator = isolate(folder, opened, windows=bool(windows), **ast.literal_eval(switches))
    except (OSError, ValueError) as error:
        _show(error)
        return 1
    with simulator:
        failure = _start(simulator, folder)
        _relay(simulator)
        if failure:
            _show(f"The script did not start. {failure}")
            return 1
        _show(f"A simulated Live is ready, with the script in {folder}. Ctrl-C stops it.")
        simulator.serve(lambda: _relay(simulator) or stops)
    _relay(simulator)
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
