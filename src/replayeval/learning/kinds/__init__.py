"""Finding what a service holds: its kinds, their paths, envelopes, ids and revisions.

Start at structure.py, which also calls on `fields`.
"""
