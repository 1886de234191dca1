import json
import re
from datetime import date
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from replayeval.core import jsontext
from replayeval.core.errors import InvalidFile
from replayeval.core.wording import printable
from replayeval.report.files import load_result, write_reports
from replayeval.report.junit import junit_text
from replayeval.report.markdown import markdown_text
from tests.support.results import HOSTILE, case_of, hostile_result, mixed_result, result_of, run_of
from tests.support.shared import ROOT


@pytest.mark.parametrize("make", [mixed_result, hostile_result, result_of])
def test_a_saved_result_loads_as_it_was(tmp_path, make):
    write_reports(make(), json=tmp_path / "r.json")
    assert load_result(tmp_path / "r.json") == make()


def test_the_json_has_the_documented_keys_and_exact_values(tmp_path):
    state = {"a/b": jsontext.loads('{"v": 1.10, "n": 12345678901234567890123}')}
    metadata = {"day": date(2025, 1, 2), "ratio": float("nan")}
    case = case_of("a", runs=[run_of(after=state)], metadata=metadata)
    write_reports(result_of(case), json=(path := tmp_path / "r.json"))
    write_reports(load_result(path), json=path)
    saved = json.loads(path.read_text())
    assert (saved["format"], saved["exit_code"], saved["totals"]["pass"]) == (1, 0, 1)
    assert saved["cases"][0].keys() >= {"suite", "name", "model", "verdict", "cassette", "runs"}
    assert saved["cases"][0]["metadata"] == {"day": "2025-01-02", "ratio": "nan"}
    assert '{"v":1.10,"n":12345678901234567890123}' in path.read_text()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"format": 2, "cases": []}', "written in format 2; upgrade replayeval"),
        ('{"format": 1}', "not a result"),
        ("[]", "not a result"),
        ('{"format": 1,\n"cases": [{"na', "r.json:2: not JSON"),
        ('{"format": 1, "cases": [{"suite": "s"}]}', "cases[0].name: Field required"),
        ("[" * 5000 + "]" * 5000, "nested more than"),
    ],
    ids=range(6),
)
def test_a_file_that_is_not_a_result_is_refused(tmp_path, text, cause):
    (tmp_path / "r.json").write_text(text)
    with pytest.raises(InvalidFile) as refusal:
        load_result(tmp_path / "r.json")
    assert cause in str(refusal.value)


def test_one_unwritable_report_does_not_cost_the_others(tmp_path):
    with pytest.raises(InvalidFile, match="cannot be written"):
        write_reports(mixed_result(), json=tmp_path, markdown=tmp_path / "new" / "r.md")
    assert "4 of 9" in (tmp_path / "new" / "r.md").read_text()


@pytest.mark.parametrize("kind", ["json", "junit", "html", "markdown"])
def test_every_report_labels_notes_and_what_was_not_undone(tmp_path, kind):
    result = mixed_result()
    result.not_undone = ["configs/left-behind"]
    write_reports(result, **{kind: tmp_path / "report"})
    text = (tmp_path / "report").read_text(encoding="utf-8")
    assert "rests on a derived write" in text
    assert ('"stale_allowed":true' if kind == "json" else "--allow-stale") in text
    assert "configs/left-behind" in text


def test_junit_is_red_for_everything_that_did_not_pass():
    result = mixed_result()
    result.interrupted = True
    root = ElementTree.fromstring(junit_text(result))
    assert [root.get(key) for key in ("tests", "failures", "errors")] == ["10", "2", "4"]
    types = [error.get("type") for error in root.iter("error")]
    assert types == ["stale", "unknown", "error", "interrupted"]
    failure = root.find(".//testcase[@name='configure [openai:small]']/failure")
    assert failure.text.endswith("replayeval run --case configure")


@pytest.mark.parametrize("make", [mixed_result, hostile_result, result_of])
def test_junit_holds_only_what_its_schema_allows(make):
    """By element: its children, the attributes it needs, and its others, as in junit-10.xsd."""
    allowed = {
        "testsuites": ({"testsuite"}, set(), {"name", "time", "tests", "failures", "errors"}),
        "testsuite": (
            {"properties", "testcase"},
            {"name", "tests", "failures", "errors"},
            {"time", "skipped"},
        ),
        "properties": ({"property"}, set(), set()),
        "property": (set(), {"name", "value"}, set()),
        "testcase": ({"failure", "error", "system-out"}, {"name"}, {"classname", "time"}),
        "failure": (set(), set(), {"type", "message"}),
        "error": (set(), set(), {"type", "message"}),
        "system-out": (set(), set(), set()),
    }
    for element in ElementTree.fromstring(junit_text(make()).encode()).iter():
        children, needed, optional = allowed[element.tag]
        assert {child.tag for child in element} <= children
        assert needed <= element.attrib.keys() <= needed | optional


@pytest.mark.parametrize("kind", ["junit", "html", "markdown"])
def test_every_report_gives_cost_by_case_and_model_and_never_zero_for_unknown(tmp_path, kind):
    result = result_of(
        case_of("a"),
        case_of("b", runs=[run_of(cost=0.02)]),
        case_of("a", model="openai:own", runs=[run_of(cost=None)]),
    )
    write_reports(result, **{kind: tmp_path / "report"})
    text = (tmp_path / "report").read_text(encoding="utf-8")
    assert set(re.findall(r"\$\d\.\d+", text)) == {"$0.0012", "$0.02", "$0.0212"}
    assert "cost unknown" in text or "| unknown |" in text


def test_junit_keeps_users_text_as_text():
    root = ElementTree.fromstring(junit_text(hostile_result()).encode())
    assert root[0].get("name") == printable(HOSTILE)
    assert printable(HOSTILE) in root.find(".//failure").text


def test_markdown_keeps_users_text_as_text():
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    result = hostile_result()
    result.cases += [case_of(name) for name in ("_a_ snake_case", "*b* ~~c~~ \\| &amp;")]
    tokens = parser.parse(markdown_text(result))
    inline = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in inline} == {"text", "softbreak", "strong_open", "strong_close"}
    assert "html_block" not in {token.type for token in tokens}
    for case in result.cases:
        assert any(printable(case.name) in child.content for child in inline)


def test_markdown_stays_small_enough_for_a_ci_summary():
    text = markdown_text(result_of(*(case_of(f"c{n}", "fail") for n in range(1000))))
    assert len(text) < 65_000
    assert "and 950 more cases" in text


def test_the_result_in_the_docs_is_exactly_what_is_written(tmp_path):
    page = (ROOT / "docs" / "reports.md").read_text(encoding="utf-8")
    shown = page.partition("```json\n")[2].partition("```")[0]
    (path := tmp_path / "r.json").write_text(shown)
    write_reports(load_result(path), json=path)
    assert json.loads(path.read_text()) == json.loads(shown)
