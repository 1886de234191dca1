"""The undo journal: one JSON record a line, on disk before the write that it covers is sent.

So whenever the process dies, the file lists all that may have changed. A later record for an entry
replaces the earlier ones. Creating a config and undoing that leaves these records, abridged:

    {"format": 2, "service": "api", "base": "http://localhost:8888", "adapter": …}
    {"entry": {"number": 1, "before": null, "holds": null, "pending": [{"a": 1}]}}    PUT is sent
    {"entry": {"number": 1, "before": null, "holds": {"a": 1}, "pending": []}}        it showed
    {"entry": {"number": 1, "before": null, "holds": {"a": 1}, "pending": [null]}}    DELETE is sent
    {"closed": 1}                                                                     it is gone

The file holds real values, so only its owner can read it, and it goes as soon as nothing is left to
undo. It never holds headers.
"""

from __future__ import annotations

import contextlib
import itertools
import os
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from replayeval.adapters.errors import Surprise
from replayeval.adapters.values import Group
from replayeval.core import jsontext
from replayeval.core.diff import same
from replayeval.core.errors import InvalidFile, UsageError, location
from replayeval.core.files import portable_name
from replayeval.core.jsontext import JsonObject
from replayeval.live.old_journal import upgraded
from replayeval.service.state import Address, Document

_FORMAT = 2


@dataclass(slots=True, eq=False)
class Entry:
    """One resource that we may have changed.

    The fields' names are the keys in the file, so renaming one would strand an unfinished undo.
    """

    service: str
    place: Address | Group
    """By the service's own ids. It is a group while a create has not yet told us the id."""
    label: str
    """Its address as cases write it, for messages."""
    before: Document | None = None
    """What to put back. None if the resource was not there."""
    holds: Document | None = None
    """What it held when it was last read."""
    pending: list[Document | None] = field(default_factory=list)
    """Writes whose effect has not been seen: the fields sent, or None for a delete."""
    accepted: bool = False
    """The service said yes to a pending write, so its reads may only be lagging."""
    confirmed: bool = False
    """The service even said that it created something."""
    vanished: Document | None = None
    """What it held when it went missing, although no request was to delete it."""
    written: list[str] = field(default_factory=list)
    """The fields that hold values of ours."""
    known: list[str] | None = None
    """For a create without an id: the ids that the group held before."""
    came_with: list[str] = field(default_factory=list)
    """The children that were there as soon as the resource was."""
    scratch: str = ""
    """The random name that shows it to be ours, whatever else it holds."""
    number: int = 0
    """Its key in the journal, counted up from 1. It is 0 until its first write."""

    @property
    def item(self) -> Address:
        """The resource's address. Ask only where `has_id` is true."""
        assert isinstance(self.place, Address)
        return self.place

    @property
    def has_id(self) -> bool:
        return isinstance(self.place, Address)

    @property
    def is_lent(self) -> bool:
        """Whether the resource was there before us, so that undo puts it back and keeps it."""
        return self.before is not None

    @property
    def is_untouched(self) -> bool:
        """Whether no write of ours has changed the resource, or still may."""
        return not (self.pending or self.vanished) and same(self.holds, self.before)


class ServiceRecord(NamedTuple):
    """Where a service's writes went, and through which adapter. `restore` requires the same."""

    base: str
    adapter: str
    notes: JsonObject


