"""Work on a real service that leaves it as it was. It asks the service's `Adapter` for everything.

A command opens a `LiveSession`, which lends out one `LiveCase` at a time. Seeds and the agent's
requests go in, and answers come out with the changes that they made. A write takes this way:

    guard.py     What may it change? Is all of that missing, ours, or lent?
    census.py    What is on the service now? It is listed again when the command ends.
    tracker.py    Put that into the journal, send the write, and read back what happened.
    undo.py      After the case, or after a crash, put back what the journal lists.

An `item` is a resource's address by the service's own ids, and an `address` is as cases write it.
The two differ only where the service chooses ids; view.py turns one into the other.
"""
