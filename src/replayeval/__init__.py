"""Record an agent once, then evaluate it offline against a stateful mock of its service."""
