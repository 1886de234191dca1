"""Testing the learned rules against the evidence, and giving up what they get wrong.

Start at playback.py. mending.py makes stand-ins of wrong fields, odd_writes.py finds the evidence
that does more harm than good, and self_test.py leaves each history out in turn.
"""
