import shutil

import pytest

SUITE = "replayeval.yaml"


@pytest.fixture
def project(workspace):
    assert workspace.cli("init").code == 0
    return workspace


def copy(project, old, new):
    (project.path / new).parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(project.path / old, project.path / new)


def add_case(project, text):
    project.write(SUITE, f"{project.read(SUITE)}  - {text}\n")


def found(project, severity, *arguments):
    before = project.files()
    outcome = project.cli("check", *arguments)
    assert project.files() == before
    assert outcome.code == (2 if severity == "error" else 0), outcome
    lines = outcome.output.splitlines()
    return [line.partition(": ")[2] for line in lines if line.startswith(f"{severity}:")]


def assert_says(lines, *parts):
    assert len(lines) == len(parts), lines
    for part in parts:
        assert any(part in line for line in lines), (part, lines)


def test_mistakes_in_every_sort_of_file_come_in_one_go(project):
    add_case(project, "{name: a, user: hi, tgas: x, expect: {sate: {}, reply: {$contans: x}}}")
    add_case(project, "{name: b, user: hi, given: biling-exists}")
    add_case(project, "{name: c, user: hi, after: craete}")
    add_case(project, "{name: c, user: hi}")
    add_case(project, "{name: d, user: hi, setup: 'tools.py:prepare'}")
    add_case(project, "just text")
    project.write("fixtures/unused.yaml", "state:\n  confgs/a: exists\n")
    project.write("cassettes/starter/missing.yaml", "format: 1\n<<<<<<< HEAD\n")
    project.write("cassettes/starter/create@other.yaml", "format: 1\n")
    assert_says(
        found(project, "error"),
        'unknown key "tgas"',
        'unknown key "sate"',
        'unknown matcher "$contans"',
        'unknown fixture "biling-exists"',
        'unknown case "craete"',
        'a second case named "c"',
        'tools.py has no "prepare"',
        "must be a mapping",
        'fixtures/unused.yaml:2: unknown resource kind "confgs"',
        "missing.yaml:2: an unresolved merge conflict",
        "create@other.yaml:1: runs is missing",
    )


def test_a_mistake_is_not_blamed_for_what_follows_from_it(project):
    project.edit(SUITE, "    user: Create billing", "    usr: Create billing")
    assert_says(found(project, "error"), 'unknown key "usr"')


def test_mistakes_in_the_settings_do_not_hide_those_in_cases(project):
    project.edit(SUITE, "system:", "sytem:")
    project.edit(SUITE, "/configs/{name}", "/configs")
    project.edit(SUITE, "after:", "aftr:")
    assert_says(found(project, "error"), '"sytem"', "needs a parameter", '"aftr"')


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        (SUITE, "", "a suite is a mapping"),
        (SUITE, "name: a\ncases: {a: 1}", "cases must be a list"),
        (SUITE, "name: [", "not valid YAML"),
        ("tools.py", "import nothing_like_it", "tools.py:1: cannot be imported"),
        ("cassettes/starter/_services/config.yaml", "resorces: {}", 'unknown key "resorces"'),
        ("fixtures/billing-exists.yaml", "configs/a: exists", "belongs under `state:`"),
    ],
)
def test_a_file_that_cannot_be_used_is_named_once(project, file, text, cause):
    project.write(file, text)
    assert_says(found(project, "error"), cause)


def test_orphans_are_warnings_that_strict_turns_into_a_failure(project):
    cassette = "cassettes/starter/create.yaml"
    for name in ("craete", "create+gone", "create@anthropic-other.0a1b2c3d"):
        copy(project, cassette, f"cassettes/starter/{name}.yaml")
    copy(project, cassette, "cassettes/old-name/create.yaml")
    copy(project, "cassettes/starter/_services/config.yaml", "cassettes/starter/_services/old.yaml")
    project.write("cassettes/test_vcr/test_a.yaml", "interactions: []\nversion: 1\n")
    project.write("fixtures/spare.yaml", "needs: underneath")
    project.write("fixtures/underneath.yaml", "state: {}")
    assert_says(
        found(project, "warning"),
        'craete.yaml: orphan: no case has this cassette (closest: "create")',
        'there is no track "gone"',
        "old-name: orphan",
        "old.yaml: orphan",
        "spare.yaml: orphan",
        "underneath.yaml: orphan",
    )
    assert project.cli("check", "--strict").code == 1


