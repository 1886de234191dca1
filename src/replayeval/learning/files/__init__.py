"""The service file: the evidence that goes into it, and the rules as they are written out.

Start at service_file.py, through which `record`, `probe` and `learn` all come.
"""
