"""The `replayeval` command line, which leaves the work itself to the packages below it.

Arguments go in, and printed lines and an exit code come out. Start at main.py, which lists the
commands and imports NAME_command.py only when NAME is needed. options.py has the shared flags,
printing.py writes the lines, and session.py runs a batch for `run`, `record` and `capture`.
"""
