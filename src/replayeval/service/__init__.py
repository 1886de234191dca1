"""The mock of a service, which works out each answer from its state and the service's rules.

A `ServiceDescription`, the items that a case is given, and HTTP requests go in. Responses and
changes of state come out. Where the rules do not settle an answer, the mock refuses and names the
setting that would settle it. Start at mock.py, which follows one request from start to end.

    the rules      description, kind, route, rules, settings, conventions, prior, file
    the state      state (its notation), store, world, fields
    a request      calls finds its route; reading, listing, writing and deleting make a decision
    a write        checks, schemas, documents, generator, formats
    the answer     templates, relatives, invented, refusal

A kind is a sort of resource, such as `configs`, and an item is one of them. An item's address, such
as `configs/billing`, is how a case names it, whatever id the service gave it. A stand-in is a value
of the right shape for a field that no rule gives.
"""
