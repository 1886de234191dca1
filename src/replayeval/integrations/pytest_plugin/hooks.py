"""What pytest loads in every project, so it imports nothing else until it meets a use for it."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Generator
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from replayeval.integrations.pytest_plugin import NAME, is_marked

if TYPE_CHECKING:
    from replayeval.integrations.pytest_plugin.marked_run import Replayed
    from replayeval.integrations.pytest_plugin.suites import Suites

_SUITE_FILES = (".replayeval.yaml", ".replayeval.yml")
_suites_key: pytest.StashKey[Suites] = pytest.StashKey()


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup(NAME, "recording and replaying agents").addoption
    add("--replayeval-record", action="store_true", help="Record what is missing or stale.")
    add("--replayeval-force", action="store_true", help="Record every selected test, stale or not.")
    add(
        "--replayeval-service",
        choices=("live", "mock"),
        default="live",
        help="When recording, mock asks the model again and leaves the service alone.",
    )
    add(
        "--replayeval-borrow",
        action="append",
        metavar="ADDRESS",
        help="When recording, lend an existing resource; it is put back afterwards.",
    )
    add(
        "--replayeval-model",
        action="append",
        metavar="PROVIDER:NAME",
        help="In place of a suite's model; repeat to compare.",
    )
    add(
        "--replayeval-allow-stale",
        action="store_true",
        help="Let the checks alone decide a test whose model requests have changed.",
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers",
        f"{NAME}(suite=None, *, given=None, faults=()): run the test against the seeded mock of a"
        " suite's services, with its model calls replayed.",
    )


def pytest_collect_file(parent: pytest.Collector, file_path: Path) -> pytest.File | None:
    if not f".{file_path.name}".endswith(_SUITE_FILES):
        return None
    from replayeval.integrations.pytest_plugin.cases import SuiteFile

    return SuiteFile.from_parent(parent, path=file_path, suites=_suites(parent.config))


def pytest_pycollect_makeitem(
    collector: pytest.Collector, name: str, obj: object
) -> pytest.Collector | None:
    # Whoever built a suite has imported its module. By type, since `obj` may be a lazy proxy.
    module = sys.modules.get("replayeval.suite.suite")
    if module is None or not issubclass(type(obj), module.Suite) or name.startswith("_"):
        return None
    if not isinstance(collector, pytest.Module):
        return None
    from replayeval.integrations.pytest_plugin.cases import SuiteObject

    suites = _suites(collector.config)
    return SuiteObject.from_parent(collector, name=name, suite=obj, suites=suites)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector: pytest.Collector) -> Generator[None, object, object]:
    """Import a test module with the stand-ins that its agent reads at import time."""
    with contextlib.ExitStack() as stack:
        if isinstance(collector, pytest.Module) and _mentions_us(collector.path):
            from replayeval.integrations.pytest_plugin.module_scan import scan

            if use := scan(collector.path):
                stack.enter_context(_suites(collector.config).importing(collector.path, use))
        return (yield)


def pytest_collection_finish(session: pytest.Session) -> None:
    if any(map(is_marked, session.items)):
        from replayeval.integrations.pytest_plugin.marked import MarkedTests

        plugins = session.config.pluginmanager
        if not plugins.has_plugin(MarkedTests.NAME):
            plugins.register(MarkedTests(_suites(session.config)), MarkedTests.NAME)


@pytest.fixture
def replayeval(request: pytest.FixtureRequest) -> Replayed:
    """The state of the test's services, and the tool calls that its model has made."""
    if not is_marked(request.node):
        pytest.fail(f"take `{NAME}` as an argument, or add its marker to the test", pytrace=False)
    from replayeval.integrations.pytest_plugin.marked import replayed

    return replayed(request.node)


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter) -> None:
    """Show what was recorded, and the caveats on what passed."""
    lines = []
    for reports in terminalreporter.stats.values():
        for report in reports:
            if isinstance(report, pytest.TestReport) and report.when == "teardown":
                # Notes travel as user properties, since xdist brings those back from its workers.
                notes = [note for name, note in report.user_properties if name == NAME]
                lines += [f"{report.nodeid}: {note}" for note in notes]
    if lines:
        terminalreporter.section(NAME)
        terminalreporter.write_line("\n".join(lines))


def _mentions_us(path: Path) -> bool:
    try:
        return NAME.encode() in path.read_bytes()
    except OSError:
        return False  # pytest reports it.


def _suites(config: pytest.Config) -> Suites:
    if _suites_key not in config.stash:
        from replayeval.integrations.pytest_plugin.suites import Suites

        config.stash[_suites_key] = Suites(config)
    return config.stash[_suites_key]
