"""Finishing the undo of a command that was killed, from its journal alone."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

from replayeval.live.connection import Connection
from replayeval.live.journal import Journal
from replayeval.live.ledger import Ledger
from replayeval.live.remote import Remote
from replayeval.live.routes import Routes
from replayeval.live.signals import signals_held
from replayeval.live.undo import Restored, undo
from replayeval.live.wire import Wire


def restore(
    directory: Path, suite: str, connections: Mapping[str, Connection], *, give_up: bool = False
) -> Restored:
    """Undo what the journal lists. What is left stays in it, unless `give_up` is set.

    A connection is used only if it leads where the journal's writes went.
    """
    with Journal.of_suite(directory, suite) as journal, ExitStack() as stack, signals_held():
        ledgers = {}
        for name, (base, routes) in journal.services.items():
            if name in connections and connections[name].base == base:
                wire = Wire(connections[name])
                stack.callback(wire.close)
                ledgers[name] = Ledger(Remote(wire, Routes(routes)), journal)
        restored = undo(journal, ledgers)
        if give_up:
            journal.entries.clear()
            journal.remove_if_finished()
        return restored
