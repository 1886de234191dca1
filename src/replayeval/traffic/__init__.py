"""Catches the HTTP requests that users' code makes, and gives each to the case that made it.

A patched client (`clients/`) turns its request into a plain `Request`, and `scope.py` finds the
case. The case's handler returns one of the `outcomes.py`: an answer, or leave to send the request
for real. `delivery.py` carries that out, and the client gets a `Reply` in its own types. Traffic
that no patched client makes is stopped by `guard.py`. Subprocesses are served by `loopback.py`.

Start at `interception.py`, which switches all this on, and then read `delivery.py`.
"""
