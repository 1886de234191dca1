"""Everything that touches a live service: seeding, the write guard, undo and probing."""
