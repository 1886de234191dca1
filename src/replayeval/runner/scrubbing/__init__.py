"""Making what a run saw fit to store, with no secret and no URL of this machine in it.

Requests, answers and states go in, and come out with placeholders and reserved URLs. Start at
scrubber.py. The search itself is in `core/secrets/`, which is told of further secrets by
suite_secrets.py before a run, and by stored_secrets.py during it.
"""
