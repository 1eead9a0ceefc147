"""Writing the script's folder, checking it, and removing it.

The code lies in a subfolder named for its contents. `__init__.py` names that build and is replaced
last, in one step, so Live finds either the whole old script or the whole new one. No folder is
ever renamed, which OneDrive and Live's indexer can prevent.
"""

import hashlib
import json
import os
import re
from contextlib import suppress
from pathlib import Path

from attrs import frozen

from ...core.version import PROTOCOL, VERSION
from ...journal.file_errors import why_not
from ..extensions import FOLDER
from .bundle import Files
from .errors import SetupError

_BUILD = re.compile("build_[0-9a-f]{12}")
_MANIFEST = "manifest.json"
_DRAFT = ".part"
_LET_GO = "Quit Live and any program that has the file open, and try again."
_ENTRY_NAME = "__init__.py"
_SIGNATURE = "# Written by `punchin install`. Remove it with `punchin uninstall`."
_ENTRY = f"""{_SIGNATURE}


def create_instance(c_instance):
    try:
        from .{{build}}.remote_script import create_instance
    except Exception as error:
        failure = "failed to start: %s: %s" % (type(error).__name__, ascii(str(error))[1:-1])
        c_instance.log_message("Punchin: " + failure)
        c_instance.show_message("Punchin " + failure)
        raise
    return create_instance(c_instance)
"""


class UnreadableScript(SetupError):
    """So nobody can say whose it is."""


@frozen
class Manifest:
    """One build. `files` has the digest of each file, by its path within the build."""

    release: str
    protocol: int
    files: dict[str, str]


@frozen
class Installed:
    """What is in the script's folder. `damaged` names the files that differ from the manifest."""

    manifest: Manifest | None
    damaged: tuple[str, ...]


def digests(files: Files) -> dict[str, str]:
    return {name: hashlib.sha256(files[name]).hexdigest() for name in sorted(files)}


def install(folder: Path, files: Files) -> list[Path]:
    """Install, upgrade or repair. Returns the files of earlier builds that had to stay."""
    _require_ours(folder)
    manifest = json.dumps({"release": VERSION, "protocol": PROTOCOL, "files": digests(files)})
    build = folder / f"build_{hashlib.sha256(manifest.encode()).hexdigest()[:12]}"
    entry = _ENTRY.format(build=build.name).encode()
    try:
        # The manifest goes first, so that what an interrupted run wrote can be removed.
        for name, content in {_MANIFEST: manifest.encode(), **files}.items():
            _write(build / name, content)
        _write(folder / _ENTRY_NAME, entry)
    except OSError as error:
        raise SetupError(
            f"Cannot write to {folder}: {why_not(error)}. Any script that was there is as it was.",
            "Check the disk's space and the folder's permissions. " + _LET_GO,
        ) from None
    return [left for old in _builds(folder) if old != build for left in _remove_build(old)]


def uninstall(folder: Path) -> list[Path]:
    """Remove what `install` wrote. Returns the files that are still there."""
    _require_ours(folder)
    try:
        for name in (_ENTRY_NAME + _DRAFT, _ENTRY_NAME):
            (folder / name).unlink(missing_ok=True)
    except OSError as error:
        found = f"Cannot remove the script: {why_not(error)}. It is still installed."
        raise SetupError(found, _LET_GO) from None
    for build in _builds(folder):
        _remove_build(build)
    _remove(folder, {_ENTRY_NAME})
    return _files_in(folder)


def inspect(folder: Path) -> Installed | None:
    """None if there is no script in the folder."""
    _require_ours(folder)
    if not (entry := folder / _ENTRY_NAME).is_file():
        return None
    text = entry.read_text("utf-8", "replace")
    build = _BUILD.search(text)
    if not build or text != _ENTRY.format(build=build[0]):
        named = _manifest(folder / build[0]) if build else None
        return Installed(named, (_ENTRY_NAME,))
    if (manifest := _manifest(folder / build[0])) is None:
        return Installed(None, (_MANIFEST,))
    present = {name: _read(folder / build[0] / name) for name in manifest.files}
    found = digests({name: content for name, content in present.items() if content is not None})
    damaged = (name for name, digest in manifest.files.items() if found.get(name) != digest)
    return Installed(manifest, tuple(damaged))


def extensions_in(folder: Path) -> dict[str, Files]:
    """The files of each installed extension, as they are now, so that an upgrade keeps them."""
    _require_ours(folder)
    named = _BUILD.search((_read(folder / _ENTRY_NAME) or b"").decode(errors="replace"))
    found = dict[str, Files]()
    for build in [folder / named[0]] if named else _builds(folder):
        for path in _files_in(build / FOLDER):
            parts = path.relative_to(build).parts
            if not any(part.startswith((".", "__pyc")) or part.endswith(_DRAFT) for part in parts):
                files = found.setdefault(parts[1].removesuffix(".py"), {})
                files["/".join(parts)] = path.read_bytes()
    return found


def _require_ours(folder: Path) -> None:
    entry = folder / _ENTRY_NAME
    try:
        foreign = entry.is_file() and not entry.read_bytes().startswith(_SIGNATURE.encode())
    except OSError as error:
        fix = f"Check its permissions. {_LET_GO}"
        raise UnreadableScript(f"Cannot read the script: {why_not(error)}.", fix) from None
    if foreign:
        raise SetupError(
            f"{folder} holds a script that `punchin install` did not write.",
            "Move that folder out of Remote Scripts, then run `punchin install`.",
        )


def _read(path: Path) -> bytes | None:
    with suppress(OSError):
        return path.read_bytes()
    return None


def _write(path: Path, content: bytes) -> None:
    if _read(path) == content:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(path.name + _DRAFT)
    with draft.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
    # Python trusts bytecode whose source has the same size and second.
    for bytecode in path.parent.glob(f"__pycache__/{path.stem}.*.pyc"):
        with suppress(OSError):
            bytecode.unlink()


def _manifest(build: Path) -> Manifest | None:
    with suppress(OSError, ValueError, TypeError, KeyError, RecursionError):
        raw = json.loads((build / _MANIFEST).read_bytes())
        return Manifest(str(raw["release"]), int(raw["protocol"]), {**raw["files"]})
    return None


def _builds(folder: Path) -> list[Path]:
    named = (each for each in folder.glob("build_*") if _BUILD.fullmatch(each.name))
    return [each for each in named if not each.is_symlink()]


def _remove_build(build: Path) -> list[Path]:
    manifest = _manifest(build)
    # While a file resists, the manifest stays, so that the next run knows whose it is.
    if _remove(build, set(manifest.files if manifest else ())):
        _remove(build, {_MANIFEST})
    return _files_in(build)


def _remove(folder: Path, names: set[str]) -> bool:
    """Remove these files, their drafts and bytecode, and empty folders. False if one resists."""
    removed_all = True
    for path in _files_in(folder):
        name = path.relative_to(folder).as_posix().removesuffix(_DRAFT)
        if re.sub(r"__pycache__/(\w+)\.[^/]*\.pyc$", r"\1.py", name) in names:
            try:
                path.unlink()
            except OSError:
                removed_all = False
    for inner, _, _ in os.walk(folder, topdown=False):
        with suppress(OSError):
            Path(inner).rmdir()
    return removed_all


def _files_in(folder: Path) -> list[Path]:
    return sorted(Path(inner, name) for inner, _, names in os.walk(folder) for name in names)
