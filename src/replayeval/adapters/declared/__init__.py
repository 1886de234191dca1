"""The adapter for an ordinary HTTP API, which a suite describes under `resources`.

The declarations say where each kind lives, and the same `Kind` serves the mock and the live side.
The mock's answers come from the rules in `replayeval.service`. Live, what the declarations leave
out is found by trying it on a scratch item.

    adapter.py       the interface, which hands each question to one of these:
    meaning.py       what a request does, and all that it may reach
    live_kind.py     one kind's URLs and bodies
    reading.py       reading items and lists; pages.py finds the items and the next page
    writing.py       creating, overwriting and deleting
    first_write.py   the scratch item that confirms the declarations; advice.py says what to change
    loans.py         whether a lent item could be put back
    stamps.py        telling the service's own fields from settings
    mock.py          the rules, as a `Simulation`
"""
