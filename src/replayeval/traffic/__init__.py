"""Interception of HTTP clients, the network guard and the loopback server."""
