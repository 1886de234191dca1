"""Compares what an agent did with what its case expects, and gives the run a score.

In go an `Expect` (expect.py), which is the case's `expect` block, and an `Observation`
(outcome.py), which holds the run's tool calls, its reply and the state before and after. Out
come a `CheckResult` for each check and a `Scored` for the run. Scoring makes no requests of its
own: a judge is asked through a function that the caller passes in.

Start with `run_checks` and `total` in score.py. From there:

- calls.py, changes.py, confirmation.py and budgets.py each hold one family of checks.
- matchers.py validates patterns such as `{$min: 3}`. matching.py and predicates.py apply them.
- functions.py runs the user's Python checks, and judge.py asks a model.
- stand_ins.py finds the checks that would test the mock instead of the agent.
- statistics.py sums up several runs of one case.
"""
