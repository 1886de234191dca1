"""From live exchanges to the rules of a service's mock.

Histories of exchanges and a person's declarations go in. Settings in the notation of a service file
come out, each with its support. `record`, `probe` and `learn` all come through `store.relearn`,
which reads and writes the file. Start at `learner.learn`, which runs the stages in order:

1. `structure` finds the kinds, and follows each item through its history (`tracking`), so that
   every exchange has a known situation: the item was there, was missing, was stale.
2. `structure` then finds the fields that the service adds, the references and the validation.
3. `behaviour` turns the answers in each situation into one template (`induction`), and finds how
   writes and lists work.
4. `mending` plays the evidence back (`audit`), and makes a stand-in of each field that is wrong.

Every hypothesis that fits the evidence is kept, and the mock refuses where they disagree. Names and
the look of values (`clues`) rank hypotheses. What is taken without evidence is marked as guessed.
"""
