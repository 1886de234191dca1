"""HAR files, as a browser exports them."""

import json

TRAFFIC = [
    ("GET", "/notes", None, 200, []),
    ("POST", "/notes", {"text": "é"}, 201, {"id": 1, "text": "é"}),
    ("PATCH", "/notes/1", {"text": "b"}, 200, {"id": 1, "text": "b"}),
    ("GET", "/notes/1", None, 200, {"id": 1, "text": "b"}),
    ("GET", "/notes?text=b", None, 200, [{"id": 1, "text": "b"}]),
    ("DELETE", "/notes/1", None, 204, None),
    ("GET", "/notes/1", None, 404, {"error": "not found"}),
]


def har(traffic):
    """Return the text of a file with an entry for each (method, path, sent, status, answer)."""
    return json.dumps({"log": {"version": "1.2", "entries": [_entry(*each) for each in traffic]}})


def _entry(method, path, sent, status, answer):
    headers = [{"name": "Content-Type", "value": "application/json"}]
    request = {"method": method, "url": f"https://notes.test{path}", "headers": headers}
    response = {"status": status, "headers": headers, "content": _content(answer)}
    return {"request": {**request, "postData": _content(sent)}, "response": response}


def _content(value):
    text = "" if value is None else json.dumps(value)
    return {"mimeType": "application/json", "size": len(text), "text": text}
