"""The workings of `replayeval.integrations.pydantic_evals`.

A pydantic-evals dataset and its task go in, and its report comes out with our verdicts in it. Start
at evaluation.py, which decides which cases replay and which run live. dataset_pass.py runs the
cases, and verdicts.py adds their verdicts to the report.
"""
