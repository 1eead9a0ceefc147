"""The generic parts name no feature, and the core's words for people name no tool."""

import ast
import re
from pathlib import Path

import pytest

import punchin
from punchin.core import CANCEL_ALL, GET_COMMAND_RECEIPT, GET_EVENTS
from punchin.core.workflows.catalogue import CATALOGUE

ROOT = Path(punchin.__file__).parent
GENERIC = [
    *("core/kernel/*.py", "core/engine/*.py", "core/builtin/*.py", "journal/**/*.py"),
    *("adapters/*.py", "adapters/host/*.py", "adapters/mcp/*.py", "adapters/client/*.py"),
    *("cli/failures.py", "cli/confirmation.py", "cli/emergency_stop.py"),
    *("cli/render/command_lines.py", "cli/commands/call.py", "cli/commands/cancel.py"),
    *("cli/render/progress.py", "remote_script/__init__.py", "remote_script/process.py"),
    *("remote_script/script.py", "remote_script/world.py"),
]
KERNELS_OWN = {tool.name for tool in (CANCEL_ALL, GET_COMMAND_RECEIPT, GET_EVENTS)}
FEATURES_TOOLS = {tool.name for each in CATALOGUE.features for tool in each.tools} - KERNELS_OWN
# What is given to these is read by an agent, as part of a tool's declaration, or by a programmer.
NOT_FOR_MUSICIANS = {"argument", "reader", "description", "instructions", "ValueError", "TypeError"}


def files(*patterns):
    return sorted(path for pattern in patterns for path in ROOT.glob(pattern))


def texts(node, skipping=frozenset()):
    """Every string in some code, but for docstrings and what goes to a name that is skipped."""
    match node:
        case ast.Expr(value=ast.Constant()):
            return
        case ast.keyword(arg=name) | ast.Call(func=ast.Name(id=name)) if name in skipping:
            return
        case ast.Constant(value=str(text)):
            yield text
    for child in ast.iter_child_nodes(node):
        yield from texts(child, skipping)


def named_in(text):
    return set(re.findall(r"\w+", text))


@pytest.mark.parametrize("pattern", GENERIC)
def test_a_generic_part_names_no_features_tool_and_imports_no_feature(pattern):
    assert files(pattern)
    for path in files(pattern):
        tree = ast.parse(path.read_text("utf-8"))
        modules = [node.module or "" for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]

        assert named_in(" ".join(texts(tree))) & FEATURES_TOOLS == set(), path
        assert [m for m in modules if re.search(r"workflows\.(?!catalogue)", m)] == [], path


def test_remedies_messages_and_warnings_name_no_tool_and_no_user():
    for_agents = files("core/**/prompt*.py", "core/workflows/catalogue.py")
    jargon = {"user", *(tool.name for tool in CATALOGUE)}

    found = [
        (path.name, text)
        for path in files("core/**/*.py")
        if path not in for_agents
        for text in texts(ast.parse(path.read_text("utf-8")), NOT_FOR_MUSICIANS)
        if " " in text and named_in(text) & jargon
    ]

    assert found == []
