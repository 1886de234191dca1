"""Adapters for pytest, pydantic-evals, httpx and respx."""
