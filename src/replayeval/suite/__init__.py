"""Reads a suite, validates it, and works out what each of its cases starts from.

In goes a YAML or Python file, with its fixtures and datasets. Out comes a `PlannedCase` for each
case on each track, which stands alone: it has its whole history and start state. A mistake is
raised as an `InvalidFile` that says where it is.

Start with suite.py and case.py, which define what an author may write. A suite then passes
through these steps:

- source.py finds and reads the file, and datasets.py turns each `for_each` into cases.
- adapters.py gives each service its adapter, and catalog.py names their resource kinds.
- planning.py makes each `PlannedCase` (planned_case.py), with fixtures.py for `given` and
  inheriting.py for `after`.
- seeding.py merges the layers of a start state, and puts it in an order that can be created.
"""
