"""Print Punchin's performance table: `python -m benchmarks [SECTION ...]`.

Each section runs in a process of its own. Those marked pure use msgpack without its C part, as
the script does inside Live.
"""

import os
import platform
import subprocess
import sys
from importlib import import_module

# Name: module, function, and whether msgpack is pure Python.
SECTIONS = {
    "kernel": ("kernel", "rows", False),
    "journal": ("journals", "rows", False),
    "audit": ("journals", "audit_rows", False),
    "journal-pure": ("journals", "pure_rows", True),
    "latency": ("latency", "rows", False),
    "ticks": ("ticks", "rows", True),
    "million": ("million", "rows", False),
    "mcp": ("mcp_read", "rows", False),
    "agent": ("agent", "rows", False),
    "startup": ("startup", "rows", False),
}
ON_REQUEST = {"wide": ("wide", "rows", False)}


def run_here(section):
    module, function, _ = (SECTIONS | ON_REQUEST)[section]
    for row in getattr(import_module(f".{module}", __package__), function)():
        print(f"| {' | '.join(row)} |", flush=True)


def succeeds_apart(section):
    pure = {"MSGPACK_PUREPYTHON": "1"} if (SECTIONS | ON_REQUEST)[section][2] else {}
    command = [sys.executable, "-m", __package__, "--here", section]
    return subprocess.run(command, env=os.environ | pure, check=False).returncode == 0


if sys.argv[1:2] == ["--here"]:
    run_here(sys.argv[2])
elif unknown := set(sys.argv[1:]) - {*SECTIONS, *ON_REQUEST}:
    sys.exit(f"No section {sorted(unknown)}. There are: {', '.join([*SECTIONS, *ON_REQUEST])}.")
else:
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, {sys.version[:7]}\n")
    if not ON_REQUEST.keys() & sys.argv[1:]:
        print("| Work | Measured | Ratio | Target | Met |\n|---|---|---|---|---|")
    sys.stdout.flush()
    if failed := [name for name in sys.argv[1:] or SECTIONS if not succeeds_apart(name)]:
        sys.exit(f"These sections failed: {', '.join(failed)}.")
