"""The services of one run, live or mock, behind one interface.

A case's `given` and its requests go in, and answers and state come out. Start at stage.py.
"""
