"""Compares what an agent's tools did in a replay with what they did in the recording.

A replayed model cannot notice a tool that says "ok" and writes the wrong thing, so the recording
is a check too. Two runs go in, each as an `Activity`, and out come the differences, in words. The
comparison is by effect: a PATCH that becomes a GET and a PUT is no difference.

Start at `comparison.py`. `effects`, `writes`, `lists` and `headers` each compare one thing, and
`likeness` knows which values differ only because they are made afresh.
"""
