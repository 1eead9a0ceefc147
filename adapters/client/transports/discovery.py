"""Deciding which server to talk to, and where it listens now. Its file says whether it is Live."""

import os
import re
import sys
from collections.abc import Callable, Iterable
from enum import Enum, auto
from pathlib import Path

from attrs import field, frozen

from ...host.connection import (
    MAX_PORT,
    Connection,
    connections_folder,
    fits_login,
    read_connections,
)
from ...host.liveness import port_is_open
from ...host.router import LOOPBACK
from ...host.zmtp import MAX_SECRET_BYTES
from ..errors import NotConnected

_LIVE = "Live"
WHY_LIVE_IS_SILENT = "Is a menu or dialog open in Live?"
_HOW_TO_CONNECT = (
    "Start Live and select Punchin as a Control Surface in its MIDI settings. `punchin install` "
    "adds it to that list, `punchin doctor` checks the setup, and `punchin sim` serves a "
    "simulated Live to try things without one."
)


class Absent(NotConnected):
    """The server cannot be reached now, but waiting may help."""


class Quit(NotConnected):
    """The server that this client had reached has ended."""


class Answer(Enum):
    """What came of an attempt to log in."""

    ACCEPTED = auto()
    REFUSED = auto()
    CLOSED = auto()
    SILENT = auto()


@frozen
class Address:
    endpoint: str
    secret: str = field(repr=False)


Knock = Callable[[Address], Answer]


class FixedServer:
    """Whichever server listens at an endpoint that the user gave."""

    is_found = False
    why_silent = "It may be busy, as with a menu or dialog open."

    def __init__(self, endpoint: str | None, secret: str | None) -> None:
        if endpoint is None:
            raise NotConnected("A secret needs an endpoint as well, such as tcp://127.0.0.1:9710.")
        match = re.fullmatch(r"tcp://[a-z0-9][a-z0-9.-]*:([0-9]{1,5})", endpoint.strip().lower())
        if not match or not 0 < int(match[1]) <= MAX_PORT:
            raise NotConnected(
                f"The endpoint {endpoint!r} is not of the form tcp://127.0.0.1:PORT, "
                f"with a port from 1 to {MAX_PORT}."
            )
        if secret is None or not fits_login(secret):
            raise NotConnected(
                "An endpoint needs the secret from settings.json on the server's computer: "
                f"printable text of at most {MAX_SECRET_BYTES} bytes."
            )
        self._address = Address(match[0], secret)

    def find(self, knock: Knock) -> Address:
        answer = knock(self._address)
        if answer in (Answer.REFUSED, Answer.CLOSED):
            raise self.failure(answer)
        self.is_found = True
        return self._address

    def address(self) -> Address:
        return self._address

    def replaced(self) -> None:
        """Its successor has the same address."""

    def failure(self, answer: Answer) -> NotConnected:
        server = f"The server at {self._address.endpoint}"
        if answer is Answer.REFUSED:
            return NotConnected(
                f"{server} refused the secret. Use the one in settings.json on its computer, and "
                "restart it if that file has changed."
            )
        if answer is Answer.SILENT:
            return Absent(
                f"{server} does not answer. Either it is busy, as with a menu or dialog open, or "
                "another program holds that port."
            )
        return Absent(
            f"{server} takes no connection. Check that it is running with Punchin loaded, that "
            "settings.json on its computer names this port, that no other program holds the port, "
            "and that any tunnel is up."
        )


