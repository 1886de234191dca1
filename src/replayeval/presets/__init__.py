"""Adapters for well-known services, which a suite names with `preset:`.

Each uses only the public names of `replayeval.adapters`, so each is also a worked example. They
are registered in pyproject.toml, in the entry point group `replayeval.presets`.
"""
