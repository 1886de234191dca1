"""Following each item through a history, so that every exchange has a known situation.

Exchanges go in, and a `Timeline` of steps comes out. Start at tracking.py.
"""
