import json

import pytest

from replayeval.learning.files.har import read_har

TEXT = "café ☕"


@pytest.mark.parametrize(
    ("creator", "content_type", "saved", "body", "label"),
    [
        ("mitmproxy", "text/event-stream", TEXT.encode().decode("latin-1"), TEXT.encode(), None),
        ("mitmproxy", "application/json", TEXT, TEXT.encode(), None),
        ("mitmproxy", "application/json", "a\udcffb", b"a\xffb", None),
        ("mitmproxy", "text/csv; charset=latin-1", "é", "é".encode(), "text/csv; charset=utf-8"),
        ("WebInspector", "text/event-stream", "é", "é".encode(), None),
    ],
)
def test_a_client_reads_the_text_that_the_server_sent(
    tmp_path, creator, content_type, saved, body, label
):
    content = {"mimeType": content_type, "text": saved}
    request = {"method": "POST", "url": "https://x.test/", "postData": content}
    entry = {"request": request, "response": {"status": 200, "content": content}}
    path = tmp_path / "a.har"
    path.write_text(json.dumps({"log": {"creator": {"name": creator}, "entries": [entry]}}))
    (exchange,) = read_har(path)
    for message in (exchange.request, exchange.response):
        assert (message.body, message.headers["content-type"]) == (body, label or content_type)
