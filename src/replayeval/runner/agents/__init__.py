"""Who answers the user: the built-in loop and its tools, pydantic-ai, or a process."""
