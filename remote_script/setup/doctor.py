"""The chain from the User Library to a round trip, link by link."""

import os
import socket
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Literal

from attrs import evolve, frozen

from ...adapters.client.client import Client
from ...adapters.client.errors import CommandError, NotConnected
from ...adapters.client.live import connect
from ...adapters.client.transports.discovery import process_exists
from ...adapters.host.connection import Connection, port_is_taken, read_connections, read_settings
from ...adapters.host.home import journal_folder
from ...adapters.host.router import LOOPBACK
from ...core.version import PROTOCOL, VERSION
from ...journal import DiskStore
from ...journal.audit.files import Files
from ..extensions import Extension
from . import installer, places
from .bundle import own_files
from .errors import SetupError
from .live_log import Launch, read_launch

SELECT = (
    "In Settings > Tempo & MIDI (before Live 12.4: Link, Tempo & MIDI), choose Punchin as a "
    "Control Surface."
)

_REINSTALL = "Run `punchin install`, then restart Live."
_UPGRADE = "Update this client, or run `punchin install` and restart Live to match it."
_ANSWER_SECONDS = 3.0
_SAMPLE_SECONDS = 0.5
# Between the display's 10 and the 29 that the timer reaches on Windows.
_FEWEST_TICKS = 15
_JOURNAL_FILES = 3


@frozen
class Check:
    """Programs branch on `code`."""

    name: str
    status: Literal["ok", "warning", "failed"]
    code: str
    found: str
    fix: str | None = None


@frozen
class Pulse:
    """How a running script answers."""

    release: str
    simulated: bool
    round_trip_ms: float
    ticks_per_second: float
    journal_fault: str | None
    extensions: tuple[Extension, ...] = ()


@frozen
class Diagnosis:
    """`cause` is the first link that fails."""

    cause: Check | None
    checks: tuple[Check, ...]
    pulse: Pulse | None


def diagnose(
    home: Path, user_library: Path | None = None, *, install: str = "punchin install"
) -> Diagnosis:
    """Reads files and pings Live. It changes nothing. `install` is the line that fixes advise."""
    lives = places.preferences()
    launch = _last_launch(lives)
    running = _running(home)
    answer = _round_trip(home, running) if running else _absence(home, launch)
    pulse = answer if isinstance(answer, Pulse) else None
    checks = (
        _live(lives, in_use=any(not each.simulated for each in running)),
        *_installation(user_library),
        *([answer] if isinstance(answer, Check) else _answering(answer)),
        *map(_extension, pulse.extensions if pulse else ()),
        *_logged_errors(lives, launch),
        _journal(home, pulse),
    )
    checks = tuple(
        evolve(each, fix=each.fix and each.fix.replace("`punchin install`", f"`{install}`"))
        for each in checks
    )
    return Diagnosis(next((c for c in checks if c.status == "failed"), None), checks, pulse)


def take_pulse(client: Client) -> Pulse:
    before = time.perf_counter()
    first = client.call("ping")
    start = time.perf_counter()
    time.sleep(_SAMPLE_SECONDS)
    second = client.call("ping")
    rate = (second["ticks"] - first["ticks"]) / (time.perf_counter() - start)
    extensions = client.call("describe").get("extensions", ())
    return Pulse(
        release=second["release"],
        simulated=second["simulated"],
        round_trip_ms=round(1000 * (start - before), 1),
        ticks_per_second=round(rate, 1),
        journal_fault=second["journalFault"],
        extensions=tuple(Extension(**each | {"schemas": {}}) for each in extensions),
    )


def _live(lives: list[places.Preferences], *, in_use: bool) -> Check:
    usable = [each for each in lives if each.supported]
    if not lives:
        return Check("Live", "warning", "no_preferences", "Found no preferences of any Live.")
    if lives[0].supported or (usable and in_use):
        return Check("Live", "ok", "found", usable[0].name)
    found = f"{lives[0].name} ran last, and Punchin needs 12.1 or later."
    fix = f"Start {usable[0].name}." if usable else "Update Live to 12.1 or later."
    return Check("Live", "failed", "live_too_old", found, fix)


def _installation(given: Path | None) -> Iterator[Check]:
    try:
        library = places.user_library(given)
    except SetupError as error:
        yield Check("User Library", "failed", "no_user_library", error.cause, error.fix)
    else:
        yield Check("User Library", "ok", "found", str(library))
        yield _script(library)


