"""Deciding which Live to talk to, and where it listens now."""

import os
import re
import socket
import sys
from collections.abc import Callable, Iterable
from enum import Enum, auto
from pathlib import Path

from attrs import field, frozen

from ..host.connection import MAX_PORT, Connection, connections_folder, fits_login, read_connections
from ..host.router import LOOPBACK, MAX_PEERS
from ..host.zmtp import MAX_SECRET_BYTES
from .errors import NotConnected

_HOW_TO_CONNECT = (
    "Start Live and select Punchin as a Control Surface in its MIDI settings. `punchin install` "
    "adds it to that list, `punchin doctor` checks the setup, and `punchin sim` serves a "
    "simulated Live to try things without one."
)


class Absent(NotConnected):
    """Live cannot be reached now, but waiting may help."""


class Quit(NotConnected):
    """The Live that this client had reached has ended."""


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


class FixedLive:
    """Whichever Live listens at an endpoint that the user gave."""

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
                "An endpoint needs the secret from settings.json on Live's computer: "
                f"printable text of at most {MAX_SECRET_BYTES} bytes."
            )
        self._address = Address(match[0], secret)

    def find(self, knock: Knock) -> Address:
        answer = knock(self._address)
        if answer in (Answer.REFUSED, Answer.CLOSED):
            raise self.failure(answer)
        return self._address

    def address(self) -> Address:
        return self._address

    def failure(self, answer: Answer) -> NotConnected:
        endpoint = self._address.endpoint
        if answer is Answer.REFUSED:
            return NotConnected(
                f"The Live at {endpoint} refused the secret. Use the one in settings.json on "
                "its computer, and restart Live if that file has changed."
            )
        return _unreachable(f"Live at {endpoint}", answer)


class LocalLive:
    """The one Live among this user's connection files, followed through its Set loads."""

    _connection: Connection
    _process_was_seen: bool

    def __init__(self, home: Path, choice: str | None) -> None:
        self._home = home
        self._choice = choice
        self._serves: str | None = None

    def find(self, knock: Knock) -> Address:
        """Settle on the only running Live that fits the choice."""
        # A client that has lost its Live must not take a lighting desk for the next one.
        known = [each for each in self._connections() if self._serves in (None, each.serves)]
        fitting = [each for each in known if self._choice in (None, each.instance, str(each.pid))]
        answers = {each: _probe(each, knock) for each in fitting}
        alive = [each for each in fitting if answers[each] in (Answer.ACCEPTED, Answer.SILENT)]
        if len(alive) > 1:
            raise NotConnected(
                f"{len(alive)} Lives are running:{_listing(alive)}\nChoose one by its pid or "
                "instance, with instance= or the environment variable PUNCHIN_LIVE."
            )
        if not alive:
            raise Absent(self._why_none(known, answers))
        self._connection, self._serves = alive[0], alive[0].serves
        self._process_was_seen = process_exists(self._connection.pid)
        return _address(self._connection)

    def address(self) -> Address:
        """Where the Live that `find` settled on listens now."""
        ours = self._connection
        if self._process_was_seen and not process_exists(ours.pid):
            raise Quit(f"Live {_describe(ours)} has quit.")
        for each in self._connections():
            if each.instance == ours.instance:
                self._connection = each
                return _address(each)
        raise self.failure(Answer.CLOSED)

    def failure(self, answer: Answer) -> NotConnected:
        live = f"Live {_describe(self._connection)}"
        if answer is Answer.SILENT:
            return _unreachable(live, answer)
        return Absent(
            f"{live} takes no connection. It may be loading a Set, serving {MAX_PEERS} clients "
            "already, or no longer using the Punchin Control Surface. If it was quit and started "
            "again, connect again."
        )

    def _connections(self) -> list[Connection]:
        # With a fixed port and secret, a crashed run's file also opens its successor's door.
        likeliest: dict[Address, Connection] = {}
        newest_first = read_connections(self._home)
        for each in sorted(newest_first, key=lambda each: not process_exists(each.pid)):
            likeliest.setdefault(_address(each), each)
        return list(likeliest.values())

    def _why_none(self, known: list[Connection], answers: dict[Connection, Answer]) -> str:
        running = [each for each in known if process_exists(each.pid)]
        if self._choice is not None and not answers:
            others = f" There are connection files for:{_listing(running)}" if running else ""
            return (
                f"No running Live has the pid or instance {self._choice!r}, which instance= or "
                f"PUNCHIN_LIVE asks for.{others}"
            )
        lines = [f"Found no running Live in {connections_folder(self._home)}. {_HOW_TO_CONNECT}"]
        for each in running:
            if answers.get(each) is Answer.REFUSED:
                lines.append(f"The secret in the file of {_describe(each)} was refused.")
            elif each in answers:
                lines.append(
                    f"{_describe(each)} took no connection: it has ended, "
                    f"or serves {MAX_PEERS} clients already."
                )
        return "\n".join(lines)


def _probe(connection: Connection, knock: Knock) -> Answer:
    if process_exists(connection.pid):
        return knock(_address(connection))
    # From a container Live's process is out of sight, so a login still counts. Silence does not:
    # that is some other program on a dead run's port.
    if port_is_open(connection.port) and knock(_address(connection)) is Answer.ACCEPTED:
        return Answer.ACCEPTED
    return Answer.CLOSED


def port_is_open(port: int) -> bool:
    with socket.socket() as caller:
        caller.settimeout(0.02)  # Windows takes seconds to report a closed port.
        return caller.connect_ex((LOOPBACK, port)) == 0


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


def _unreachable(live: str, answer: Answer) -> Absent:
    if answer is Answer.SILENT:
        return Absent(f"{live} does not answer. A menu or dialog may be open in it.")
    return Absent(
        f"{live} takes no connection. Check that it is running with the Punchin Control Surface "
        "selected, that settings.json on its computer names this port, and that any tunnel is up."
    )


def _address(connection: Connection) -> Address:
    return Address(f"tcp://{LOOPBACK}:{connection.port}", connection.secret)


def _describe(connection: Connection) -> str:
    kind = "simulated" if connection.simulated else "not simulated"
    title = f"{connection.title!r} " if connection.title else ""
    return f"{title}(pid {connection.pid}, port {connection.port}, {kind})"


def _listing(connections: Iterable[Connection]) -> str:
    return "".join(f"\n  {_describe(each)}, instance {each.instance!r}" for each in connections)
