"""The files that run in Live: our own, and private copies of what they depend on.

Every script in Live shares one interpreter. So the copies live inside our package, and each
absolute import of them becomes a relative one.
"""

import ast
import re
from collections.abc import Iterator
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from .errors import SetupError

Files = dict[str, bytes]

VENDOR = "vendor"

_LIVES_PYTHON = (3, 11)
_PACKAGE = Path(__file__).parents[2]
_OURS = (
    "core/**/*.py", "journal/*.py", "adapters/__init__.py", "adapters/host/*.py",
    "remote_script/*.py",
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
_PRIVATE = {*_STAND_INS, *(module for modules in _DEPENDENCIES.values() for module in modules)}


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


def with_private_imports(source: bytes, name: str) -> bytes:
    """Point the imports in the file `name` at the private copies. Line numbers do not change."""
    vendor = "." * (name.count("/") + 1) + VENDOR
    lines = source.splitlines(keepends=True)
    nodes = ast.walk(ast.parse(source, name, feature_version=_LIVES_PYTHON))
    imports = [node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
    for node in sorted(imports, key=lambda node: (node.lineno, node.col_offset), reverse=True):
        line, start = lines[node.lineno - 1], node.col_offset
        if isinstance(node, ast.ImportFrom):
            if node.level == 0 and _is_private(node.module or ""):
                rest = re.sub(rb"from\s+", f"from {vendor}.".encode(), line[start:], count=1)
                lines[node.lineno - 1] = line[:start] + rest
        elif any(_is_private(alias.name) for alias in node.names):
            statements = "; ".join(_private_import(alias, vendor) for alias in node.names)
            lines[node.lineno - 1] = (
                line[:start] + statements.encode() + line[node.end_col_offset :]
            )
    return b"".join(lines)


def _is_private(module: str) -> bool:
    return module.partition(".")[0] in _PRIVATE


def _private_import(alias: ast.alias, vendor: str) -> str:
    if not _is_private(alias.name):
        return f"import {ast.unparse(alias)}"
    package, _, last = f"{vendor}.{alias.name}".rpartition(".")
    if alias.asname or package == vendor:
        return f"from {package} import {last} as {alias.asname or last}"
    top = alias.name.partition(".")[0]
    return f"from {package} import {last} as {top}; from {vendor} import {top}"
