"""Cases, conversations and fixtures: from YAML or Python to validated values."""
