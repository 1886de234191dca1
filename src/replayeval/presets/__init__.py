"""Adapters for well-known services, which a suite names with `preset:`.

Each uses only the public names of `replayeval.adapters`, so each is also a worked example. They are
registered in pyproject.toml, in the entry point group `replayeval.presets`.

Start at `consul_kv/`, the smallest. The others have its shape: a request is parsed once, into calls
that both `meaning` and the mock go by, and the mock raises `Unknown` for whatever it does not
model. `starter/` is the project that `init --preset` writes.
"""
