import json
import os
import re
from functools import cache
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from replayeval.authoring.schemas import SCHEMAS, schema_text
from replayeval.core.validation import validate
from replayeval.core.yaml.reader import YamlFile
from replayeval.suite.suite import Suite
from tests.support.shared import ROOT


@cache
def validator(name):
    return Draft202012Validator(json.loads(schema_text(name)))


def read(text):
    return YamlFile(Path("inline.yaml"), text).data


def files_in_the_repository():
    for folder, folders, names in os.walk(ROOT):
        # The files under `adoption` are in that benchmark's own format.
        left_out = r"\..*|node_modules|adoption"
        folders[:] = [name for name in folders if not re.fullmatch(left_out, name)]
        yield from (Path(folder, name) for name in names if name.endswith((".yaml", ".yml")))


@pytest.mark.parametrize("name", SCHEMAS)
def test_the_command_prints_a_valid_schema(workspace, name):
    Draft202012Validator.check_schema(json.loads(workspace.cli("schema", name).output))


def test_every_file_in_the_repository_meets_its_schema():
    by_folder = {"_services": "service", "cassettes": "cassette", "fixtures": "fixture"}
    seen = set()
    for path in files_in_the_repository():
        data, folders = YamlFile(path).data, path.relative_to(ROOT).parts
        by_content = "suite" if "cases" in data else "service"
        name = next((name for key, name in by_folder.items() if key in folders), by_content)
        assert [error.message for error in validator(name).iter_errors(data)] == [], path
        seen.add(name)
    assert seen == {"suite", *by_folder.values()}


def test_short_forms_are_valid():
    suite = read("""
        name: 7
        command: node agent.js
        env: REGION
        services:
          config:
            url: ${URL}
            headers: {Version: 2}
            borrow: configs/*
            generated: {updated: time}
            resources:
              configs: /configs/{name}
              routes:
                path: /routes/{id}
                required: name
                accepts: {weight: integer, note: [string, "null"]}
                references: {config: configs}
                replies: {gone: 404}
        cases:
          - name: 1
            user: 42
            tags: [smoke, 2025]
            given: [base, {configs/a: absent}]
            faults: [{request: PATCH /a, status: timeout, reply_headers: {Retry-After: 0}}]
            expect:
              calls: [get, {name: set, args: {n: {$min: 1, $weight: 2}}, returns: null}]
              state: {configs/a: exists, configs/b: {$absent: true}}
              forbidden: delete_*
              may_change: audit/*
              checks: ["a.py:b", {judge: It is polite}]
          - {name: b, user: hi, given: base, expect: {checks: "a.py:b"}}
    """)
    validate(Suite, suite)
    validator("suite").validate(suite)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("suite", "{name: a, cases: [{name: a, user: hi, expect: {sate: {}}}]}"),
        ("suite", "{name: a, cases: [{name: a, user: hi, given: {configs/a: exist}}]}"),
        ("suite", "{name: a, cases: [{name: a, user: hi, expect: {calls: [{arg: {}}]}}]}"),
        ("suite", "{name: a, services: {a: {url: b, resources: {a: {pth: /a}}}}}"),
        ("fixture", "{configs/a: exists}"),
        ("service", "{resorces: {}}"),
        ("cassette", "{format: 1, runs: [], state: {configs/a: gone}}"),
        ("result", "{format: 1, cases: [{name: a}]}"),
    ],
)
def test_mistakes_are_invalid(name, text):
    assert not validator(name).is_valid(read(text))


def test_a_real_result_is_valid(workspace):
    workspace.cli("init")
    workspace.edit("replayeval.yaml", "{timeout: 60}", "{timeout: 61}")
    assert workspace.cli("run", "--json", "result.json").code == 1
    validator("result").validate(json.loads(workspace.read("result.json")))
