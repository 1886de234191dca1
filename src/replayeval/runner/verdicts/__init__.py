"""From what a run did to its verdict.

The ledger and the services' state go in. observing.py turns them into what checks see, grading.py
scores the checks, and staleness.py and tool_drift/ compare the run with its recording.
"""
