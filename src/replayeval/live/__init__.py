"""Work on a real service that leaves it as it was. It asks the service's `Adapter` for everything.

A command opens a `LiveSession`, which lends out one `LiveCase` at a time. Seeds and the agent's
requests go in, and answers come out with the changes that they made. Start at `LiveCase.answer` in
case.py. A write takes this way:

    guard.py     What may it change?
    access.py    Is each of those resources missing, ours, or lent?
    census.py    What is on the service now? It is listed again when the command ends.
    tracker.py   Put the write into the journal, send it, and read back what happened.
    undo.py      After the case, or after a crash, put back what the journal lists.

Three words recur. An `item` is a resource's address by the service's own ids, and an `address` is
as cases write it. The two differ only where the service chooses ids, and view.py turns one into the
other. A `place` is an item, or the group in which a create will make one.
"""
