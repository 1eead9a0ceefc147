"""The blocking client for Ableton Live."""

from os import PathLike
from pathlib import Path

from ....journal import DiskStore, JournalReader
from ...host.home import home as default_home
from ...host.home import journal_folder
from ...host.messages import DEADLINE_SECONDS
from ..client import TIMEOUT_SECONDS, Client
from ..transports.zeromq import ZmqTransport
from .operations import LiveOperations


class Live(LiveOperations, Client):
    """Reads Live, and plans changes to it. A track is a `Track`, or a name, ID or ref."""

    _operations_class = LiveOperations


def connect(
    *,
    wait: float = 0.0,
    instance: str | None = None,
    endpoint: str | None = None,
    secret: str | None = None,
    home: str | PathLike[str] | None = None,
    timeout: float = TIMEOUT_SECONDS,
    deadline: float = DEADLINE_SECONDS,
    lazy: bool = False,
    rejoin: bool = False,
) -> Live:
    """Connect to the Live on this computer, waiting up to `wait` seconds for it to start.

    With two running, `instance` takes a pid or an instance ID. `endpoint` and `secret` reach one
    through a tunnel. A `lazy` client connects at its first call, and so can exist without Live.
    With `rejoin`, it moves to a running Live once its own has quit.
    """
    folder = default_home() if home is None else Path(home)
    transport = ZmqTransport(
        folder, endpoint=endpoint, secret=secret, wait=wait, instance=instance, rejoin=rejoin
    )
    archive = None if endpoint else JournalReader(DiskStore(journal_folder(folder)))
    live = Live(transport, archive=archive, timeout=timeout, deadline=deadline)
    try:
        if not lazy:
            live.call("ping")
    except BaseException:
        live.close()
        raise
    return live
