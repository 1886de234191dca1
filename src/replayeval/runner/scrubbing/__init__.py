"""Making what a run saw fit to store, with no secret and no URL of this machine in it.

Start at scrubber.py. The other two modules tell it which values are secrets.
"""
