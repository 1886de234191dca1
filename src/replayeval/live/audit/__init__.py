"""Comparing a live service with a recording or with the mock, whose generated values differ.

This is what `verify` is made of. Expected and live answers go in, and the differences that matter
come out. Start at trial.py, which runs the same operations on the mock and on the service.
translation.py pairs their ids, comparison.py finds what differs beyond those, and shrinking.py cuts
a trial down to what shows it.
"""
