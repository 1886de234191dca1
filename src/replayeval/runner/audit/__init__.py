"""`probe` and `verify`, which question a suite's live services.

A loaded suite goes in. `probe` fetches the examples that the recordings lack, for the mock to learn
from. `verify` reports where the cassettes or the mock differ from the live service.

Start at probe.py or verify.py. scratch.py has the live session and the scratch items that both use.
verify_stage.py serves the replay of cassettes, and verify_mock.py tries random operations.
"""
