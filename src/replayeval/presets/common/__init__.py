"""What several presets share.

`key_value.py` is the base of the stores in which a key holds one value, `go.py` has the habits of
servers written in Go, `paths.py` deals with names that have slashes, and `exercise.py` makes random
keys and values for `verify`.
"""
