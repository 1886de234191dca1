"""Where each request of a run goes: to a service, to the model, or to another host.

An intercepted request goes in, and its answer comes out, live or from the recording. Both are noted
in the run's ledger. Start at `Router.__call__` in router.py.

    other_hosts.py      requests for neither a service nor the model
    side_traffic.py     sign-ins and look-ups, which any case's cassette may answer
    translating.py      fits a recording to today's client, through fresh_values.py and tokens.py
    own_transport.py    sends a live request through the client that made it
    own_headers.py      picks the headers that are stored and compared
    later_replies.py    follows background model calls and batches until their replies are fetched
"""