class LocalServer:
    """The one server among this user's connection files, followed from each run to the next."""

    _connection: Connection
    _process_was_seen: bool

    def __init__(self, home: Path, choice: str | None) -> None:
        self.is_found = False
        self._home = home
        self._choice = choice
        self._serves: str | None = None

    @property
    def why_silent(self) -> str:
        return WHY_LIVE_IS_SILENT if self._serves == _LIVE else ""

    def find(self, knock: Knock) -> Address:
        """Settle on the only running server that fits the choice."""
        self.is_found = False
        # A client that has lost its Live must not take a lighting desk for the next one.
        known = [each for each in _connections(self._home) if self._serves in (None, each.serves)]
        answers = {each: _probe(each, knock) for each in known if _fits(each, self._choice)}
        alive = [each for each in answers if answers[each] in (Answer.ACCEPTED, Answer.SILENT)]
        if len(alive) > 1:
            raise NotConnected(
                f"{len(alive)} {_noun(each.serves for each in alive)}s are running:"
                f"{_listing(alive)}\nChoose one by its pid or instance, with instance= or the "
                "environment variable PUNCHIN_LIVE."
            )
        if not alive:
            raise Absent(self._why_none(known, answers))
        self._connection, self._serves = alive[0], alive[0].serves
        self._process_was_seen = process_exists(self._connection.pid)
        self.is_found = True
        return _address(self._connection)

    def address(self) -> Address:
        """Where the server that `find` settled on listens now."""
        if self._process_was_seen and not process_exists(self._connection.pid):
            raise self._quit()
        for each in _connections(self._home):
            if each.instance == self._connection.instance:
                self._connection = each
                return _address(each)
        raise self.failure(Answer.CLOSED)

    def replaced(self) -> Quit | None:
        """Asked when it takes no connection: has it ended, though its pid is still in use?"""
        ours, port_is_closed = self._connection, not port_is_open(self._connection.port)
        files = read_connections(self._home)
        # Between two runs there is no file. Only a crash leaves one beside a closed port.
        crashed = port_is_closed and ours in files
        in_its_process = {each.instance for each in files if each.pid == ours.pid}
        succeeded = bool(in_its_process) and ours.instance not in in_its_process
        return self._quit() if crashed or succeeded else None

    def failure(self, answer: Answer) -> NotConnected:
        ours = self._connection
        if answer is Answer.SILENT:
            return Absent(f"{_name(ours)} does not answer. {_why_silent(ours)}")
        why = "restarting"
        if ours.serves == _LIVE:
            why = "loading a Set, or no longer using the Punchin Control Surface"
        return Absent(
            f"{_name(ours)} takes no connection. It may be {why}. If it was quit and started "
            "again, connect again."
        )

    def _quit(self) -> Quit:
        return Quit(f"{_name(self._connection)} has quit.")

    def _why_none(self, known: list[Connection], answers: dict[Connection, Answer]) -> str:
        noun = _noun([self._serves] if self._serves else (each.serves for each in known))
        running = [each for each in known if process_exists(each.pid)]
        if self._choice is not None and not answers:
            others = f" There are connection files for:{_listing(running)}" if running else ""
            return (
                f"No running {noun} has the pid or instance {self._choice!r}, which instance= or "
                f"PUNCHIN_LIVE asks for.{others}"
            )
        how = f" {_HOW_TO_CONNECT}" * (noun == _LIVE)
        lines = [f"Found no running {noun} in {connections_folder(self._home)}.{how}"]
        for each, answer in answers.items():
            if answer is Answer.REFUSED:
                lines.append(f"The secret in the file of {_describe(each)} was refused.")
            elif port_is_open(each.port):
                lines.append(
                    f"{_describe(each)} has ended, and another program holds port {each.port}."
                )
            elif each in running:
                lines.append(f"{_describe(each)} took no connection: it has ended.")
        return "\n".join(lines)


def chosen_instance(instance: str | int | None = None) -> str | None:
    choice = os.environ.get("PUNCHIN_LIVE", "") if instance is None else str(instance)
    return choice.strip() or None


def running_lives(home: Path) -> list[Connection]:
    """The files of each Live that fits PUNCHIN_LIVE and may be running."""
    lives = [e for e in _connections(home) if e.serves == _LIVE and _fits(e, chosen_instance())]
    return [each for each in lives if process_exists(each.pid) or port_is_open(each.port)]


def _name(connection: Connection) -> str:
    return f"{_LIVE if connection.serves == _LIVE else 'The server'} {_describe(connection)}"


def _connections(home: Path) -> list[Connection]:
    # With a fixed port and secret, a crashed run's file also opens its successor's door.
    likeliest: dict[Address, Connection] = {}
    for each in sorted(read_connections(home), key=lambda each: not process_exists(each.pid)):
        likeliest.setdefault(_address(each), each)
    return list(likeliest.values())


def _fits(connection: Connection, choice: str | None) -> bool:
    return choice in (None, connection.instance, str(connection.pid))


def _noun(served: Iterable[str]) -> str:
    return _LIVE if all(each == _LIVE for each in served) else "server"


def _probe(connection: Connection, knock: Knock) -> Answer:
    if process_exists(connection.pid):
        return knock(_address(connection))
    # From a container the server's process is out of sight, so a login still counts. Silence does
    # not: that is some other program on a dead run's port.
    if port_is_open(connection.port) and knock(_address(connection)) is Answer.ACCEPTED:
        return Answer.ACCEPTED
    return Answer.CLOSED


def process_exists(pid: int) -> bool:
    try:
        if sys.platform == "win32":
            import _winapi

            query_limited_information = 0x1000
            process = _winapi.OpenProcess(query_limited_information, False, pid)
            try:
                return _winapi.GetExitCodeProcess(process) == _winapi.STILL_ACTIVE
            finally:
                _winapi.CloseHandle(process)
        os.getpgid(pid)
    except OSError as error:
        return isinstance(error, PermissionError)
    return True


def _why_silent(connection: Connection) -> str:
    """Before a login, a stalled server and a stranger that says nothing look the same."""
    stalled = "a menu or dialog is open in it" if connection.serves == _LIVE else "it is busy"
    return f"Either {stalled}, or it has ended and another program holds port {connection.port}."


def _address(connection: Connection) -> Address:
    return Address(f"tcp://{LOOPBACK}:{connection.port}", connection.secret)


def _describe(connection: Connection) -> str:
    kind = "simulated" if connection.simulated else "not simulated"
    title = f"{connection.title!r} " if connection.title else ""
    return f"{title}(pid {connection.pid}, port {connection.port}, {kind})"


def _listing(connections: Iterable[Connection]) -> str:
    return "".join(f"\n  {_describe(each)}, instance {each.instance!r}" for each in connections)
