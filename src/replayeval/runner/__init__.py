"""Running a suite's cases, live or replayed, from their given state to their verdicts.

A suite and `Options` go in, and a `Result` comes out. `record` also writes cassettes and service
files. Start at api.py for a whole command, or at case/attempt.py for one run of one case.

The folders, in the order that a case meets them:

    loading/     reads the suite, imports its code, and makes the jobs
    commands/    chooses each job's mode and order, and saves what was recorded
    case/        runs one case: seed, set up, converse, check, tear down
    agents/      answers the user, with the built-in loop or the suite's own agent
    routing/     sends each request to a service, the model or another host
    services/    answers for the services, live or as mocks
    scrubbing/   takes secrets and this machine's URLs out of what is stored
    verdicts/    scores the run and compares it with its recording

audit/ stands apart: it holds `probe` and `verify`.
"""
