import difflib
import itertools
import json
import textwrap

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from replayeval.core.diff import MISSING, same
from replayeval.core.errors import InvalidFile
from replayeval.core.yaml.editing import NotEditable, edited
from replayeval.core.yaml.reader import YamlFile

CALLS = ("cases", 0, "expect", "calls")
STATE = ("cases", 0, "expect", "state")
BLOCK = ("expect", "calls", "state")


@pytest.fixture
def edit(tmp_path):
    def edit(content, values):
        path = tmp_path / "suite.yaml"
        is_text = isinstance(content, str)
        path.write_bytes(textwrap.dedent(content).encode() if is_text else content)
        edited(YamlFile(path), values, BLOCK).save()
        return path.read_bytes().decode() if is_text else path.read_bytes()

    return edit


def test_new_keys_go_after_the_last_value_and_before_the_next_comment(edit):
    before = """\
        # top
        cases:
          - name: 'één 🙂'   # quoted
            user: "Hey"  # beside

          # about two
          - name: two
        """
    after = edit(before, {CALLS: [{"name": "get", "args": {"n": "no"}}], STATE: {}})
    assert after == textwrap.dedent("""\
        # top
        cases:
          - name: 'één 🙂'   # quoted
            user: "Hey"  # beside
            expect:
              calls:
                - {name: get, args: {n: "no"}}
              state: {}

          # about two
          - name: two
        """)


def test_indentation_follows_the_file(edit):
    before = "services:\n    a: 1\ncases:\n- name: a"
    assert edit(before, {CALLS: ["x"]}) == before + "\n  expect:\n      calls:\n      - x"


def test_a_replaced_value_keeps_the_comment_beside_its_key(edit):
    before = """\
        cases:
          - expect:
              calls:  # why
                - old
                - older
              state: {a/b: absent}  # how
        # end
        """
    assert edit(before, {CALLS: [], STATE: {"a/b": "exists"}}) == textwrap.dedent("""\
        cases:
          - expect:
              calls: []  # why
              state:  # how
                a/b: exists
        # end
        """)


