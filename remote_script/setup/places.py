"""Where Live keeps its preferences and its User Library, on macOS and Windows."""

import os
import re
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

from attrs import frozen

from .errors import SetupError

SCRIPT_NAME = "Punchin"
OLDEST_LIVE = (12, 1)

_SCRIPTS = "Remote Scripts"
_MAX_CONFIGURATION_BYTES = 16 << 20
_NAME_IT = "Name the folder with --user-library; Live shows it in Settings > Library."
# OneDrive moves Documents, and gives it a name in the user's language.
_USUAL_PARENTS = ("Music", "Documents", "OneDrive*/*")


@frozen
class Preferences:
    """The preferences folder of one version of Live."""

    name: str
    version: tuple[int, ...]
    folder: Path

    @property
    def supported(self) -> bool:
        return self.version >= OLDEST_LIVE

    @property
    def log(self) -> Path:
        return self.folder / "Log.txt"

    @property
    def configuration(self) -> Path:
        return self.folder / "Library.cfg"


def preferences() -> list[Preferences]:
    """Every Live that has run for this user, the one that ran last first."""
    roaming = Path(os.environ.get("APPDATA") or Path.home() / "AppData/Roaming")
    folders = [(each.name, each) for each in Path.home().glob("Library/Preferences/Ableton/Live *")]
    folders += [(each.parent.name, each) for each in roaming.glob("Ableton/Live */Preferences")]
    found = [
        Preferences(name, tuple(map(int, version[1].split("."))), folder)
        for name, folder in folders
        if (version := re.match(r"Live ([0-9]+(?:\.[0-9]+)*)", name)) and folder.is_dir()
    ]
    return sorted(found, key=lambda each: (_last_run(each), each.version), reverse=True)


def user_library(given: Path | None = None) -> Path:
    """The folder given; or else the one that Live's preferences name; or else the usual one."""
    if given is not None:
        return _checked(Path(os.path.expanduser(given)).resolve())  # noqa: PTH111 - never raises
    for live in sorted(preferences(), key=lambda each: not each.supported):
        if library := _configured(live.configuration):
            if not library.is_dir():
                raise SetupError(
                    f"{live.name} keeps its User Library at {library}, which is not there.",
                    f"Connect its drive. Or: {_NAME_IT}",
                )
            return library
    match _usual_libraries():
        case [library]:
            return library
        case []:
            raise SetupError("Found no User Library.", f"Start Live once. Or: {_NAME_IT}")
        case several:
            listed = " and ".join(map(str, several))
            raise SetupError(f"Cannot tell which User Library Live uses: {listed}.", _NAME_IT)


def script_folder(library: Path) -> Path:
    return library / _SCRIPTS / SCRIPT_NAME


def misplaced_copies(library: Path) -> list[Path]:
    """Copies of the script in the places where people put one and Live does not look."""
    right = script_folder(library)
    parents = [library, library.parent / _SCRIPTS, right]
    parents += [each / _SCRIPTS for each in _usual_libraries()]
    parents += [each.folder / "User Remote Scripts" for each in preferences()]
    copies = (parent / SCRIPT_NAME for parent in parents)
    return [each for each in copies if each != right and (each / "__init__.py").is_file()]


def shadowing_copies() -> list[Path]:
    """Copies inside the application, which Live prefers to the User Library's."""
    script = f"MIDI Remote Scripts/{SCRIPT_NAME}"
    found = list(Path("/Applications").glob(f"Ableton Live*.app/Contents/App-Resources/{script}"))
    if program_data := os.environ.get("PROGRAMDATA"):
        found += Path(program_data).glob(f"Ableton/Live */Resources/{script}")
    return found


def _last_run(live: Preferences) -> float:
    for path in (live.log, live.configuration):
        with suppress(OSError):
            return path.stat().st_mtime
    return 0.0


def _checked(library: Path) -> Path:
    if not library.is_dir():
        raise SetupError(f"There is no folder {library}.", _NAME_IT)
    if library.name.casefold().endswith(_SCRIPTS.casefold()) or (
        library.parent.name.casefold() == _SCRIPTS.casefold()
    ):
        raise SetupError(f"{library} is a folder for scripts, not the User Library.", _NAME_IT)
    if (library / "User Library").is_dir():
        raise SetupError(f"{library} is not the User Library, but the folder above it.", _NAME_IT)
    return library


def _usual_libraries() -> list[Path]:
    patterns = (f"{parent}/Ableton/User Library/" for parent in _USUAL_PARENTS)
    return sorted({each.resolve() for pattern in patterns for each in Path.home().glob(pattern)})


def _configured(path: Path) -> Path | None:
    if not path.is_file():
        return None
    try:
        if path.stat().st_size > _MAX_CONFIGURATION_BYTES:
            raise ValueError(f"it is over {_MAX_CONFIGURATION_BYTES >> 20} MiB")
        root = ElementTree.parse(path)
    except (OSError, ValueError, LookupError, ElementTree.ParseError) as error:
        raise SetupError(f"Cannot read {path}: {error}.", _NAME_IT) from None
    parts = (root.find(f".//UserLibrary/LibraryProject/Project{each}") for each in ("Path", "Name"))
    parent, name = ("" if part is None else part.get("Value", "") for part in parts)
    return Path(parent, name) if parent else None
