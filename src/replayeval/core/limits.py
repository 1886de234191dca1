"""Ceilings far above real use, so that a runaway input gets a quick refusal."""

FILE_BYTES = 256 * 1024 * 1024
BODY_BYTES = 64 * 1024 * 1024  # After decompression.
NESTING = 100
ALIAS_EXPANSION = 5_000_000  # Values that YAML aliases may add to one file.
REQUESTS_PER_RUN = 50_000
