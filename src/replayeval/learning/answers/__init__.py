"""Finding how a service answers: each route's replies, how writes apply, and how lists work.

Timelines go in, and routes with templates come out. Start at behaviour.py, which calls the rest:

    outcomes.py   a reply for each route and outcome, whose template induction.py finds
    policies.py   whether a write replaces an item or merges into it
    listings.py   the order, paging and filters of lists, from what lists.py finds for each kind
    sharing.py    fills a route's gaps from the other routes of its kind
    analogy.py    fills a kind's gaps from the kinds that are like it

The learner then adds guesses.py, for a suite, and fixed.py, for reads that are about no kind.
"""
