"""Where each request of a run goes: to a service, to the model, or to another host.

An intercepted request goes in, and its answer comes out, live or from the recording. Start at
router.py. translating.py fits recorded answers to today's tokens and fresh values.
"""