@pytest.mark.parametrize(
    "case",
    [
        "- {name: a, user: hi}",
        "- {name: a, user: hi, }  # comma",
        "- {name: a, expect: {}}",
        "- name: a\n  expect: {}",
        "- name: a\n  expect: {reply: hi}",
        "- name: a\n  user: |\n    one\n\n    # two\n",
        "- name: a\n  user: |+\n    one\n\n",
        "- name: a\n  user: >-\n    one\n    two\n\n# comment",
        "- name: a\n  user: one\n    two",
        "- name: a\n  user: 'one\n    two'",
        "- name: a\n  given:",
        "- name: a\n  tags:\n  - x\n  - [y,\n    z]",
        "- name: a\n  user: *text",
        "- name: a\n  expect: *shared",
        "- <<: {expect: *shared}\n  name: a",
        "-\n  name:\ta",
        "- &first\n  name: a",
        '- name: "a\u2028b"\n  user: "\\ud83d\\ude42"',
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_any_layout_takes_new_values_and_keeps_the_rest(edit, tmp_path, case, newline):
    head, tail = "a: &text hi\nb: &shared {reply: hi}\ncases:\n", "\n- name: b  # last\n"
    text = (head + case + tail).replace("\n", newline)
    after = edit(text.encode(), {CALLS: [], STATE: {"a/b": {"c": 1}}}).decode()
    expect = YamlFile(tmp_path / "suite.yaml").data["cases"][0]["expect"]
    assert (expect["calls"], expect["state"]) == ([], {"a/b": {"c": 1}})
    assert after.startswith(head.replace("\n", newline))
    assert after.endswith(tail.replace("\n", newline))
    assert after.count("\n") == after.count(newline)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le"])
@pytest.mark.parametrize("mark", ["\ufeff", ""])
def test_the_encoding_and_its_mark_stay(edit, encoding, mark):
    before = mark + "cases:\r\n  - name: é\r\n"
    after = edit(before.encode(encoding), {CALLS: []})
    assert after == (before + "    expect:\r\n      calls: []\r\n").encode(encoding)


def test_json_stays_json(edit):
    before = json.dumps({"cases": [{"name": "🙂", "user": "hi"}]}, indent="\t")
    after = json.loads(edit(before, {CALLS: [{"name": "get"}]}))
    assert after == {
        "cases": [{"name": "🙂", "user": "hi", "expect": {"calls": [{"name": "get"}]}}]
    }


def test_an_edit_that_an_alias_would_spread_is_refused(edit, tmp_path):
    text = "cases:\n  - expect: &same {reply: hi}\n  - expect: *same\n"
    with pytest.raises(NotEditable, match=r"suite\.yaml:3: the edit would change this value too"):
        edit(text, {CALLS: []})
    assert (tmp_path / "suite.yaml").read_text() == text


def test_a_file_that_was_saved_meanwhile_is_left_alone(tmp_path):
    path = tmp_path / "suite.yaml"
    path.write_text("cases:\n  - name: a\n")
    file = YamlFile(path)
    path.write_text("cases:\n  - name: b\n")
    with pytest.raises(InvalidFile, match="changed while"):
        edited(file, {CALLS: []})


texts = st.text(max_size=40) | st.sampled_from(["no", "1.10", "~", "a: b", "a #b", "<<", "x " * 70])
scalars = st.none() | st.booleans() | st.integers() | st.floats(-1e30, 1e30) | texts
values = st.recursive(
    scalars, lambda v: st.lists(v, max_size=4) | st.dictionaries(texts, v, max_size=4)
)


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(values)
def test_any_value_reads_back_and_only_adds_lines(tmp_path_factory, value):
    path = tmp_path_factory.getbasetemp() / "any-value.yaml"
    path.write_text("cases:\n  - name: a  # one\n  - name: b\n")
    file = edited(YamlFile(path), {CALLS: value}, BLOCK)
    assert same(YamlFile(path, file.after).data["cases"][0]["expect"]["calls"], value)
    lines = difflib.ndiff(file.before.split("\n"), file.after.split("\n"))
    assert not any(line.startswith("-") for line in lines)


@pytest.mark.parametrize("style", ["block", "flow", "json", "crlf"])
def test_keys_go_and_items_come_in_any_order_and_style(tmp_path, style):
    parts = {"name": "c", "simulate": {"goal": "g"}, "user": "Hi", "turns": [{"user": "One"}]}
    for order in itertools.permutations(parts):
        data = {"cases": [{key: parts[key] for key in order}], "last": 1}
        text = yaml.safe_dump(data, sort_keys=False, default_flow_style=style == "flow")
        text = json.dumps(data, indent=2) if style == "json" else text
        path = tmp_path / "suite.yaml"
        path.write_text(text, newline="\r\n" if style == "crlf" else "\n")
        for extra in ({}, {"expect": {"calls": []}}):
            edits = {("simulate",): MISSING, ("user",): MISSING, ("turns", 1): {"user": "Two"}}
            edits |= {(key,): value for key, value in extra.items()}
            values = {("cases", 0, *where): value for where, value in edits.items()}
            case = {"name": "c", "turns": [{"user": "One"}, {"user": "Two"}], **extra}
            after = edited(YamlFile(path), values).after
            assert yaml.safe_load(after) == {"cases": [case], "last": 1}


def test_a_merge_key_is_not_taken_for_one_that_was_removed(tmp_path):
    path = tmp_path / "suite.yaml"
    path.write_text("x: &x {user: Hi}\ncase:\n  <<: *x\n  name: c\n")
    after = edited(YamlFile(path), {("case", "tags"): ["a"]}).after
    assert after.endswith("  <<: *x\n  name: c\n  tags: [a]\n")
