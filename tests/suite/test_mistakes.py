"""Every mistake in a suite or fixture is exit 2, with its file, line and cause."""

import pytest

SUITE = """\
name: demo
model: openai:gpt-5-mini
services:
  config:
    url: ${CONFIG_URL}
    resources:
      configs: /configs/{name}
      flags: /configs/{name}/flags/{key}
cases:
  - name: first
    user: Hi
    given: [base]
    expect:
      state:
        configs/a: {timeout: 60}
  - name: second
    after: first
    user: And now?
    expect: {calls: []}
"""


@pytest.fixture
def project(workspace):
    workspace.write("replayeval.yaml", SUITE)
    workspace.write("fixtures/base.yaml", "needs: [other]\nstate:\n  configs/a: exists\n")
    workspace.write("fixtures/other.yml", "state:\n  configs/b: absent\n")
    return workspace


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "      state:",
            "      sate:",
            ':14: unknown key "sate" under cases[0].expect (closest: "state")',
        ),
        (
            "resources:",
            "resource:",
            ':6: unknown key "resource" under services.config (closest: "resources")',
        ),
        ("configs/a: {", "config/a: {", ':15: unknown resource kind "config" (closest: "configs")'),
        ("configs/a: {", "flags/a: {", ':15: "flags/a" must have the form flags/NAME/KEY'),
        ("[base]", "[bass]", ':12: unknown fixture "bass" (closest: "base")'),
        ("[base]", "{configs/a: }", ":12: configs/a has no value; it must be absent, exists"),
        ("[base]", "{configs/a: absent, flags/a/x: exists}", ":12: flags/a/x cannot exist while"),
        (
            "[base]",
            "{configs/a: {x: {$id_of: configs/z}}}",
            ":12: configs/a needs the id of configs/z",
        ),
        ("[base]", "{configs/a: {x: {$id_of: configs/a}}}", ":12: these need each other's ids"),
        ("after: first", "after: frist", ':17: unknown case "frist" (closest: "first")'),
        ("    user: Hi", "    user: Hi\n    after: second", "in a cycle: first -> second -> first"),
        ("name: second", "name: first", ':16: a second case named "first"'),
        (
            "{timeout: 60}",
            "{timeout: {$regex: '6.'}}",
            ':15: "second" comes after "first" and inherits',
        ),
        ("{calls: []}", "{reply: Hello}", ':19: the case "second" checks nothing'),
        ("    user: And now?\n", "", ':16: case "second" needs `user`'),
        ("model: openai:", "model: opnai:", ':2: unknown provider "opnai" (closest: "openai")'),
        ("model: openai:gpt-5-mini", "agent: nowhere.py:run", ":2: there is no file nowhere.py"),
        (
            "model: openai:gpt-5-mini",
            "agent: json:lods",
            ':2: json has no "lods" (closest: "loads")',
        ),
        ("name: demo", "name: demo\nagent: json:loads", ":3: `agent` stands in place of `model`"),
        ("name: demo", "name: demo\nenv: [A, =b]", ':2: env takes NAME or NAME=value, not "=b"'),
        ("name: demo", "name: demo\nformat: 2", ":2: written in format 2"),
        ("name: demo", "name: demo\nvolatile: ['(']", ":2: not a regular expression"),
        ("${CONFIG_URL}", "localhost:80", ":5: localhost:80 must give a URL"),
        ("    user: Hi", "    user:\xa0Hi", ":11: a no-break space"),
        ("    user: Hi", "    user\u200b: Hi", r':11: unknown key "user\u200b"'),
        ("{timeout: 60}", "{timeout:60}", ':15: "timeout:60" is not a key with a value'),
        ("{timeout: 60}", "{a: Hi, there , b: 1}", ':15: "there" is not a key with a value'),
        ("given: [base]", "given: {}\n      configs/a: exists", "Remove the {} on line 12"),
        ("${CONFIG_URL}", "$CONFIG_URL", "write a variable as ${NAME}"),
        ("name: demo", "```yaml\nname: demo", ":1: a Markdown fence"),
        ("    user: Hi", "    user: Hi\n    user: Ho", ':12: duplicate key "user"'),
    ],
)
def test_in_a_suite(project, old, new, message):
    project.edit("replayeval.yaml", old, new)
    outcome = project.run()
    assert outcome.code == 2
    assert message in outcome.output


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("needs: base", "other.yml:1: fixtures need each other in a cycle: base -> other -> base"),
        ("configs/b: absent", 'other.yml:1: the address "configs/b" belongs under `state:`'),
        ("state:\n  confgs/b: absent", 'other.yml:2: unknown resource kind "confgs"'),
        ("stat: {}", 'other.yml:1: unknown key "stat" (closest: "state")'),
    ],
)
def test_in_a_fixture(project, content, message):
    project.write("fixtures/other.yml", content)
    outcome = project.run()
    assert outcome.code == 2
    assert message in outcome.output


def test_in_imported_code(project):
    project.edit("replayeval.yaml", "name: demo", "name: demo\ntools: tools.py:TOOLS")
    project.write("tools.py", "import os\n\nREGION = os.environ['REGION']\nTOOLS = []\n")
    assert "tools.py:3: cannot be imported: KeyError: 'REGION'" in project.run().output
    project.edit("replayeval.yaml", "name: demo", "name: demo\nenv: [REGION=eu]")
    assert project.run().verdicts == {"first": "stale", "second": "stale"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--case", "first", "--case", "secnd"], 'there is no case "secnd" (closest: "second")'),
        (["--tag", "slow"], 'there is no tag "slow"'),
        (["suite.yaml"], "there is no suite suite.yaml"),
        (["first"], "there is no suite first; a case is --case first"),
        (["fixtures"], "there is no replayeval.yaml in"),
    ],
)
def test_in_a_command(project, arguments, message):
    outcome = project.run(*arguments)
    assert outcome.code == 2
    assert message in outcome.output
