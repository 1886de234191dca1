"""YAML that keeps values exactly as people typed them, and knows the line of each.

Start at reader.py or writer.py. editing.py changes a file without disturbing the rest of it.
"""
