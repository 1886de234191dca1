"""`record` and `run`: which cases are run, in what mode and order, and what is saved.

A `Batch` of jobs goes in, and its results come out. Start at recording.py or replaying.py.
external.py does the same for an agent that its caller runs, such as an ordinary pytest test.
"""
