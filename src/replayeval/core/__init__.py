"""The values and formats that every other package shares. This one imports none of them.

Bytes, text and files go in, and plain JSON and HTTP values come out, or the other way round. Start
at http.py and jsontext.py, whose types appear everywhere, and then errors.py.

    HTTP           http, http_format (as stored), compression, aliases, route_patterns, sign_ins
    JSON           jsontext, diff, json_layout, json_editing, stream_pieces
    ids and times  generated says what they look like; pairing matches them between two runs
    files          files, yaml/, validation, limits
    credentials    secrets/
    messages       errors, wording
"""
