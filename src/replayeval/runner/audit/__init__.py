"""`probe` and `verify` for a suite: asking the live service, and comparing it with the mock."""
