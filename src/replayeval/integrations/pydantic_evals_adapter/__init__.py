"""The workings of `replayeval.integrations.pydantic_evals`."""
