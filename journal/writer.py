"""One run's writer. It never raises, never edits a file, and forgets nothing until it is synced."""

from contextlib import suppress
from typing import Any

from ..core.kernel.ports import Clock, Kind, Record
from ..core.kernel.refusals import describe_error
from ..core.version import VERSION
from .frames import FORMAT, Encoder, new_record
from .stores import FileName, OpenFile, Store

FILE_BYTES = 1 << 20
MAX_BACKLOG_BYTES = 8 << 20
_FIRST_RETRY_SECONDS = 0.5
_LAST_RETRY_SECONDS = 30.0
_LOOK_SECONDS = 1.0


class JournalWriter:
    def __init__(self, store: Store, run: str, clock: Clock, *, file_bytes: int = FILE_BYTES):
        self.run = run
        self.fault: str | None = None
        self.next_sequence = 1
        self._store = store
        self._clock = clock
        self._file_bytes = file_bytes
        self._encoder = Encoder(run)
        self._file: OpenFile | None = None
        self._name: FileName | None = None
        self._look_at = 0.0
        self._files_made = 0
        self._size = 0
        # After a failed write or sync, nothing since the last good sync can be trusted to be in
        # the file. These frames are written again to a fresh one; readers drop the repeats.
        self._unsynced = bytearray()
        self._first_unsynced = 1
        self._unsynced_try: FileName | None = None
        self._retry_at = 0.0
        self._retry_gap = _FIRST_RETRY_SECONDS

    def append(self, kind: Kind, command: str, body: Any) -> Record:
        sequence, at = self.next_sequence, self._clock.epoch()
        frame = self._encoder.frame(sequence, at, kind, command, body)
        self.next_sequence += 1
        # Past the limit, readers see a gap in the sequence, and those commands read `unknown`.
        if len(self._unsynced) < MAX_BACKLOG_BYTES:
            self._unsynced += frame
        if self.fault is None:
            try:
                self._write(frame)
            except OSError as error:
                self._fail(error)
        return new_record((self.run, sequence, at, kind, command, body))

    def sync(self) -> bool:
        try:
            # If its file was deleted, the disk is sound and a fresh one will do.
            with suppress(FileNotFoundError):
                if self._unsynced and self._file:
                    self._make_durable(self._file)
            if self._unsynced:
                self._close_file()
                self._make_durable(self._open())
        except OSError as error:
            self._fail(error)
            return False
        self.fault, self._retry_gap = None, _FIRST_RETRY_SECONDS
        return True

    def tick(self) -> None:
        """Replace a deleted file. Try a failed disk again, less often the longer it has failed."""
        now = self._clock.now()
        if self.fault and now >= self._retry_at:
            self.sync()
        elif self._file and now >= self._look_at:
            self._look_at = now + _LOOK_SECONDS
            with suppress(OSError):
                if self._name not in self._store.files(self.run):
                    self._close_file()
                    self.sync()

    def close(self) -> None:
        self.sync()
        self._close_file()

    def _write(self, frame: bytes) -> None:
        if self._file is None:
            self._open()
            return
        self._file.write(frame)
        self._size += len(frame)
        if self._size >= self._file_bytes:
            self._make_durable(self._file)
            self._close_file()

    def _open(self) -> OpenFile:
        self._files_made += 1
        name = self._name = FileName(self.run, self._files_made, self._first_unsynced)
        header = {"format": FORMAT, "release": VERSION}
        opening = self._encoder.frame(0, self._clock.epoch(), "file", "", header) + self._unsynced
        file = self._file = self._store.create(name)
        try:
            file.write(opening)
        except OSError:
            self._close_file()
            self._discard(name)
            raise
        # Each try holds all that the last one did. Keeping them all would fill the disk.
        self._discard(self._unsynced_try)
        self._unsynced_try = name if self.fault else None
        self._size = len(opening)
        return file

    def _discard(self, name: FileName | None) -> None:
        if name:
            with suppress(OSError):
                self._store.delete(name)

    def _make_durable(self, file: OpenFile) -> None:
        file.sync()
        self._unsynced.clear()
        self._unsynced_try = None
        self._first_unsynced = self.next_sequence

    def _fail(self, error: OSError) -> None:
        self.fault = describe_error(error)
        self._retry_at = self._clock.now() + self._retry_gap
        self._retry_gap = min(2 * self._retry_gap, _LAST_RETRY_SECONDS)
        self._close_file()

    def _close_file(self) -> None:
        file, self._file = self._file, None
        if file:
            with suppress(OSError):
                file.close()
