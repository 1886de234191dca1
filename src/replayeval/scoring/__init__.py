"""From what an agent did and what was expected, to checks and scores."""