def _script(library: Path) -> Check:
    def failed(code: str, found: str, fix: str = _REINSTALL) -> Check:
        return Check("Script", "failed", code, found, fix)

    folder = places.script_folder(library)
    if shadows := places.shadowing_copies():
        return failed("shadowed", f"Live prefers the copy at {shadows[0]}.", "Remove that copy.")
    try:
        installed = installer.inspect(folder)
    except installer.UnreadableScript as error:
        return failed("unreadable", error.cause, error.fix)
    except SetupError as error:
        return failed("foreign_script", error.cause, error.fix)
    except OSError as error:
        return failed("unreadable", f"Cannot read {folder}: {error}.", "Check its permissions.")
    if installed is None:
        if copies := places.misplaced_copies(library):
            return failed("wrong_folder", f"The script is at {copies[0]}. Live looks in {folder}.")
        return failed("not_installed", f"There is no script at {folder}.")
    if manifest := installed.manifest:
        if manifest.protocol > PROTOCOL:
            found = f"Script {manifest.release} speaks a later protocol than client {VERSION}."
            return failed("client_too_old", found, _UPGRADE)
        if not installer.digests(own_files()).items() <= manifest.files.items():
            found = f"The installed script ({manifest.release}) is not this client's ({VERSION})."
            return failed("stale_copy", found)
    if damaged := installed.damaged:
        return failed("damaged", f"Missing or changed files: {len(damaged)}, first {damaged[0]}.")
    return Check("Script", "ok", "current", f"{VERSION}, at {folder}")


def _running(home: Path) -> list[Connection]:
    return [each for each in read_connections(home) if process_exists(each.pid)]


def _not_connected(code: str, found: str, fix: str) -> Check:
    return Check("Connection", "failed", code, found, fix)


def _last_launch(lives: list[places.Preferences]) -> Launch:
    with suppress(OSError, IndexError):
        return read_launch(lives[0].log)
    return Launch()


def _absence(home: Path, launch: Launch) -> Check:
    """Why no running script has a connection file in `home`."""
    usual = Path.home() / ".punchin"
    elsewhere = launch.state == "ready" and launch.home not in (None, ascii(str(home))[1:-1])
    if elsewhere or _running(usual):
        found = f"Live uses {launch.home if elsewhere else usual}, and this shell uses {home}."
        fix = (
            "Unset PUNCHIN_HOME: a Live started from the Dock or Start menu does not see it."
            if os.environ.get("PUNCHIN_HOME")
            else "Set PUNCHIN_HOME here as Live has it, or start Live without it."
        )
        return _not_connected("other_home", found, fix)
    with suppress(ValueError):
        if (port := read_settings(home).port) and _greeting(port, wait=0.05) is not None:
            fix = "Quit that program or choose another port, then restart Live."
            return _not_connected("port_taken", port_is_taken(home, port), fix)
    match launch.state:
        case "too_old":
            return _not_connected("live_too_old", f"Punchin {launch.line}", "Update Live.")
        case "failed":
            fix = "Put that right and restart Live. If you cannot, report it with Live's Log.txt."
            return _not_connected("failed_to_start", f"Punchin {launch.line}", fix)
        case "ready":
            found = "The script started, and that Live has since quit or crashed."
            return _not_connected("not_running", found, "Start Live.")
        case "stopped":
            found = "The script ran, then Live quit or Punchin was deselected."
            return _not_connected("not_running", found, f"Start Live. If it is open: {SELECT}")
    found = "Live did not load the script when it last started."
    return _not_connected("not_selected", found, f"Restart Live. {SELECT}")


