"""`record` and `run`: which cases are run, in what mode and order, and what is saved.

A `Batch` of jobs goes in, and its results come out. Start at recording.py or replaying.py.

    batch.py           selects the jobs, which scheduling.py and processes.py then spread out
    trial_replay.py    the replay by which `record` finds out what needs recording
    saving.py          writes cassettes
    evidence.py        writes service files
    external.py        does all this for an agent that its caller runs, such as a pytest test
"""
