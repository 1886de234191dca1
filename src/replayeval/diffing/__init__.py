"""`replayeval diff`: what an agent does differently than it did at a git commit.

In go a suite's cassettes, as they are now and as they were at the commit. Out comes a short report.
Nothing is run, and nothing is written.

Start at `suites.py`, which pairs the two versions of each cassette with the help of `git.py`.
`behaviour.py` reduces a recorded run to what a reviewer cares about, `cases.py` compares two of
those, and `report.py` puts what many cases share in one place.
"""
