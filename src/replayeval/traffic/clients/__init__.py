"""One module for each HTTP client. Each is imported only once the user has imported its client.

Its `patch` wraps the method that makes one try of one request, so that retries, redirects and
cookies stay the client's own. The wrapper asks `scope_for` whose request it is, turns it into a
`WireRequest`, and calls `deliver` with a way to send it for real. Start at urllib.py, the shortest.
"""