def _round_trip(home: Path, running: list[Connection]) -> Pulse | Check:
    started = time.perf_counter()
    try:
        with connect(home=home, timeout=_ANSWER_SECONDS) as live:
            return take_pulse(live)
    except CommandError as error:
        if error.code != "protocol_mismatch":
            return _not_connected(error.code, error.blockers[0].message, _REINSTALL)
        newer = any(each.protocol > PROTOCOL for each in running)
        code, fix = ("client_too_old", _UPGRADE) if newer else ("script_too_old", _REINSTALL)
        return _not_connected(code, error.blockers[0].message, fix)
    except NotConnected as error:
        timed_out, port = time.perf_counter() - started >= _ANSWER_SECONDS, running[0].port
        if len(running) == 1 and _greeting(port, wait=0.5) not in (None, b"", b"\xff"):
            found = f"Another program holds port {port}, where Live last listened."
            return _not_connected("port_taken", found, "Start Live, or restart it if it is open.")
        if timed_out:
            found = f"Port {port} is open, but the script gave no answer in {_ANSWER_SECONDS:g} s."
            fix = (
                "Close any menu or dialog in Live. If Live is not running, another program holds "
                "that port now: start Live."
            )
            return _not_connected("stalled", found, fix)
        if len(running) > 1:
            return _not_connected("several_lives", str(error), "Quit one, or set PUNCHIN_LIVE.")
        return _not_connected("unreachable", str(error), "Restart Live.")


def _greeting(port: int, wait: float) -> bytes | None:
    """The first byte that a listener says, which is FF for the script. None if the port is shut."""
    with socket.socket() as caller:
        caller.settimeout(wait)
        if caller.connect_ex((LOOPBACK, port)):
            return None
        with suppress(OSError):
            return caller.recv(1)
        return b""


def _answering(pulse: Pulse) -> Iterator[Check]:
    if pulse.release != VERSION:
        found = f"Live still runs script {pulse.release}; this is {VERSION}."
        yield _not_connected("restart_needed", found, "Restart Live, which reads scripts once.")
    elif pulse.simulated:
        found = f"A simulated Live answered, in {pulse.round_trip_ms:g} ms."
        yield Check("Connection", "warning", "simulated", found, "Stop it to check the real one.")
    else:
        yield Check("Connection", "ok", "answers", f"Answered in {pulse.round_trip_ms:g} ms.")
    rate = f"{pulse.ticks_per_second:.0f} a second"
    if pulse.ticks_per_second >= _FEWEST_TICKS:
        yield Check("Ticks", "ok", "steady", rate)
    else:
        found = f"Only {rate}, so stops and releases come late."
        yield Check("Ticks", "warning", "slow_ticks", found, "If Live is not busy, restart it.")


def _extension(extension: Extension) -> Check:
    name = extension.name
    fix = f"Correct it and install it again, or run `punchin install` with --without {name}."
    if not extension.loaded:
        found = f"{name} was left out: {extension.fault}"
        return Check("Extension", "warning", "extension_left_out", found, fix)
    if extension.faults:
        found = f"Errors in {name}: {extension.faults}. The last: {extension.fault}"
        return Check("Extension", "warning", "extension_raised", found, fix)
    return Check("Extension", "ok", "loaded", name)


def _logged_errors(lives: list[places.Preferences], launch: Launch) -> Iterator[Check]:
    if errors := launch.errors:
        found = f"Errors since Live started: {len(errors)}. The last: {errors[-1]}"
        yield Check("Log", "warning", "errors", found, f"Report it, with {lives[0].log}.")
    elif launch.state in ("ready", "stopped"):
        yield Check("Log", "ok", "clean", "No error from Punchin since Live started.")


def _journal(home: Path, pulse: Pulse | None) -> Check:
    store = DiskStore(journal_folder(home))
    writable = f"Make room on the disk, and check the permissions of {store.folder}."
    if pulse and pulse.journal_fault:
        found = f"Live cannot write it, so new commands are refused: {pulse.journal_fault}"
        return Check("Journal", "failed", "journal_unwritable", found, writable)
    try:
        files = Files(store)
        stretches = (
            s for run in reversed(files.of_run) for s in files.segments(run, backwards=True)
        )
        if not any(each.damage for each in islice(stretches, _JOURNAL_FILES)):
            files.look_for_lost_ends()
        loss = files.first_loss
    except OSError as error:
        return Check("Journal", "warning", "journal_unreadable", str(error), writable)
    if loss:
        fix = "New commands are safe. `punchin journal verify` shows what was lost."
        return Check("Journal", "warning", "journal_damaged", f"In {loss.file}, {loss.why}.", fix)
    found = f"Runs: {len(files.of_run)}. The newest files are whole."
    return Check("Journal", "ok", "sound", found if files.of_run else "Empty so far.")
