"""Finishing the undo of a command that was killed, from its journal alone."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

from replayeval.adapters.adapter import Adapter
from replayeval.live.connection import Connection
from replayeval.live.journal import Journal
from replayeval.live.signals import signals_held
from replayeval.live.tracker import WriteTracker
from replayeval.live.undo import Restored, undo
from replayeval.live.wire import Wire


def restore(
    directory: Path,
    suite: str,
    services: Mapping[str, tuple[Connection, Adapter]],
    *,
    give_up: bool = False,
) -> Restored:
    """Undo what the journal lists. What is left stays in it, unless `give_up` is set.

    A service is used only if it is where the journal's writes went, and has the same adapter or
    an extension of it. An override is how a user puts right an operation that did not work.
    """
    with Journal.of_suite(directory, suite) as journal, ExitStack() as stack, signals_held():
        trackers = {}
        for name, (connection, adapter) in services.items():
            record = journal.services.get(name)
            if record is None:
                continue
            class_names = [cls.__name__ for cls in type(adapter).__mro__]
            if record.base == connection.base and record.adapter in class_names:
                adapter.resume(record.notes)
                wire = Wire(connection, adapter)
                stack.callback(wire.close)
                trackers[name] = WriteTracker(adapter, wire, journal)
        restored = undo(journal, trackers)
        if give_up:
            journal.entries.clear()
            journal.remove_if_finished()
        return restored
