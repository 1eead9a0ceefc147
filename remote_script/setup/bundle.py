"""The files that run in Live: our own, and private copies of what they depend on.

Every script in Live shares one interpreter. So the copies live inside our package, and each
absolute import of them becomes a relative one.
"""

import ast
import codecs
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from ..extensions import FOLDER
from .errors import SetupError

Files = dict[str, bytes]

VENDOR = "vendor"

_LIVES_PYTHON = (3, 11)
_PACKAGE = Path(__file__).parents[2]
_OURS = (
    "core/**/*.py", "journal/*.py", "adapters/__init__.py", "adapters/host/*.py",
    "adapters/schemas.py", "remote_script/*.py", "extension.py",
)  # fmt: skip
_DEPENDENCIES = {
    "attrs": ("attr", "attrs"),
    "cattrs": ("cattrs",),
    "msgpack": ("msgpack",),
    "typing_extensions": ("typing_extensions",),
}
# cattrs' converters for other libraries.
_UNUSED = "preconf"

_VENDOR_INIT = b'''"""Private copies of Punchin's dependencies. Their licences are in licences/."""

import typing

# typing_extensions patches typing, in a way that breaks another script's copy of it.
_unpatched = dict(vars(typing))
from . import typing_extensions

vars(typing).update(_unpatched)
'''
# Live may lack these modules, and releases of attrs import them for one function each.
_STAND_INS = {
    "platform": b'def python_implementation():\n    return "CPython"\n',
    "unicodedata": (
        b"def normalize(form, text):\n"
        b'    return text if text.isascii() else __import__("unicodedata").normalize(form, text)\n'
    ),
}
_PRIVATE = (*_STAND_INS, *(module for modules in _DEPENDENCIES.values() for module in modules))
# Where each top-level module is, from the bundle's root.
_HOMES = {module: f"{VENDOR}.{module}" for module in _PRIVATE}


def bundle() -> Files:
    """Everything, by its path within the package."""
    files = own_files()
    files[f"{VENDOR}/__init__.py"] = _VENDOR_INIT
    files |= {f"{VENDOR}/{name}.py": source for name, source in _STAND_INS.items()}
    for name, modules in _DEPENDENCIES.items():
        files |= _licences(_distribution(name))
        for module in modules:
            files |= _relocated(_sources(module))
    return files


def own_files() -> Files:
    paths = (path for pattern in _OURS for path in _PACKAGE.glob(pattern))
    named = ((path.relative_to(_PACKAGE).as_posix(), path) for path in paths)
    return {"__init__.py": b"", **_relocated(named)}


def _distribution(name: str) -> metadata.Distribution:
    found = metadata.distribution(name)
    # Under a newer Python than Live's, pip may have chosen a release that Live cannot run.
    oldest = re.search(r">= ?3\.([0-9]+)", "".join(found.metadata.get_all("Requires-Python", ())))
    if oldest and (3, int(oldest[1])) > _LIVES_PYTHON:
        raise SetupError(
            f"{name} {found.version} needs Python 3.{oldest[1]}, and Live has 3.11.",
            f"Install an older {name}, or install Punchin under Python 3.11.",
        )
    return found


def _licences(distribution: metadata.Distribution) -> Files:
    release = f"{distribution.name}-{distribution.version}"
    found = {
        f"{VENDOR}/licences/{release}/{path.name}": path.read_binary()
        for path in distribution.files or ()
        if re.match("LICEN[CS]E|COPYING|NOTICE", path.name)
    }
    if not found:
        raise SetupError(
            f"{release} was installed without its licence, which must go with a copy.",
            "Install Punchin with pip, in a virtual environment of its own.",
        )
    return found


def _sources(module: str) -> Iterator[tuple[str, Path]]:
    spec = find_spec(module)
    assert spec and spec.origin, f"{module} is a dependency"
    origin = Path(spec.origin)
    is_package = spec.submodule_search_locations is not None
    root = origin.parents[1] if is_package else origin.parent
    for path in origin.parent.rglob("*.py") if is_package else [origin]:
        if _UNUSED not in (relative := path.relative_to(root)).parts:
            yield f"{VENDOR}/{relative.as_posix()}", path


def _relocated(sources: Iterator[tuple[str, Path]]) -> Files:
    # A name that starts with a dot is an editor's or the Finder's, never a module.
    modules = ((name, path) for name, path in sources if not path.name.startswith("."))
    return {name: with_private_imports(path.read_bytes(), name) for name, path in modules}


