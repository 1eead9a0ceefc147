"""Command lines that a person can paste."""

import json
import os
import shlex
import subprocess
from collections.abc import Mapping
from typing import Any


def call_line(tool: str, arguments: Mapping[str, Any], *, confirm: bool = True) -> str:
    """The `punchin call` for a tool. It ends in --confirm only if that tool needs a plan."""
    words = ["punchin", "call", tool]
    if arguments:
        words.append(json.dumps(arguments))
    if confirm and needs_plan(tool):
        words.append("--confirm")
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def needs_plan(name: str) -> bool:
    from ..core import Workflow
    from ..core.workflows.catalogue import CATALOGUE

    return any(t.name == name and isinstance(t, Workflow) and t.needs_plan for t in CATALOGUE)
