"""The one model of a service, and the public names for writing your own.

An `Adapter` answers three questions, and no other code reads a service's paths or bodies:

    What does this request mean?            `meaning`: the write guard, the journal, state checks
    How do I work on the real service?      `read`, `list`, `put`, `remove`: seeding and undo
    What would the service answer?          `answer`: the mock

Start at `adapter.py`. `declared/` is the adapter that a suite's `resources` describe, and the
presets in `replayeval.presets` use only the names exported here. `checked.py` reports the
mistakes in a user's adapter, and docs/adapters.md is the guide to writing one.
"""

from replayeval.adapters.adapter import Adapter
from replayeval.adapters.client import Client
from replayeval.adapters.declared.adapter import DeclaredAdapter
from replayeval.adapters.errors import Refused, Unknown
from replayeval.adapters.mock_state import MockState
from replayeval.adapters.scratch import Scratch, Workbench
from replayeval.adapters.simulation import Simulation
from replayeval.adapters.values import RESTORE_ONLY, UNREAD, Group, Meaning, ResourceKind
from replayeval.core.diff import MISSING, Difference
from replayeval.core.http import Request, Response
from replayeval.core.jsontext import dumps, loads
from replayeval.core.secrets.values import values_in
from replayeval.service.state import Address, Document

__all__ = [
    "MISSING",
    "RESTORE_ONLY",
    "UNREAD",
    "Adapter",
    "Address",
    "Client",
    "DeclaredAdapter",
    "Difference",
    "Document",
    "Group",
    "Meaning",
    "MockState",
    "Refused",
    "Request",
    "ResourceKind",
    "Response",
    "Scratch",
    "Simulation",
    "Unknown",
    "Workbench",
    "dumps",
    "loads",
    "values_in",
]
