"""Learning the rules of a service's mock from its live traffic.

Histories of exchanges and a person's declarations go in. Settings in the notation of a service file
come out, each with the evidence that supports it. Start at `learner.learn`, which runs the stages
in this order and gathers what they find in a `Knowledge`:

    kinds/       finds the kinds of resource, with their paths, envelopes and ids
    histories/   follows each item, to tell whether a request found it there, missing or stale
    fields/      finds generated fields, defaults, references and the values that are valid
    answers/     finds a template for each reply, and how writes and lists work
    testing/     plays the evidence back, and makes a stand-in of each field that is wrong

files/ reads and writes the service file: `record`, `probe` and `learn` all come through its
`service_file.relearn`. openapi/ turns an OpenAPI document into rules that fill the gaps.

Every hypothesis that fits the evidence is kept, and the mock refuses where they disagree. Names and
the look of values (hints.py) rank hypotheses. What is taken without evidence is marked as guessed.
"""
