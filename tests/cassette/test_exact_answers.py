"""An answer comes back from a cassette byte for byte, and readably where it can."""

import json

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from replayeval.cassette.exact_answers import exact_answer_data, read_exact_answer
from replayeval.core.errors import InvalidValue
from replayeval.core.http import Response

JSON = {"content-type": "application/json"}
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    VALUES,
    st.sampled_from([None, 0, 2, 4, "\t"]),
    st.sampled_from([None, (",", ":"), (",", " : ")]),
    st.booleans(),
    st.sampled_from(["", "\n", "\r\n"]),
)
def test_any_layout_comes_back(value, indent, separators, is_ascii, end):
    text = json.dumps(value, indent=indent, separators=separators, ensure_ascii=is_ascii) + end
    response = Response(200, {**JSON, "x-shard": "7", "etag": '"1"'}, text.encode())
    assert read_exact_answer(exact_answer_data(response)) == response


@pytest.mark.parametrize(
    ("body", "written"),
    [
        (b'{"a":1.10}', "{reply: {a: 1.10}}"),
        (b'{"a": 1}', "{reply: {a: 1}, reply_layout: spaced}"),
        (b'{\n  "a": "\\u003c"\n}\n', "{reply: {a: <}, reply_layout: indent=2 html newline}"),
        (b'{"a":"\\/"}', "{reply: {a: /}, reply_layout: slashes}"),
    ],
)
def test_the_usual_layouts_stay_values(body, written):
    data = exact_answer_data(Response(200, JSON, body))
    assert data == {"status": 200, **yaml.safe_load(written)}
    assert read_exact_answer(data).body == body


@pytest.mark.parametrize("mistake", [{"reply_layout": "pretty"}, {"other_headers": "x"}])
def test_a_mistake_is_named(mistake):
    with pytest.raises(InvalidValue) as raised:
        read_exact_answer({"status": 200, "reply": {}, **mistake})
    assert list(raised.value.where) == list(mistake)
