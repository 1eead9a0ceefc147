"""Print Punchin's performance table: `python benchmarks [SECTION ...]`.

Each section runs in a process of its own. Those marked pure use msgpack without its C part, as
the script does inside Live.
"""

import json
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
    "startup": ("startup", "rows", False),
}
ON_REQUEST = {"wide": ("wide", "rows", False)}


def run_here(section):
    module, function, _ = (SECTIONS | ON_REQUEST)[section]
    for row in getattr(import_module(module), function)():
        print(json.dumps(row), flush=True)


def run_apart(section):
    pure = {"MSGPACK_PUREPYTHON": "1"} if (SECTIONS | ON_REQUEST)[section][2] else {}
    command = [sys.executable, sys.argv[0], "--here", section]
    with subprocess.Popen(command, env=os.environ | pure, stdout=subprocess.PIPE) as child:
        for line in child.stdout:
            print(f"| {' | '.join(json.loads(line))} |", flush=True)
    if child.returncode:
        sys.exit(f"The {section} section failed.")


if sys.argv[1:2] == ["--here"]:
    run_here(sys.argv[2])
elif unknown := set(sys.argv[1:]) - {*SECTIONS, *ON_REQUEST}:
    sys.exit(f"No section {sorted(unknown)}. There are: {', '.join([*SECTIONS, *ON_REQUEST])}.")
else:
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, {sys.version[:7]}\n")
    if sys.argv[1:] != ["wide"]:
        print("| Work | Measured | Ratio | Target | Met |\n|---|---|---|---|---|")
    for name in sys.argv[1:] or SECTIONS:
        run_apart(name)
