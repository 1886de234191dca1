from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from replayeval.core import http_format, jsontext
from replayeval.core.errors import InvalidValue
from replayeval.core.http import FORM_TYPE, JSON_TYPE, NoResponse, Request, Response
from replayeval.core.yaml.reader import YamlFile
from replayeval.core.yaml.writer import dump_yaml
from tests.core.strategies import quick, texts, values

TYPES = [JSON_TYPE, "application/problem+json; charset=utf-8", FORM_TYPE, "text/plain"]
headers = st.just({}) | st.sampled_from(TYPES).map(lambda kind: {"content-type": kind})
bodies = st.one_of(
    values.map(jsontext.dump_bytes),
    texts.map(str.encode),
    st.binary(max_size=8),
    st.sampled_from([b"a=1&b=x+y", b"a=1&a=2", b"a=%20", b'{ "a" : 1.10 }', b"null", b"[1e-07]"]),
)


def through_a_file(data):
    return YamlFile(Path("a.yaml"), dump_yaml(data)).data


@quick
@given(headers, bodies, st.booleans())
def test_a_client_sees_the_same_response_when_recording_and_replaying(headers, body, cut):
    kept = http_format.kept_response(Response(200, headers, body, cut))
    assert http_format.read_response(through_a_file(http_format.response_data(kept))) == kept


@quick
@given(headers, bodies)
def test_a_stored_request_still_matches_the_one_that_was_sent(headers, body):
    sent = http_format.kept_request(Request("PUT", "/a%2Fb?x=1", headers, body))
    stored = http_format.read_request(through_a_file(http_format.request_data(sent)))
    assert http_format.request_key(stored) == http_format.request_key(sent)


@pytest.mark.parametrize("reason", ["timeout", "dropped"])
def test_no_response_is_stored_too(reason):
    data = http_format.response_data(NoResponse(reason))
    assert http_format.read_response(data) == NoResponse(reason)


def test_bodies_stand_in_files_as_data():
    request = Request.of_json("PATCH", "/configs/a", {"timeout": 60})
    assert http_format.request_data(request) == {"request": str(request), "json": {"timeout": 60}}


def test_headers_are_kept_by_allow_list():
    names = ["etag", "x-total-count", "x-mine", "set-cookie", "date", "x-ratelimit-count"]
    response = Response(200, dict.fromkeys([*names, "x-page-token"], "1"))
    assert list(http_format.kept_response(response, also=["x-mine"]).headers) == names[:3]
    request = Request("GET", "/", dict.fromkeys(["authorization", "content-type", "if-match"], "1"))
    assert list(http_format.kept_request(request).headers) == ["if-match"]


def test_requests_match_by_meaning():
    def key(url="/a?x=1&y=2", body=b'{"a":1,"b":2}', kind=JSON_TYPE):
        return http_format.request_key(Request("PUT", url, {"content-type": kind}, body))

    assert key() == key("/a?y=2&x=1", b'{"b": 2, "a": 1}', f"{JSON_TYPE}; charset=utf-8")
    assert key("http://a.invalid") == key("http://a.invalid/")
    others = [key("/a?x=1&x=2"), key("/a?x=2&x=1"), key(body=b'{"a":true,"b":2}'), key(kind="x/y")]
    assert len({key(), *others}) == 5


@pytest.mark.parametrize(
    ("data", "where"),
    [
        ({"status": "200"}, "status"),
        ({"status": True}, "status"),
        ({"status": 200, "reply_headers": []}, "reply_headers"),
        ({"status": 200, "reply_base64": "not base64"}, "reply_base64"),
        ({"status": 200, "reply_text": 3}, "reply_text"),
        ({"status": 200, "reply_form": 3}, "reply_form"),
    ],
)
def test_a_bad_edit_names_its_key(data, where):
    with pytest.raises(InvalidValue) as refusal:
        http_format.read_response(data)
    assert refusal.value.where == (where,)


def test_a_request_needs_a_method_and_a_path():
    with pytest.raises(InvalidValue, match="GET /path"):
        http_format.read_request({"request": "/configs"})
