"""JUnit XML for CI servers. Nothing is ever `skipped`, since they count that as green."""

from __future__ import annotations

from typing import TYPE_CHECKING

from replayeval.core.wording import printable
from replayeval.report import summary
from replayeval.report.compare import change
from replayeval.report.text import failure_text, findings, notes, variant
from replayeval.runner.result import CaseResult, Result

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element


def junit_text(result: Result) -> str:
    from xml.etree import ElementTree

    root = ElementTree.Element("testsuites", name="replayeval")
    suites: dict[str, Element] = {}
    several = summary.has_namesakes(result.cases)
    for case in result.cases:
        if case.suite not in suites:
            suites[case.suite] = _add(root, "testsuite", name=case.suite)
        _add_case(suites[case.suite], case, result, with_variant=several)
    _add_trouble(root, result)
    for element in (root, *root):
        for attribute, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
            element.set(attribute, str(sum(1 for _ in element.iter(tag))))
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def _add(parent: Element, tag: str, text: str | None = None, **attributes: str) -> Element:
    child = parent.makeelement(tag, {key: printable(value) for key, value in attributes.items()})
    child.text = text
    parent.append(child)
    return child


def _add_case(suite: Element, case: CaseResult, result: Result, *, with_variant: bool) -> None:
    name = f"{case.name} [{variant(case)}]" if with_variant and variant(case) else case.name
    seconds = sum(run.model_seconds for run in case.runs)
    element = _add(suite, "testcase", classname=case.suite, name=name, time=f"{seconds:.3f}")
    properties = _add(element, "properties")
    facts = [
        ("verdict", summary.cell(case)),
        ("model", case.model),
        ("track", case.track),
        ("description", case.description),
        ("baseline", change(case, result)),
        *(("tag", tag) for tag in case.tags),
        *((f"metadata.{key}", str(value)) for key, value in case.metadata.items()),
    ]
    for key, value in facts:
        if value:
            _add(properties, "property", name=key, value=value)
    if case.verdict != "pass":
        cause = next((finding.cause for finding in findings(case)), case.verdict)
        tag = "failure" if case.verdict == "fail" else "error"
        _add(element, tag, failure_text(case), type=case.verdict, message=cause)
    if noted := notes(case):
        _add(element, "system-out", "\n".join(printable(f"note: {note}") for note in noted))


def _add_trouble(root: Element, result: Result) -> None:
    """What went wrong outside any case must turn the CI server red too."""
    trouble = [("interrupted", summary.INTERRUPTED, [""])] if result.interrupted else []
    if result.not_undone:
        trouble.append(("undo", summary.NOT_UNDONE, [*result.not_undone, summary.RESTORE]))
    if trouble:
        suite = _add(root, "testsuite", name="replayeval")
        for name, message, lines in trouble:
            element = _add(suite, "testcase", classname="replayeval", name=name)
            _add(element, "error", "\n".join(map(printable, lines)), type=name, message=message)
