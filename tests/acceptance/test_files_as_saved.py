"""The shipped example gives the same result however its files were saved, typed or reached."""

import base64
import gzip
import json
import os
import shutil

import pytest
import yaml

from example.scripted_model import Call
from replayeval.core.yaml.reader import YamlFile
from tests.support.har import TRAFFIC, har
from tests.support.model import in_turn
from tests.support.projects import CONFIGURE, rest_suite
from tests.support.workspace import Workspace


def as_json(text):
    return json.dumps(YamlFile(None, text).data, indent="\t").encode()


SAVINGS = {
    "byte-order mark and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 without a mark": lambda text: text.encode("utf-16-be"),
    "document markers": lambda text: f"%YAML 1.2\n---\n{text}...\n".encode(),
    "no final newline": lambda text: text.rstrip().encode(),
    "through PyYAML": lambda text: yaml.safe_dump(yaml.safe_load(text), width=40).encode(),
    "JSON": as_json,
}


def assert_passes(outcome):
    assert (outcome.code, len(outcome.cases)) == (0, 7), outcome


@pytest.mark.parametrize("saving", SAVINGS)
def test_every_file_saved_another_way(shipped, saving):
    for path in shipped.path.rglob("*.yaml"):
        path.write_bytes(SAVINGS[saving](path.read_text(encoding="utf-8")))
    assert_passes(shipped.run())
    checked = shipped.cli("check")
    assert checked.code == 0, checked


def test_other_file_names(shipped):
    for name in ("replayeval", "fixtures/billing-exists"):
        (shipped.path / f"{name}.yaml").rename(shipped.path / f"{name}.yml")
    (shipped.path / "fixtures/search-uses-billing.yaml").rename(
        shipped.path / "fixtures/e\u0301.YAML"
    )
    shipped.edit("replayeval.yml", "search-uses-billing", "é")
    shipped.edit("replayeval.yml", "example/tools.py:", ".\\example\\tools.py::")
    assert_passes(shipped.run())


def test_anchors_have_a_place_in_suites_fixtures_and_service_files(shipped):
    shipped.edit("replayeval.yaml", "configs/billing: absent", "<<: *gone")
    shipped.edit("replayeval.yaml", "\nname:", "\nx-gone: &gone {configs/billing: absent}\nname:")
    fixture = ".base/a: &base {timeout: 30, owner: payments}\nstate: {configs/billing: *base}"
    shipped.write("fixtures/billing-exists.yaml", fixture)
    shipped.edit("cassettes/config-agent/_services/kinto.yaml", "format: 1", "format: 1\nx-a: 1")
    assert_passes(shipped.run())


def test_keys_left_blank(shipped):
    blanks = "".join(f"    {key}:\n" for key in ("given", "tags", "description", "faults", "after"))
    shipped.edit("replayeval.yaml", "    user: Hey\n", f"    user: Hey\n{blanks}")
    shipped.edit("replayeval.yaml", "      calls: []\n", "      calls: []\n      forbidden:\n")
    shipped.edit("replayeval.yaml", "\ncases:", "    borrow:\nignore:\nparams:\ncases:")
    shipped.edit("fixtures/billing-exists.yaml", "state:", "needs:\nstate:")
    assert_passes(shipped.run())


@pytest.mark.parametrize(
    ("expect", "message"),
    [("", "checks nothing"), ("{calls: , forbidden: }", "this has no value; write calls: []")],
)
def test_a_blank_check_is_never_taken_for_a_check(shipped, expect, message):
    blank = f"cases:\n  - name: blank\n    user: Hi\n    expect: {expect}\n"
    shipped.edit("replayeval.yaml", "cases:\n", blank)
    outcome = shipped.run()
    assert (outcome.code, message in outcome.output) == (2, True), outcome


def test_from_another_folder_through_a_link_in_the_c_locale(shipped, tmp_path):
    moved = shutil.move(shipped.path, tmp_path / "mes données [2]")
    (tmp_path / "else").mkdir()
    elsewhere = Workspace(tmp_path / "else")
    (elsewhere.path / "folder").symlink_to(moved, target_is_directory=True)
    (elsewhere.path / "linked.yaml").symlink_to(moved / "replayeval.yaml")
    for argument in ("folder/", "linked.yaml", f"../{moved.name}/replayeval.yaml"):
        assert_passes(elsewhere.run(argument))

    Workspace(moved).edit("replayeval.yaml", "user: Hey", "user: Hé ✓")
    for path in (moved, *moved.rglob("*")):
        path.chmod(0o555)
    before = Workspace(moved).files()
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    outcome = elsewhere.process("run", os.fspath(moved), "--html", "r.html", env=ascii_only)
    assert (outcome.code, "Traceback" in outcome.output) == (3, False), outcome
    assert "Hé ✓" in elsewhere.read("r.html")
    assert Workspace(moved).files() == before


def test_names_and_values_that_yaml_or_a_url_could_change(rest_project, rest, model_server):
    rest_project.live["CONFIG_URL"] += "/"
    service = {"url": "${CONFIG_URL}/", "headers": {"Authorization": "Bearer ${CONFIG_TOKEN}\n"}}
    rest_project.write("replayeval.yaml", rest_suite(service=service))
    cases = """cases:
      - name: 007
        tags: 2024
        given: [2024]
        user: 0042
        expect:
          state:
            /configs/42/: {timeout: 60, country: "no", since: "2023-05-15", "404": "12:30"}
            configs/é b?#: exists
    """
    rest_project.edit("replayeval.yaml", "cases: []\n", cases)
    fields = "{country: no, since: 2023-05-15, 404: 12:30}"
    rest_project.write(
        "fixtures/2024.yaml", f"state:\n  configs/42: {fields}\n  configs/é b?#: exists"
    )
    model_server.script = in_turn(Call("configure", {"name": "42", "timeout": 60}), "Done.")
    recorded = rest_project.record()
    assert recorded.verdicts == {"007": "pass"}, recorded
    assert model_server.requests[0]["messages"][-1]["content"] == "0042"
    assert rest.snapshot() == {}
    assert rest_project.run("--case", "007", "--tag", "2024").verdicts == {"007": "pass"}


@pytest.mark.parametrize("blocked", [".replayeval", "cassettes"])
def test_recording_where_nothing_can_be_written(rest_project, rest, model_server, blocked):
    rest_project.write(blocked, "A file in the folder's place stops root too.")
    rest_project.write("replayeval.yaml", rest_suite(CONFIGURE))
    model_server.script = in_turn(Call("configure", {"name": "billing", "timeout": 60}), "Done.")
    outcome = rest_project.record()
    assert outcome.code in (1, 2) and blocked in outcome.output, outcome
    assert rest.snapshot() == {}


def test_a_har_file_out_of_order_with_a_body_left_compressed(workspace):
    data = json.loads(har(TRAFFIC))
    entries = data["log"]["entries"]
    for second, entry in enumerate(entries):
        entry["startedDateTime"] = f"2025-01-01T00:00:0{second}.000Z"
    workspace.write("clean.har", json.dumps(data))
    content = entries[1]["response"]["content"]
    packed = base64.b64encode(gzip.compress(content["text"].encode())).decode()
    content |= {"text": packed, "encoding": "base64"}
    entries.reverse()
    (workspace.path / "odd.HAR").write_text(json.dumps(data, indent=1), encoding="utf-16")
    for name in ("clean.har", "odd.HAR"):
        assert workspace.cli("import", name, "-o", f"{name}.yaml").code == 0
    assert workspace.read("odd.HAR.yaml") == workspace.read("clean.har.yaml")
