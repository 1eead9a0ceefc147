"""Punchin as a user gets it: installed outside the checkout, from a git URL."""

import asyncio
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

ROOT = Path(__file__).parents[2]
NOT_SHIPPED = {"tests", "docs", "benchmarks", "examples"}


def git(*arguments):
    return subprocess.check_output(["git", "-C", ROOT, *arguments], text=True).splitlines()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The last commit, built into a wheel and installed by pip."""
    if not ((ROOT / ".git").exists() and shutil.which("git")):
        pytest.skip("it needs git, and a git checkout")
    folder = tmp_path_factory.mktemp("site")
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", folder]
    subprocess.run([*pip, f"git+{ROOT.as_uri()}"], check=True)
    return folder


def test_the_wheel_holds_the_whole_package_and_nothing_else(site):
    tracked = map(Path, git("ls-tree", "-r", "--name-only", "HEAD"))
    shipped = (".py", ".typed", ".css", ".als")
    source = {p for p in tracked if p.suffix in shipped and p.parts[0] not in NOT_SHIPPED}

    package = site / "punchin"
    files = (p for p in package.rglob("*") if p.is_file() and p.suffix != ".pyc")

    assert {path.relative_to(package) for path in files} == source


def test_the_installed_demo_passes(site, tmp_path):
    code = "import punchin.cli; print(punchin.__file__); punchin.cli.main(['demo'])"
    env = os.environ | {"PYTHONPATH": str(site)}

    run = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=env, capture_output=True)

    assert run.returncode == 0, run.stderr
    assert run.stdout.startswith(os.fsencode(site))


def test_the_installed_mcp_server_lists_its_tools_with_live_absent(site, tmp_path):
    server = StdioServerParameters(
        command=sys.executable,
        args=["-m", "punchin", "mcp"],
        env=os.environ | {"PYTHONPATH": str(site)},
        cwd=tmp_path,
    )

    async def tool_names():
        async with Client(server, mode="legacy") as client:
            return [tool.name for tool in (await client.list_tools()).tools]

    assert "record_arrangement_take" in asyncio.run(tool_names())
