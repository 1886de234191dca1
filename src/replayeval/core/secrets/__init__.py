"""Finding credentials in text and data, and putting placeholders in their place.

Text, JSON or an HTTP message goes in, and the same comes out with placeholders. It takes two steps.
A secret is first noticed where its name or format gives it away, and is then replaced by its value,
wherever it stands:

    {"password": "Zq7planted9X", "note": "log in with Zq7planted9X"}
    {"password": "redacted-HASH", "note": "log in with redacted-HASH"}

Start at `Redactor` in redaction.py. passes.py walks a value for both steps.

    noticing     finding.py, which asks names.py, values.py, formats.py and syntax.py
    replacing    replacing.py, with spellings.py to search and shapes.py for base64 and JWTs
"""
