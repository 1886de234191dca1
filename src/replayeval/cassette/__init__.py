"""A cassette is the recording of one case: its model calls, its HTTP requests and its start state.

A `Cassette` value goes in and a YAML file comes out, and the other way round. On replay, the
agent's model requests go in, and out come the recorded answers and any *drift*, which is how a
request differs from the recorded one.

Start with recording.py, which defines the values. The rest has four jobs:

- Storing. file.py loads and saves, and layout.py turns a cassette into plain data and back.
  Model steps go through model_writer.py and model_reader.py, and others through http_steps.py.
- Replaying. replay.py picks the step that answers a request, with comparable.py and drift.py.
- Recording again. equivalence.py decides whether anything really changed, and carry_over.py
  keeps the old ids and timestamps so that the diff is small. Both rest on counterparts.py.
- Converting. importing.py and exporting.py exchange recordings with other tools, and
  transcript.py prints a cassette for people.
"""
