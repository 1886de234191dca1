"""A case's recording: its file format, its replay, and drift from it."""
