"""JUnit XML for CI servers, as Jenkins' schema `junit-10.xsd` allows it.

CI servers count `skipped` as green, so it is used only for a case that was recorded and checks
nothing. The schema gives a test case no properties, so what is known of a case stands in its
`system-out`.
"""

from __future__ import annotations

from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from replayeval.core.wording import printable
from replayeval.report import summary
from replayeval.report.compare import change
from replayeval.report.text import failure_text, findings, notes, variant
from replayeval.report.turns import conversation_lines
from replayeval.report.usage import usage_of
from replayeval.runner.result import CaseResult, Result, undo_advice


def junit_text(result: Result) -> str:
    root = Element("testsuites", name="replayeval")
    suites: dict[str, list[CaseResult]] = {}
    for case in result.cases:
        suites.setdefault(case.suite, []).append(case)
    several = summary.has_namesakes(result.cases)
    for name, cases in suites.items():
        skipped = sum(case.verdict == "recorded" for case in cases)
        suite = _add(root, "testsuite", name=name, skipped=str(skipped), time=_seconds(cases))
        _add_usage(suite, cases)
        for case in cases:
            _add_case(suite, case, result, with_variant=several)
    _add_trouble(root, result)
    for element in (root, *root):
        for attribute, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
            element.set(attribute, str(sum(1 for _ in element.iter(tag))))
    root.set("time", _seconds(result.cases))
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def _add(parent: Element, tag: str, text: str | None = None, **attributes: str) -> Element:
    child = parent.makeelement(tag, {key: printable(value) for key, value in attributes.items()})
    child.text = text
    parent.append(child)
    return child


def _seconds(cases: list[CaseResult]) -> str:
    return f"{usage_of(cases).seconds:.3f}"


def _add_usage(suite: Element, cases: list[CaseResult]) -> None:
    properties = _add(suite, "properties")
    for column, group in summary.by_column(cases).items():
        _add(properties, "property", name=f"usage [{column}]", value=str(usage_of(group)))


def _add_case(suite: Element, case: CaseResult, result: Result, *, with_variant: bool) -> None:
    name = f"{case.name} [{variant(case)}]" if with_variant and variant(case) else case.name
    element = _add(suite, "testcase", classname=case.suite, name=name, time=_seconds([case]))
    if case.verdict == "recorded":
        _add(element, "skipped", message="it was recorded, and checks nothing yet")
    elif case.went_wrong:
        cause = next((finding.cause for finding in findings(case)), case.verdict)
        tag = "failure" if case.verdict == "fail" else "error"
        _add(element, tag, failure_text(case), type=case.verdict, message=cause)
    lines = [f"{key}: {value}" for key, value in _facts(case, result) if value]
    lines += conversation_lines(case, in_full=True)
    _add(element, "system-out", "\n".join(map(printable, lines)))


def _facts(case: CaseResult, result: Result) -> Iterator[tuple[str, str | None]]:
    yield "verdict", summary.cell(case)
    yield "model", case.model
    yield "track", case.track
    yield "description", case.description
    yield "baseline", change(case, result)
    yield "usage", str(usage_of([case]))
    yield from (("tag", tag) for tag in case.tags)
    yield from ((f"metadata.{key}", str(value)) for key, value in case.metadata.items())
    yield from (("note", note) for note in notes(case))


def _add_trouble(root: Element, result: Result) -> None:
    """Add an error for what went wrong outside any case, which must turn CI red too."""
    trouble = [("interrupted", summary.INTERRUPTED, [""])] if result.interrupted else []
    if result.not_undone:
        trouble.append(
            ("undo", summary.NOT_UNDONE, [*result.not_undone, undo_advice(result.not_undone)])
        )
    if trouble:
        suite = _add(root, "testsuite", name="replayeval", skipped="0", time="0")
        for name, message, lines in trouble:
            element = _add(suite, "testcase", classname="replayeval", name=name, time="0")
            _add(element, "error", "\n".join(map(printable, lines)), type=name, message=message)
