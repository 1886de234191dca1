"""Finding credentials in text and data, and putting placeholders in their place.

Start at redaction.py. finding.py says what is a secret, and replacing.py what stands for it.
"""
