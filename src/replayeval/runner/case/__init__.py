"""One run of one case: seed, set up, let the user and the agent take turns, check, tear down.

A job and its services go in, and a `RunResult` comes out. Start at attempt.py. Everything that is
sent goes into the ledger, and the verdict, the report and the cassette are all read from that.
"""
