"""Draws the result of a run for terminals, CI systems and browsers.

A `Result` (runner/result.py) goes in, and text comes out. Nothing else is read, so a result that
was saved as JSON gives the same reports later.

Start with text.py, which words what is said about one case, and summary.py, which does so for a
whole result. Every format draws on those two, so that all say the same.

    formats     terminal (with progress), json_result, junit, markdown, html (with page/), capture
    parts       turns (a conversation), usage (tokens and cost), shared_drift
    results     merge joins shards, compare adds a baseline, and files writes what was asked for
"""
