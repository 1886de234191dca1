"""Finding how a service answers: each route's replies, how writes apply, and how lists work.

Timelines go in, and routes with templates come out. Start at behaviour.py.
"""
