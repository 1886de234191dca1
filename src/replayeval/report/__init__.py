"""Results drawn for terminals, CI systems and browsers."""
