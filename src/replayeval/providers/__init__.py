"""Reading and writing the model providers' wire formats.

HTTP requests and responses go in. What comes out is the same for every provider: a `ModelCall`
for the exchange, and a `ModelReply` with the text, the tool calls and the tokens.

Start at `wire_format.py`, the interface, which `formats/` implements once for each API. The rest
of replayeval mostly uses the functions in `detect`, `requests`, `replies` and `streams`, which
take an API's name and find its format.
"""
