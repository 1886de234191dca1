"""Damaged files, through the commands that read them: a result or a clear error, no traceback.

REPLAYEVAL_FUZZ sets how many files each test tries.
"""

import copy
import json
import os
import random
import textwrap

import pytest

from replayeval.core.yaml.reader import YamlFile
from replayeval.core.yaml.writer import dump_yaml
from tests.support.har import TRAFFIC, har

ROUNDS = int(os.environ.get("REPLAYEVAL_FUZZ", 12))
TEXTS = ["", " ", "/", "a/b/c", "configs/", "configs/%", "%zz", "{", "{}", "/{a}/{a}", "{{x|y}}"]
TEXTS += ["${", "${A:-", "\0", "\ud800", "é\n", "²", "x" * 300, "*", "(", "a:b", "a.py:b", "$x"]
TEXTS += ["absent", "exists", "http://[", "http://a:b", "GET", "GET /", "GET //[", "$id_of", "a..b"]
VALUES = [None, True, 0, -1, 1.5, 10**30, 1e308, [], {}, [[]], [None], [{}], {"a": None}, *TEXTS]
VALUES += [{"$id_of": 1}, {"$id_of": "configs/none"}, {"$regex": "("}, {"$literal": {"$x": 1}}]

# What the example does not use.
MORE_OF_THE_SUITE = """
      - name: more
        history: [{role: user, content: Hi}, {role: assistant, content: Hello}]
        user: [{type: text, text: Go}]
        tags: [a]
        metadata: {a: 1}
        repeat: 2
        rubric: {fail_threshold: 0.5}
        faults: [{request: GET /collections/*, status: 503}]
        given: [billing-exists, {routes/a: {config: {$id_of: configs/billing}}}]
        expect:
          calls: [{name: configure, args: {a: {$near: 6, $within: 10%}}, returns: {$contains: a}}]
          order: strict
          may_change: [configs/*.owner]
          forbidden: [delete_*]
          checks: [{judge: It is polite.}, json:dumps]
    volatile: ['[0-9]{13}']
    ignore: [telemetry.test, 'https://a.test/b']
    env: [REGION=eu, ZONE]
    params: {top_p: null}
    timeout: 20
"""

SUITE, FIXTURE = "replayeval.yaml", "fixtures/search-uses-billing.yaml"
CASSETTE = "cassettes/config-agent/create-route.yaml"
SERVICE = "cassettes/config-agent/_services/kinto.yaml"
RUN = "run --case create-route --junit out.xml --html out.html"
READERS = {
    SUITE: ["run", "check", "accept --dry-run", "probe --dry-run"],
    FIXTURE: [RUN, "check"],
    CASSETTE: [RUN, f"show {CASSETTE}", "accept --dry-run", f"learn {CASSETTE} -o out.yaml"],
    SERVICE: [RUN, "probe --dry-run", f"learn traffic.har -o {SERVICE}"],
    "traffic.har": ["learn traffic.har -o out.yaml", "import traffic.har -o out.yaml"],
    "result.json": [
        "report result.json --html out.html --junit out.xml --markdown out.md",
        "run --case greet --baseline result.json",
    ],
}


def places(value):
    """Yield each collection in a value with each of its keys."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def walk(value, chance):
    key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
    goes_on = isinstance(value[key], dict | list) and value[key] and chance.random() < 0.9
    return walk(value[key], chance) if goes_on else (value, key)


def damaged(data, dump, chance):
    data = copy.deepcopy(data)
    everywhere = list(places(data))
    # Half the time by walking down, or the long parts of a file would get every blow.
    holder, key = chance.choice(everywhere) if chance.random() < 0.5 else walk(data, chance)
    other, other_key = chance.choice(everywhere)
    match chance.randrange(8):
        case 0:
            del holder[key]
        case 1:
            holder[key] = copy.deepcopy(other[other_key])
        case 2 if isinstance(holder, dict):
            holder[chance.choice(TEXTS)] = holder.pop(key)
        case 3 if isinstance(text := holder[key], str):
            cut = chance.randint(0, len(text))
            holder[key] = text[:cut] + chance.choice(TEXTS) + text[cut + 1 :]
        case 4:
            text = dump(data)
            cut = chance.randrange(len(text))
            return text[:cut] + chance.choice('\n\t:-&*["') + text[cut + chance.randrange(200) :]
        case _:
            holder[key] = chance.choice(VALUES)
    return dump(data)


def attempts(project, name, rounds):
    """Leave the file damaged in another way before yielding each command that reads it."""
    project.write("traffic.har", har(TRAFFIC))
    if name == SUITE:
        project.write(SUITE, project.read(SUITE) + textwrap.dedent(MORE_OF_THE_SUITE))
        assert project.cli("run").code == 3  # It loads, and only lacks a cassette.
    if name == "result.json":
        project.edit("fixtures/billing-exists.yaml", "30", "31")  # So that it holds a failure.
        project.cli("run", "--json", name)
    data = YamlFile(project.path / name).data
    for seed in rounds:
        text = damaged(data, dump_yaml if "yaml" in name else json.dumps, random.Random(seed))
        (project.path / name).write_bytes(text.encode("utf-8", "backslashreplace"))
        (project.path / "out.yaml").unlink(missing_ok=True)
        yield seed, READERS[name][seed % len(READERS[name])].split()


@pytest.mark.parametrize("name", READERS)
@pytest.mark.slow
def test_a_damaged_file_gives_a_result_or_a_clear_error(shipped, name):
    for seed, command in attempts(shipped, name, range(ROUNDS)):
        outcome = shipped.cli(*command)
        assert outcome.code in (0, 1, 2, 3) and "Usage:" not in outcome.output, (seed, outcome)
        assert "Traceback" not in outcome.output, (seed, outcome)
