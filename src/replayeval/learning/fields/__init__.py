"""Finding what each field is: generated, a default or a reference, and which values it takes.

Timelines go in, and a kind's settings come out. Start at server_fields.py and validation.py.
"""