def test_files_that_a_neighbour_uses_are_no_orphans(project):
    project.write("other.yaml", "name: other\ncases: [{name: a, user: hi, given: [theirs]}]")
    project.write("fixtures/theirs.yaml", "needs: base\nstate: {widgets/a: exists}")
    project.write("fixtures/base.yaml", "state: {}")
    project.write("tests/test_a.py", "import replayeval\nSuite('starter', 'extra', given='tested')")
    project.write("fixtures/tested.yaml", "state: {}")
    copy(project, "cassettes/starter/create.yaml", "cassettes/other/a.yaml")
    copy(project, "cassettes/starter/create.yaml", "cassettes/starter/extra.yaml")
    assert found(project, "warning") == []


def test_each_track_needs_its_own_cassette(project):
    project.edit(SUITE, "services:", "tracks: {terse: {system: Be brief.}}\nservices:")
    for name in ("create", "configure"):
        folder = project.path / "cassettes/starter"
        (folder / f"{name}.yaml").rename(folder / f"{name}+terse.yaml")
    assert_says(found(project, "warning"), "belongs to no track", "not recorded yet")


@pytest.mark.parametrize(
    ("expect", "warning"),
    [
        ("{}", "checks nothing"),
        ("{reply: Hello}", "checks nothing"),
        ("{calls: []}", "does nothing would pass"),
        ("{state: {configs/billing: {timeout: 10}}}", "does nothing would pass"),
        ("{state: {configs/other: absent}}", "does nothing would pass"),
        ("{reply: {$not: {$contains: sorry}}}", "does nothing would pass"),
        ("{checks: 'checks.py:quiet'}", "does nothing would pass"),
        ("{calls: [set_timout]}", 'no tool is named "set_timout" (closest: "set_timeout")'),
        ("{calls: [get_config], forbidden: delete_*}", "forbids no tool"),
        ("{state: {configs/billing: {timeout: 11}}}", None),
        ("{state: {configs/billing: absent}}", None),
        ("{calls: [], reply: {$contains: hello}}", None),
        ("{calls: [], reply: {$judge: It greets}}", None),
    ],
)
def test_weak_cases(project, expect, warning):
    project.write("checks.py", "def quiet(run):\n    return len(run.reply) < 80\n")
    add_case(project, f"{{name: new, user: hi, given: billing-exists, expect: {expect}}}")
    assert_says(found(project, "warning"), "not recorded yet", *filter(None, [warning]))


def test_an_own_agents_tools_are_known_from_its_recording(project):
    suite = {k: v for k, v in project.load(SUITE).items() if k not in ("model", "system", "tools")}
    project.write(SUITE, {**suite, "agent": "tools.py:get_config"})
    project.edit(SUITE, "name: set_timeout", "name: set_time")
    assert_says(found(project, "warning"), 'no tool is named "set_time"')


def test_a_python_suite_is_checked_too(project):
    suite = project.load(SUITE)
    suite["cases"][2]["expect"] = {"state": {}}
    project.write("suite.py", f"from replayeval import Suite\nsuite = Suite(**{suite!r})")
    assert_says(found(project, "warning", "suite.py"), 'does nothing would pass "missing"')


def test_a_suite_of_services_alone_serves_tests_beside_its_folder(workspace):
    workspace.write("evals/replayeval.yaml", "name: a\nservices: {config: {url: '${URL}'}}")
    workspace.write("evals/fixtures/tested.yaml", "state: {}")
    workspace.write("tests/test_a.py", "pytest.mark.replayeval('evals', given='tested')")
    workspace.write("evals/cassettes/a/_tests/test_a/test_b.yaml", "format: 1\nruns: []")
    assert found(workspace, "warning", "evals") == []
    workspace.write("evals/cassettes/a/_tests/test_a/test_b.yaml", "format: 1")
    assert_says(found(workspace, "error", "evals"), "runs is missing")


ANCHORED = "x-nothing: &nothing {state: {}}\n"


def test_a_suite_is_read_as_run_reads_it(project):
    project.edit(SUITE, "name: starter\n", f"name: starter\n{ANCHORED}")
    project.edit(SUITE, "name: missing", "name: 007")
    folder = project.path / "cassettes/starter"
    (folder / "missing.yaml").rename(folder / "007.yaml")
    assert project.run().code == 0
    assert found(project, "warning", "--strict") == []


def test_a_key_for_anchors_is_no_mistake_beside_a_real_one(project):
    project.edit(SUITE, "name: starter\n", f"name: starter\n{ANCHORED}")
    add_case(project, "{name: a, user: hi, tgas: x, expect: *nothing}")
    assert_says(found(project, "error"), '"tgas"')
