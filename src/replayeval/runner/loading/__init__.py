"""Making a suite ready to run: its files read, its variables set and its code imported.

A suite's path or object goes in, and a `Project` with one `Job` for each case comes out. Start at
project.py.
"""
