"""The examples in the pages on suites and on Python are recorded and replayed."""

import re
import runpy

import pytest

from example.scripted_model import Call
from replayeval import Case, Suite
from replayeval.core.yaml.reader import YamlFile
from replayeval.service.description import ServiceDescription
from replayeval.suite.fault import Fault
from replayeval.suite.service import Service
from tests.support.conversations import careful
from tests.support.shared import ROOT


def examples(page):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(r"(?s)```(?:yaml|python)\n# (.*?)\n(.*?)```", text)


def script(chat):
    if "Never" in (chat.system or "") or (chat.results and chat.results[-1]["status"] < 500):
        return "Done."
    if chat.user.startswith("Create"):
        return Call("create", {"name": "billing"})
    return Call("configure", {"name": "billing", "timeout": 60})


@pytest.fixture
def project(rest_project, model_server):
    model_server.script = script
    for title, text in [*examples("suites.md"), *examples("python.md")]:
        if " " not in title:
            rest_project.write(title, text)
    return rest_project


def test_the_suites_page(project):
    def parts(wanted):
        return [
            YamlFile(ROOT, text).data for title, text in examples("suites.md") if title == wanted
        ]

    suite = project.load("replayeval.yaml")
    suite["cases"] += parts("a case")
    project.write("replayeval.yaml", suite)
    project.write("tracks.yaml", {**suite, "name": "tracks", **parts("more of the suite")[0]})
    for outcome in (project.record(".", "tracks.yaml"), project.run(".", "tracks.yaml")):
        assert "7 of 7 cases passed" in outcome.output, outcome


def test_the_suites_page_names_every_key():
    page = (ROOT / "docs" / "suites.md").read_text(encoding="utf-8")
    connection = Service.model_fields.keys() - ServiceDescription.model_fields.keys()
    keys = {*Suite.model_fields, *Case.model_fields, *Fault.model_fields, *connection}
    assert {key for key in keys if f"`{key}`" not in page} == set()


def test_the_conversations_page(project, model_server):
    def script(conversation):
        if "end_conversation" not in conversation.tools:
            return careful(conversation)
        moves = ["Double it", "Yes", Call("end_conversation", {"outcome": "done"})]
        return moves[len(conversation.messages) // 2]

    model_server.script = script
    cases = [YamlFile(ROOT, text).data for t, text in examples("conversations.md") if t == "a case"]
    project.write("replayeval.yaml", {**project.load("replayeval.yaml"), "cases": cases})
    for outcome in (project.record(), project.run()):
        assert "2 of 2 cases passed" in outcome.output, outcome
    made = {}
    exec(dict(examples("conversations.md"))["in Python"], made)
    assert made["case"] == Case(**cases[0]).model_copy(update={"history": []})


def test_the_python_page(project, capsys):
    project.edit(
        "evals.py", "    cases=chat", '    setup="hooks.py:with_a_backup",\n    cases=chat'
    )
    with project.entered(project.live):
        runpy.run_path("main.py")
    assert capsys.readouterr().out.count("configure ended as pass") == 2
    assert project.run("evals.py:suite").verdicts == {"create": "pass", "configure": "pass"}
