"""Finding what a service holds: its kinds, their paths, envelopes, ids and revisions.

Exchanges go in, and the settings that say how to read each kind's traffic come out. Start at
structure.py, which lists the stages and also calls on `fields`. For the kinds themselves, read
paths.py and then discovery.py.
"""
