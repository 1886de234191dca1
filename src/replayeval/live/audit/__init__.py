"""Asking a live service what the mock does not know, and checking what it thinks it knows."""
