"""Catches the HTTP requests that users' code makes, and gives each to the case that made it.

A patched client (`clients/`) turns its request into a plain `Request`, and `scope.py` finds the
case. The case's handler returns one of the `outcomes.py`, which `delivery.py` carries out:

    Response, NoResponse    the client gets this, and nothing is sent
    Forward                 it is sent, and the answer is copied as it passes (`relay.py`)
    Guarded                 the handler sends what it sees fit through the client (`sending.py`)

Either way the client gets a `ClientReply`, in its own types. Traffic that no patched client makes
is stopped by `guard.py`. Subprocesses are served by `loopback.py`.

Start at `interception.py`, which switches all this on, and then read `delivery.py`.
"""