class Journal:
    """Entering it takes the suite's lock, and reads what an earlier command left."""

    @classmethod
    def of_suite(cls, directory: Path, suite: str) -> Journal:
        return cls(directory / f"{portable_name(suite)}.journal")

    def __init__(self, path: Path) -> None:
        self.path = path
        self.entries: dict[int, Entry] = {}
        self.services: dict[str, ServiceRecord] = {}
        self._lock = FileLock(self.path.with_suffix(".lock"), thread_local=False)
        self._numbers = itertools.count(1)
        self._length = 0
        """How many bytes of the file are whole records."""
        self._undoing = False

    def __enter__(self) -> Journal:
        directory = self.path.parent
        try:
            directory.mkdir(parents=True, exist_ok=True)
            # The journal holds real values, which must not be committed.
            ignore = directory / ".gitignore"
            if not ignore.exists() or not ignore.stat().st_size:
                ignore.write_text("*\n")
            self._lock.acquire(timeout=0)
        except Timeout:
            raise UsageError("another live command is running on this suite; wait for it") from None
        except OSError as error:
            raise InvalidFile(directory, f"cannot be written: {error.strerror}") from None
        try:
            self._load()
        except BaseException:
            self._lock.release()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    def unfinished_for(self, bases: Collection[str]) -> Path | None:
        """Return this journal if it has entries, or another suite's for one of these services."""
        if self.entries:
            return self.path
        for path in sorted(set(self.path.parent.glob("*.journal")) - {self.path}):
            # A journal that is locked belongs to a running command, which will undo it itself.
            with contextlib.suppress(UsageError), Journal(path) as other:
                for entry in other.entries.values():
                    if other.services[entry.service].base in bases:
                        return path
        return None

    @contextlib.contextmanager
    def undoing(self) -> Iterator[None]:
        """Let writes go ahead on a full disk: not undoing them would be worse."""
        self._undoing = True
        try:
            yield
        finally:
            self._undoing = False

    def write_ahead(self, entries: list[Entry], record: ServiceRecord) -> None:
        """Put entries safely on disk, or raise `Surprise`: their write must then not be sent."""
        if not entries:
            return
        service = entries[0].service
        records: list[JsonObject] = []
        if not self._length or self.services.get(service) != record:
            records.append({"format": _FORMAT, "service": service, **record._asdict()})
        for entry in entries:
            entry.number = entry.number or next(self._numbers)
            records.append(_record_of(entry))
        try:
            self._append(records)
        except OSError as error:
            if not self._undoing:
                raise Surprise(
                    f"{location(self.path)} cannot be written: {error.strerror}\n"
                    "  Nothing is sent to a live service that could not be undone after a crash."
                ) from None
        self.services[service] = record
        self.entries.update((entry.number, entry) for entry in entries)

    def update(self, entry: Entry) -> None:
        """Note a write's outcome. If the disk is full, the earlier record still covers it."""
        if entry.number in self.entries:
            with contextlib.suppress(OSError):
                self._append([_record_of(entry)])

    def close(self, entry: Entry) -> None:
        """Note that nothing is left to undo for an entry."""
        if self.entries.pop(entry.number, None):
            with contextlib.suppress(OSError):
                self._append([{"closed": entry.number}])

    def reopen(self, entry: Entry) -> None:
        """Note an entry as it stands, even if it had been closed."""
        self.entries[entry.number] = entry
        self.update(entry)

    def remove_if_finished(self) -> None:
        if not self.entries:
            self.path.unlink(missing_ok=True)
            self.services.clear()
            self._length = 0

    def _append(self, records: list[JsonObject]) -> None:
        data = b"".join(jsontext.dump_bytes(record) + b"\n" for record in records)
        flags = os.O_WRONLY | os.O_CREAT | getattr(os, "O_BINARY", 0)
        with os.fdopen(os.open(self.path, flags, 0o600), "wb") as file:
            # Write over any torn line, so that only the last line can ever be torn.
            file.truncate(self._length)
            file.seek(self._length)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if not self._length:
            _sync_folder(self.path.parent)
        self._length += len(data)

    def _load(self) -> None:
        for number, line in enumerate(self._whole_lines(), 1):
            try:
                self._apply(upgraded(jsontext.loads(line), self.services))
            except (ValueError, TypeError, KeyError, AttributeError) as error:
                hint = "Mend or remove that line, then run: replayeval restore"
                cause = f"not a record of this version's journal ({type(error).__name__})"
                raise InvalidFile(self.path, cause, line=number, hint=hint) from None
            self._length += len(line) + 1
        self._numbers = itertools.count(max(self.entries, default=0) + 1)
        self.remove_if_finished()

    def _whole_lines(self) -> Iterator[bytes]:
        """Yield the lines that end in a line break.

        A torn last line was never flushed, so the write that it covers was never sent.
        """
        try:
            yield from self.path.read_bytes().split(b"\n")[:-1]
        except FileNotFoundError:
            return
        except OSError as error:
            raise InvalidFile(self.path, f"cannot be read: {error.strerror}") from None

    def _apply(self, record: JsonObject) -> None:
        """Take in one record of the file."""
        if "closed" in record:
            self.entries.pop(record["closed"], None)
        elif "entry" in record:
            entry = Entry(**record["entry"])
            # In JSON an address is [kind, keys], and a group is [kind, keys, prefix].
            kind, keys, *prefix = entry.place
            entry.place = (
                Group(kind, tuple(keys), *prefix) if prefix else Address(kind, tuple(keys))
            )
            if entry.service not in self.services:
                raise KeyError(entry.service)
            self.entries[entry.number] = entry
        elif record["format"] == _FORMAT:
            values = (record[name] for name in ServiceRecord._fields)
            self.services[record["service"]] = ServiceRecord(*values)
        else:
            raise ValueError(record["format"])


def _record_of(entry: Entry) -> JsonObject:
    return {"entry": {each.name: getattr(entry, each.name) for each in fields(entry)}}


def _sync_folder(folder: Path) -> None:
    """Make a new file's name survive a power cut, on systems that allow it."""
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
