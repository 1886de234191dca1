"""Requests about scratch items of declared kinds: `probe`'s questions, and `verify`'s random ones.

samples.py says what fields an item needs, and tool_updates.py what an update may need besides.
questions.py and exercise.py choose steps, and steps.py turns each step into a request.
"""