def find_extension(given: Path) -> tuple[str, Path]:
    """The name that an extension goes by, and its file or its package's folder."""
    path = given.expanduser().resolve()
    path = path.parent if path.name == "__init__.py" else path
    is_file = path.is_file() and path.suffix.lower() == ".py"
    if not (is_file or (path / "__init__.py").is_file()):
        found = "is no extension" if path.exists() else "does not exist"
        raise SetupError(f"{given} {found}.", "Give a .py file, or a folder with an __init__.py.")
    name = extension_name(path.stem if is_file else path.name)
    if not name or (not is_file and name in (*sys.stdlib_module_names, *_HOMES, "punchin")):
        raise SetupError(f"An extension cannot be named {path.name!r}.", "Rename it.")
    return name, path


def extension_name(typed: str) -> str:
    """A module's name. `My Mixer.py` is `My_Mixer`."""
    return re.sub(r"\W", "_", re.sub(r"(?i)\.py$", "", typed)).lstrip("_")


def extension_files(given: Path) -> tuple[str, Files]:
    """An extension's name and files, with its imports of Punchin and of itself made relative."""
    name, path = find_extension(given)
    homes, paths = {**_HOMES, "punchin": ""}, {f"{FOLDER}/{name}.py": path}
    if path.is_dir():
        homes[name] = f"{FOLDER}.{name}"
        inside = (each.relative_to(path) for each in path.rglob("*") if each.is_file())
        kept = (p for p in inside if not any(part.startswith((".", "__pyc")) for part in p.parts))
        paths = {f"{FOLDER}/{name}/{each.as_posix()}": path / each for each in kept}
    files = {place: each.read_bytes() for place, each in paths.items()}
    for place in (each for each in files if each.endswith(".py")):
        try:
            source = files[place].removeprefix(codecs.BOM_UTF8)
            files[place] = with_private_imports(source, place, homes)
        except (SyntaxError, ValueError) as error:
            found = f"{paths[place]} cannot run in Live's Python 3.11: {error}."
            raise SetupError(found, "Nothing was installed. Put that right first.") from None
    return name, files


def with_private_imports(source: bytes, name: str, homes: Mapping[str, str] = _HOMES) -> bytes:
    """Point the imports in the file `name` at the private copies. Line numbers do not change."""
    root = "." * (name.count("/") + 1)

    def moved(module: str) -> str | None:
        top, _, rest = module.partition(".")
        return root + ".".join(filter(None, (homes[top], rest))) if top in homes else None

    lines = source.splitlines(keepends=True)
    imports = _imports(ast.parse(source, name, feature_version=_LIVES_PYTHON))
    for node in sorted(imports, key=lambda node: (node.lineno, node.col_offset), reverse=True):
        line, start = lines[node.lineno - 1], node.col_offset
        if isinstance(node, ast.ImportFrom):
            if node.level == 0 and (home := moved(node.module or "")):
                rest = re.sub(rb"from\s+\S+", f"from {home}".encode(), line[start:], count=1)
                lines[node.lineno - 1] = line[:start] + rest
        elif any(moved(alias.name) for alias in node.names):
            statements = "; ".join(_private_import(alias, moved) for alias in node.names)
            lines[node.lineno - 1] = (
                line[:start] + statements.encode() + line[node.end_col_offset :]
            )
    return b"".join(lines)


def _imports(node: ast.AST) -> Iterator[ast.Import | ast.ImportFrom]:
    """Expressions are most of a tree, and hold no import."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Import | ast.ImportFrom):
            yield child
        elif not isinstance(child, ast.expr):
            yield from _imports(child)


def _private_import(alias: ast.alias, moved: Callable[[str], str | None]) -> str:
    def binding(module: str, name: str) -> str:
        if not (parts := re.fullmatch(r"(\.+)(?:(.+)\.)?(\w+)", moved(module) or "")):
            raise ValueError("import Punchin's names with `from punchin.extension import ...`")
        return f"from {parts[1]}{parts[2] or ''} import {parts[3]} as {name}"

    if not moved(alias.name):
        return f"import {ast.unparse(alias)}"
    top = alias.name.partition(".")[0]
    if alias.asname or top == alias.name:
        return binding(alias.name, alias.asname or top)
    return f"{binding(alias.name, top)}; {binding(top, top)}"
