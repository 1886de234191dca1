"""A system prompt that brings each model request to about 4 KB."""

SYSTEM = "You manage the configuration service.\n" + "".join(
    f"Rule {number}: look a config up before you change it, and say what you changed.\n"
    for number in range(1, 37)
)
