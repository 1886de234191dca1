"""Making a suite ready to run: its files read, its variables set and its code imported.

A suite's path or object goes in, and a `Project` with one `Job` for each case comes out. Start at
`open_project` in project.py. The order matters: traffic is intercepted and the variables have their
stand-ins before any of the user's code is imported, since importing it may read or send anything.
"""
