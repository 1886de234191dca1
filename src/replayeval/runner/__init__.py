"""One case from its given state to its verdict, and the scheduling of many."""
