"""Past a limit, each command refuses quickly and clearly, in little memory."""

import gzip

import brotli
import pytest
import yaml
import zstandard

from replayeval.core import limits
from tests.support.limits import run_capped
from tests.support.projects import rest_suite
from tests.support.shared import ROOT

CASSETTE = "cassettes/config-agent/create-route.yaml"
SERVICE = "cassettes/config-agent/_services/kinto.yaml"
YAML_READERS = [
    ("replayeval.yaml", "run"),
    ("fixtures/billing-exists.yaml", "run"),
    (CASSETTE, "run"),
    (CASSETTE, f"show {CASSETTE}"),
    (SERVICE, "run"),
    (SERVICE, f"serve {SERVICE}"),
    ("vcr.yaml", "import vcr.yaml -o out.yaml"),
]
JSON_READERS = [
    ("a.har", "import a.har -o out.yaml"),
    ("a.har", "learn a.har -o out.yaml"),
    ("result.json", "report result.json"),
]


def assert_refused(project, trials):
    """Each trial is a file, the file whose content it gets, a command and its message."""
    run_capped(f"""
        import os
        from click.testing import CliRunner
        from replayeval.cli.main import main

        os.chdir({str(project.path)!r})
        for name, source, command, message in {trials!r}:
            open(name, "a").close()
            os.rename(name, "kept")
            os.symlink(os.path.abspath(source), name)
            result = CliRunner().invoke(main, command, catch_exceptions=False)
            assert result.exit_code == 2, (source, command, result.output)
            assert message in result.output, (source, command, result.output)
            os.rename("kept", name)
    """)


def test_runaway_files(shipped):
    with (shipped.path / "large").open("wb") as sparse:
        sparse.truncate(limits.FILE_BYTES + 1)
    shipped.write("deep", '{"log": ' + "[" * 200_000 + "]" * 200_000 + "}")
    doubling = (f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
    shipped.write("aliases", "a0: &a0 [x]\n" + "".join(doubling))
    every = {"large": "larger than 256 MB", "deep": "nested"}
    trials = [(n, s, c, m) for n, c in YAML_READERS + JSON_READERS for s, m in every.items()]
    trials += [(name, "aliases", command, "aliases expand") for name, command in YAML_READERS]
    trials += [("result.json", "/dev/zero", "report result.json", "larger than 256 MB")]
    assert_refused(shipped, trials)


def test_compressed_bodies_of_two_gigabytes(workspace):
    block = bytes(1 << 24)
    packer = brotli.Compressor(quality=0)
    flushed = [packer.process(block) + packer.flush() for _ in range(2)]
    bombs = {
        "gzip": gzip.compress(block) * 128,
        "zstd": zstandard.compress(block) * 128,
        "br": flushed[0] + flushed[1] * 127,
    }
    for coding, bomb in bombs.items():
        headers = {"content-encoding": [coding]}
        response = {"status": {"code": 200}, "headers": headers, "body": {"string": bomb}}
        entry = {"request": {"method": "GET", "uri": "http://a.test/"}, "response": response}
        text = yaml.dump({"interactions": [entry]}, Dumper=getattr(yaml, "CDumper", yaml.Dumper))
        workspace.write(coding, text)
    (workspace.path / "packed").write_bytes(bombs["gzip"])
    command = "import vcr.yaml -o out.yaml"
    trials = [("vcr.yaml", coding, command, "more than 64 MB") for coding in bombs]
    assert_refused(workspace, [*trials, ("vcr.yaml", "packed", command, "more than 256 MB")])


AGENT = """
    import contextlib, os
    import httpx

    def run(messages):
        headers = {"Authorization": f"Bearer {os.environ['CONFIG_TOKEN']}"}
        with httpx.Client(base_url=os.environ["CONFIG_URL"], headers=headers) as api:
            for _ in range(int(os.environ.get("REQUESTS", 1))):
                with contextlib.suppress(BaseException):
                    api.get("/configs/a")
        return "Done."
"""


@pytest.fixture
def careless(rest_project):
    """An agent that swallows every error, and a case that would pass on its reply."""
    rest_project.write("agent.py", AGENT)
    case = {"name": "read", "user": "Go", "expect": {"reply": {"$contains": "Done"}}}
    rest_project.write("replayeval.yaml", rest_suite(case, agent="agent.py:run"))
    return rest_project


def test_too_many_requests(careless, monkeypatch):
    assert careless.record().code == 0
    monkeypatch.setattr(limits, "REQUESTS_PER_RUN", 20)
    outcome = careless.run(env={"REQUESTS": "30"})
    assert outcome.verdicts == {"read": "error"}, outcome
    assert "more than 20 requests in one run" in outcome.output


def test_a_live_answer_that_is_too_large(careless, rest, monkeypatch):
    monkeypatch.setattr(limits, "BODY_BYTES", 1 << 20)
    rest.add("/configs", name="a", notes="x" * (2 << 20))
    outcome = careless.record()
    assert outcome.verdicts == {"read": "error"}, outcome
    assert "more than 1 MB" in outcome.output


def test_the_page_states_each_limit():
    page = (ROOT / "docs/limits.md").read_text(encoding="utf-8")
    for name, value in vars(limits).items():
        if name.isupper():
            assert (f"| {value >> 20} MB" if "BYTES" in name else f"| {value:,} ") in page
