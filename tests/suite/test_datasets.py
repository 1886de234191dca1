"""`for_each`: cases from rows."""

import json
import random

import pytest

from replayeval import Case, Suite
from replayeval.core.errors import InvalidFile
from replayeval.runner.loading.project import open_project
from replayeval.suite.source import SuiteSource

SUITE = """
    name: demo
    model: openai:m
    env: [REGION=eu]
    services: {api: {url: "http://api.test", resources: {configs: "/configs/{name}"}}}
    cases:
      - name: set-{{name}}
        for_each: ROWS
        given: {"configs/{{name}}": {note: "${REGION}: {{ name }}", was: "{{timeout}}"}}
        user: Set {{name}} to {{timeout}}
        expect:
          state: {"configs/{{name}}": {timeout: "{{timeout}}"}}
          max_calls: "{{limits.calls}}"
      - name: last
        user: Hi {{there}}
        expect: {calls: []}
"""
ROWS = [
    {"name": "billing", "timeout": 60, "limits": {"calls": 2}},
    {"name": "search", "timeout": None, "limits": {"calls": 1}},
]
LINES = "".join(f"{json.dumps(row)}\n" for row in ROWS)


@pytest.fixture
def plan(workspace):
    def plan(rows, content=None, suite=SUITE):
        workspace.write("replayeval.yaml", suite.replace("ROWS", rows))
        if content is not None:
            data = content if isinstance(content, bytes) else content.encode()
            (workspace.path / rows).write_bytes(data)
        with workspace.entered(), open_project(None) as project:
            return project.cases

    return plan


@pytest.mark.parametrize(
    ("rows", "content"),
    [
        (json.dumps(ROWS), None),
        ("rows.json", json.dumps(ROWS, indent="\t")),
        ("rows.jsonl", LINES),
        ("rows.JSONL", ("\n" + LINES.replace("\n", "\r\n\r\n")).encode("utf-8-sig")),
        ("rows.jsonl", LINES.encode("utf-16")),
        ("rows.yaml", "".join(f"- {line}\n" for line in LINES.splitlines())),
    ],
)
def test_each_row_makes_a_case_and_whole_slots_keep_their_type(plan, rows, content):
    billing, search, last = (planned.case for planned in plan(rows, content))
    assert (billing.name, billing.user) == ("set-billing", "Set billing to 60")
    assert billing.expect.state == {"configs/billing": {"timeout": 60}}
    assert (billing.expect.max_calls, search.user) == (2, "Set search to null")
    assert last.user == "Hi {{there}}"


def test_a_rows_text_is_never_expanded_again(plan):
    pieces = [
        "{{",
        "}}",
        "name",
        "timeout",
        "$",
        "{",
        "}",
        "${REGION}",
        "{{name}}",
        "\\1",
        "\u2028",
    ]
    generator = random.Random(1)
    texts = [f"{n}" + "".join(generator.choices(pieces, k=4)) for n in range(200)]
    rows = [{"name": f"{text}x", "timeout": text, "limits": {"calls": 1}} for text in texts]
    lines = "\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
    suite = SUITE.replace("configs/{{name}}", "configs/a")
    for text, planned in zip(texts, plan("rows.jsonl", lines, suite), strict=False):
        assert planned.case.user == f"Set {text}x to {text}"
        (given,) = planned.given.values()
        assert given == {"note": f"eu: {text}x", "was": text}
        assert {type(value) for value in given.values()} == {str}


def test_a_number_in_text_is_spelled_as_it_was_typed(plan):
    first, _ = plan("[{name: 007, timeout: 1.10, limits: {calls: 1}}]")
    assert first.case.user == "Set 007 to 1.10"


@pytest.mark.parametrize(
    ("rows", "content", "message"),
    [
        ("r.jsonl", LINES + "\n{oops}\n", "r.jsonl:4: not valid JSON"),
        ("r.jsonl", LINES + "7\n", "r.jsonl:3: row 3 must be a mapping"),
        ("r.jsonl", LINES + LINES, 'r.jsonl:3: row 3 makes a second case named "set-billing"'),
        ("r.jsonl", "\n", "replayeval.yaml:7: `for_each` has no rows"),
        (
            "r.yaml",
            "# Rows\n- {name: a, timout: 1}",
            'r.yaml:2: row 1 has no value for {{timeout}} (closest: "timout")\n'
            "  The slot is in replayeval.yaml:8.",
        ),
        (
            "r.jsonl",
            LINES.replace('"calls": 1', '"calls": "1"'),
            "replayeval.yaml:12: expect.max_calls must be a whole number",
        ),
        ("r.jsonl", LINES.replace("search", "a/b"), "with row 2 (r.jsonl:2)"),
        ("r.json", '{"rows": []}', "r.json:1: a dataset is a list of rows"),
        ("r.csv", "name,timeout\na,1\n", "csv.DictReader(file)"),
        ("missing.json", None, "replayeval.yaml:7: there is no file missing.json"),
        ("{name: a}", None, "replayeval.yaml:7: for_each takes a list of rows"),
        ("", None, "replayeval.yaml:7: for_each takes a list of rows"),
    ],
)
def test_a_mistake_gets_its_file_line_and_cause(plan, workspace, rows, content, message):
    with pytest.raises(InvalidFile) as raised:
        plan(rows, content)
    assert message in str(raised.value)
    assert message.splitlines()[0].partition(": ")[2] in workspace.cli("check").output


def test_a_later_case_keeps_its_own_lines(plan):
    with pytest.raises(InvalidFile, match=r'replayeval.yaml:15: unknown case "x"'):
        plan(json.dumps(ROWS), suite=SUITE.replace("expect: {calls: []}", "after: x"))


def test_a_python_suite_takes_any_rows():
    rows = ({"n": n} for n in range(3))
    case = Case(name="c{{n}}", for_each=rows, turns=["Hi"], expect={"max_calls": "{{n}}"})
    cases = SuiteSource.of(Suite(name="demo", cases=[case])).suite.cases
    assert [(c.name, c.expect.max_calls) for c in cases] == [("c0", 0), ("c1", 1), ("c2", 2)]


def test_accept_writes_past_the_rows_and_never_into_them(workspace, model_server):
    rows = {"name": "r{{n}}", "for_each": [{"n": 1}, {"n": 2}], "user": "Say {{n}}"}
    cases = [rows, {"name": "plain", "user": "Hi"}]
    workspace.write("replayeval.yaml", {"name": "demo", "model": "openai:m", "cases": cases})
    workspace.live = model_server.env
    assert list(workspace.record().cases) == ["r1", "r2", "plain"]
    assert "NOT ACCEPTED r2: `for_each` makes it" in workspace.cli("accept").output
    written = workspace.load("replayeval.yaml")["cases"]
    assert written == [rows, {**cases[1], "expect": {"calls": []}}]
