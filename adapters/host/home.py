"""The per-user folder that holds the journal, the connection files and the settings."""

import os
from pathlib import Path


def home() -> Path:
    """The folder named by PUNCHIN_HOME, or ~/.punchin. It may not exist yet."""
    return Path(os.environ.get("PUNCHIN_HOME") or "~/.punchin").expanduser().absolute()


def journal_folder(home: Path) -> Path:
    return home / "journal"
