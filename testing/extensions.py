"""Loading extensions from their own files, and trying them as they would be installed."""

import ast
import os
import subprocess
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from importlib.util import module_from_spec, spec_from_file_location
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType

from ..core import Feature
from ..remote_script.extensions import FOLDER, LEFT_OUT, Extensions
from ..remote_script.setup import installer
from ..remote_script.setup.bundle import Files, find_extension
from ..remote_script.setup.errors import SetupError
from ..simulator import LiveSet, Simulator
from . import isolated_host

Source = Feature | ModuleType | str | PathLike[str]
Sources = Source | Iterable[Source]

_TRIAL_SECONDS = 60
_LACKING = {*isolated_host.MISSING, "threading", "_thread", "multiprocessing", "concurrent"}
_NOT_INSTALLED = "Nothing was installed. Put that right, or leave it out with --without."


def listed(sources: Sources) -> list[Source]:
    return [sources] if isinstance(sources, Feature | ModuleType | str | PathLike) else [*sources]


def load_extensions(sources: Sources, live: ModuleType | None = None) -> Extensions:
    """Raises `SetupError` for one that Live would leave out. They can import `live` as `Live`."""
    extensions = Extensions()
    for source in listed(sources):
        if isinstance(source, Feature | ModuleType):
            name = source.name if isinstance(source, Feature) else source.__name__
            extensions.add(name, lambda source=source: source)
        else:
            name, path = find_extension(Path(source))
            extensions.add(name, partial(_import, name, path, live))
    for fault in extensions.left_out():
        raise SetupError(f"Cannot load the extension {fault.rstrip('.')}.", "Put that right first.")
    return extensions


def _import(name: str, path: Path, live: ModuleType | None) -> ModuleType:
    """Afresh. A package keeps its name, since its modules may import each other by it."""
    name, file = (name, path / "__init__.py") if path.is_dir() else (f"_extension_{name}", path)
    for stale in [each for each in sys.modules if each.partition(".")[0] == name]:
        del sys.modules[stale]
    spec = spec_from_file_location(name, file)
    assert spec and spec.loader, "find_extension gives only Python source"
    module = sys.modules[name] = module_from_spec(spec)
    sys.modules["Live"] = live or Simulator(LiveSet()).live
    try:
        spec.loader.exec_module(module)
    finally:
        del sys.modules["Live"]
    return module


def try_in_bare_interpreter(files: Files) -> None:
    """Start a bundle as Live would. Raises `SetupError` unless each of its extensions loads."""
    theirs = {name: files[name] for name in files if name.startswith(f"{FOLDER}/")}
    for fault in _lacking(theirs):
        raise SetupError(fault, _NOT_INSTALLED)
    with TemporaryDirectory(prefix="punchin-") as scratch:
        installer.install(folder := Path(scratch, "Punchin"), files)
        command = [sys.executable, "-I", "-S", "-B", isolated_host.__file__, folder, "", "", "{}"]
        try:
            # The host stops as soon as it has started, since its input is closed.
            trial = subprocess.run(
                command,
                input=b"",
                capture_output=True,
                env={**os.environ, "PUNCHIN_HOME": str(Path(scratch, "home"))},
                timeout=_TRIAL_SECONDS,
            )
        except subprocess.TimeoutExpired:
            found = f"An extension was still loading after {_TRIAL_SECONDS} s, and would hang Live."
            raise SetupError(found, _NOT_INSTALLED) from None
    said = (trial.stdout + trial.stderr).decode(errors="replace").splitlines()
    for fault in (line.partition(LEFT_OUT)[2] for line in said if LEFT_OUT in line):
        raise SetupError(f"Live could not load the extension {fault.rstrip('.')}.", _NOT_INSTALLED)
    if trial.returncode or not any("is ready" in line for line in said):
        found = f"The script did not start with these extensions. {' '.join(said[-1:])}"
        raise SetupError(found, _NOT_INSTALLED)


def _lacking(files: Files) -> Iterator[str]:
    """Also finds what a function imports only when it is called, which a start would not show."""
    for name in (each for each in files if each.endswith(".py")):
        for line, module in _needed(ast.parse(files[name])):
            top = module.partition(".")[0]
            if {top, module} & _LACKING or top not in (*sys.stdlib_module_names, "Live"):
                where = f"{name.removeprefix(FOLDER + '/')}, line {line},"
                yield f"The extension {where} imports {module}, which cannot be used in Live."


def _needed(node: ast.AST) -> Iterator[tuple[int, str]]:
    """Absolute imports, but for those that may fail or never run."""
    if isinstance(node, ast.Import):
        yield from ((node.lineno, alias.name) for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
        yield node.lineno, node.module
    elif isinstance(node, ast.If) and "TYPE_CHECKING" in ast.unparse(node.test):
        return
    elif not (isinstance(node, ast.Try) and any(map(_expects_failure, node.handlers))):
        for child in ast.iter_child_nodes(node):
            yield from _needed(child)


def _expects_failure(handler: ast.ExceptHandler) -> bool:
    caught = ast.unparse(handler.type) if handler.type else ""
    return "ImportError" in caught or "ModuleNotFoundError" in caught
