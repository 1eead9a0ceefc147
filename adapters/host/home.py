"""The per-user folder that holds the journal, the connection files and the settings."""

import os
import sys
from contextlib import suppress
from pathlib import Path

# It holds the number of the folder that it was written in, so it does not vouch for a copy.
_OWNER_ONLY_MARK = "owner-only"


def home() -> Path:
    """The folder named by PUNCHIN_HOME, or ~/.punchin. It may not exist yet."""
    return Path(os.environ.get("PUNCHIN_HOME") or "~/.punchin").expanduser().absolute()


def journal_folder(home: Path) -> Path:
    return home / "journal"


def prepare_home(home: Path, known: int | None = None) -> int:
    """Make the folder, as a place for a secret, or raise `OSError`. Returns the folder's number.

    Windows ignores file modes, and Live's Python can neither read nor set its permissions. So there
    the folder must be in the user's profile, or be one that a later Python made owner-only.
    `known` is a number from an earlier call, and vouches for that folder if its mark is deleted.
    """
    real = home.resolve()
    if sys.platform == "win32" and not real.is_relative_to(Path.home().resolve()):
        if not _is_owner_only(real, known):
            _make_owner_only(real)
        (real / _OWNER_ONLY_MARK).write_bytes(b"%d" % real.stat().st_ino)
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    return home.stat().st_ino


def _is_owner_only(folder: Path, known: int | None) -> bool:
    with suppress(OSError, ValueError):
        number = folder.stat().st_ino
        return number == known or number == int((folder / _OWNER_ONLY_MARK).read_bytes())
    return False


def _make_owner_only(folder: Path) -> None:
    """Only a new or empty folder: the permissions of the user's own files are not ours to set."""
    version, probe = sys.version_info[:3], folder / "probe"
    if (3, 11, 10) <= version < (3, 12) or version >= (3, 12, 4):
        with suppress(OSError):
            folder.rmdir()
        with suppress(FileExistsError):
            folder.mkdir(mode=0o700, parents=True)
            mark = folder / _OWNER_ONLY_MARK
            mark.touch()
            # FAT and exFAT drives, which have no permissions, have no hard links either.
            with suppress(OSError):
                probe.hardlink_to(mark)
                probe.unlink()
                return
            mark.unlink()
    raise PermissionError(
        f"{folder} is outside your user profile, so other users of this computer could read "
        f"Punchin's secret there. Use a folder under {Path.home()}. Or set PUNCHIN_HOME to a new "
        "folder on an NTFS drive and run `punchin install` (with Python 3.11.10, 3.12.4 or later), "
        "which makes it owner-only."
    )
