"""The files that tell clients where a Live listens, and the settings that can fix that place."""

import json
import os
import tempfile
from contextlib import suppress
from pathlib import Path

from attrs import asdict, field, fields, fields_dict, frozen

from .zmtp import MAX_SECRET_BYTES

MIN_SECRET_LENGTH = 16
MAX_PORT = 65535

_MAX_FILE_BYTES = 64 << 10
_SETTINGS = "settings.json"


@frozen
class Connection:
    """How to reach one run of the script. `instance` outlasts a Set load; `run` does not.

    `serves` is "Live", or the name of a world of the user's own.
    """

    port: int
    secret: str = field(repr=False)
    run: str
    instance: str
    pid: int
    simulated: bool
    title: str
    protocol: int
    serves: str = "Live"


@frozen
class Settings:
    """A fixed port and secret, for clients that cannot read the connection file."""

    port: int = 0
    secret: str | None = field(default=None, repr=False)


def new_secret() -> str:
    return os.urandom(32).hex()


def fits_login(secret: str) -> bool:
    """Whether a PLAIN login can carry this secret."""
    return secret.isprintable() and 0 < len(secret.encode()) <= MAX_SECRET_BYTES


def connections_folder(home: Path) -> Path:
    return home / "connections"


def connection_file(home: Path, instance: str) -> Path:
    return connections_folder(home) / f"{instance}.json"


def publish(home: Path, connection: Connection) -> Path:
    """Write the instance's connection file, for its owner alone. No reader sees half of it."""
    folder = connections_folder(home)
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.mkdir(mode=0o700, exist_ok=True)
    path = connection_file(home, connection.instance)
    descriptor, draft = tempfile.mkstemp(suffix=".tmp", dir=folder)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(json.dumps(asdict(connection), indent=2).encode())
        return Path(draft).replace(path)
    finally:
        withdraw(Path(draft))


def withdraw(path: Path) -> None:
    """Remove a connection file if possible. Clients ignore one that stays behind."""
    with suppress(OSError):
        path.unlink()


def read_connections(home: Path) -> list[Connection]:
    """Every readable connection file, newest first, whether or not its run is alive."""
    found: list[tuple[int, Connection]] = []
    for path in connections_folder(home).glob("*.json"):
        with suppress(OSError, ValueError):
            found.append((path.stat().st_mtime_ns, _connection(_read_object(path))))
    found.sort(key=lambda dated: dated[0], reverse=True)
    return [connection for _, connection in found]


def read_settings(home: Path) -> Settings:
    """Read settings.json if there is one. Any fault in it raises ValueError."""
    path = home / _SETTINGS
    try:
        return _settings(_read_object(path)) if path.exists() else Settings()
    except (OSError, ValueError) as error:
        raise ValueError(f"Cannot use {path}: {error}") from error


def port_is_taken(home: Path, port: int) -> str:
    return f"Another program holds port {port}, which 'port' in {home / _SETTINGS} asks for."


def _read_object(path: Path) -> dict[str, object]:
    if not path.is_file() or path.stat().st_size > _MAX_FILE_BYTES:
        raise ValueError(f"it must be a file of at most {_MAX_FILE_BYTES} bytes.")
    try:
        content = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise ValueError(f"it is not valid JSON ({error}).") from error
    if not isinstance(content, dict):
        raise ValueError("it must hold a JSON object.")
    return content


def _connection(content: dict[str, object]) -> Connection:
    # Unknown keys pass, so that a client can still find a later release's script.
    values = [content.get(each.name) for each in fields(Connection)]
    if [type(value) for value in values] != [each.type for each in fields(Connection)]:
        raise ValueError("a field is missing or has the wrong type.")
    found = Connection(*values)  # pyright: ignore[reportArgumentType]
    if not (0 < found.port <= MAX_PORT and 0 < found.pid < 1 << 31 and fits_login(found.secret)):
        raise ValueError("a field is out of range.")
    return found


def _settings(content: dict[str, object]) -> Settings:
    if unknown := sorted(content.keys() - fields_dict(Settings)):
        raise ValueError(f"unknown key {unknown[0]!r}; the keys are 'port' and 'secret'.")
    port, secret = content.get("port", 0), content.get("secret")
    if type(port) is not int or not 0 <= port <= MAX_PORT:
        raise ValueError(f"'port' must be a whole number from 0 to {MAX_PORT}, not {port!r}.")
    if secret is None:
        if port:
            raise ValueError("a fixed 'port' needs a 'secret' as well.")
    elif not isinstance(secret, str) or len(secret) < MIN_SECRET_LENGTH or not fits_login(secret):
        raise ValueError(
            f"'secret' must be printable text of at least {MIN_SECRET_LENGTH} characters "
            f"and at most {MAX_SECRET_BYTES} bytes."
        )
    return Settings(port, secret)
