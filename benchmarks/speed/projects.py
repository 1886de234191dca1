"""The projects that are timed. Recorded cases are copied under other tickets to make more."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import yaml

from benchmarks.speed.case.prompt import SYSTEM
from example.scripted_model import Call, ScriptedModel
from replayeval.core.yaml.writer import dump_yaml
from tests.support.model import in_turn
from tests.support.rest import RESOURCES, RestService

REPLAYEVAL = [str(Path(sys.executable).with_name("replayeval"))]
AGENTS = {
    "own": {"agent": "agent.py:run"},
    "loop": {"model": "openai:gpt-5-mini", "system": SYSTEM, "tools": "tools.py:TOOLS"},
}
SCRIPT = in_turn(
    Call("inspect_config", {"name": "billing"}),
    Call("configure", {"name": "billing", "timeout": 60}),
    "It is 60 seconds now.",
)
SERVICES = {"config": {"url": "${CONFIG_URL}", "resources": RESOURCES}}
FIXTURE = {"configs/billing": {"owner": "payments"}, "routes/checkout": {"config": "billing"}}


def _case(number):
    return {
        "name": f"t{number}",
        "given": "billing",
        "user": f"Ticket T{number:05}: set billing's timeout to 60",
        "expect": {
            "calls": [{"name": "configure", "args": {"name": "billing", "timeout": 60}}],
            "state": {"configs/billing": {"timeout": 60}},
        },
    }


class Projects:
    def __init__(self, folder):
        self.folder = folder
        shutil.copytree(Path(__file__).with_name("case"), folder, dirs_exist_ok=True)
        self._write("fixtures/billing.yaml", {"state": FIXTURE})

    @contextlib.contextmanager
    def servers(self):
        """Start the service and the model, and point `self.environment` at them."""
        with RestService() as service, ScriptedModel(SCRIPT) as model:
            self._live = {**model.env, "CONFIG_URL": service.url}
            self.environment = {**os.environ, **self._live}
            yield service

    def build(self, *, recorded_cases, compared_cases, most_cases, bulk):
        with self.servers() as service:
            (self.folder / "variables.json").write_text(json.dumps(self._live))
            for agent in AGENTS:
                # Not one and its copies, since replayeval parses a line that files share only once.
                self._run(*REPLAYEVAL, "record", self.suite(agent, recorded_cases))
            self._copy("cassettes/own/t{}.yaml", compared_cases, recorded_cases)
            self._copy("cassettes/loop/t{}.yaml", most_cases, recorded_cases)
            self._record_bulk(bulk)
            for peer in ("vcrpy", "cassetter"):
                service.items.clear()
                service.add("/configs", name="billing", owner="payments")
                service.add("/routes", name="checkout", config="billing", weight=1)
                self._run(sys.executable, "peer.py", peer, "1", "record")
                self._copy(f"{peer}/{{}}.yaml", compared_cases)
        recorded = yaml.safe_load((self.folder / "vcrpy/0.yaml").read_text())["interactions"]
        bodies = [entry["response"]["body"]["string"] for entry in recorded]
        (self.folder / "floor.json").write_text(json.dumps(bodies))

    def suite(self, agent, cases, name=None):
        """Write a suite. Its name, by default the agent's, says where its cassettes are."""
        suite = {"name": name or agent, **AGENTS[agent], "services": SERVICES}
        listed = [_case(number) for number in range(cases)]
        return self._write(f"{suite['name']}-{cases}.yaml", {**suite, "cases": listed})

    def bulk_suite(self, name, *, requests, cases=1, resources=100):
        state = {f"configs/c{number}": {"owner": "ops"} for number in range(resources)}
        self._write(f"fixtures/{resources}.yaml", {"state": state})
        # Some of these suites write what their cassette never saw, which is otherwise stale.
        expect = {"calls": [], "may_change": ["configs/*"]}
        case = {"given": str(resources), "user": str(requests), "expect": expect}
        listed = [{"name": f"{name}{number}", **case} for number in range(cases)]
        suite = {"name": "bulk", "agent": "bulk.py:run", "services": SERVICES, "cases": listed}
        return self._write(f"bulk-{name}.yaml", {**suite, "timeout": 3600})

    def har(self, exchanges):
        """Write a history of creates, reads, updates and deletes on a REST service."""
        entries = []
        service = RestService()
        with service:
            for number in range(exchanges // 5):
                path = f"/routes/{number + 1}"
                for method, target, body in (
                    ("POST", "/routes", {"name": f"r{number}", "weight": number}),
                    ("PATCH", path, {"weight": number + 1}),
                    ("GET", path, None),
                    ("DELETE", path, None) if number % 2 else ("PATCH", path, {"note": "x"}),
                    ("GET", path, None),
                ):
                    status, reply = service.answer(method, target, body or {})
                    entries.append(_har_entry(method, target, body, status, reply))
        (self.folder / f"{exchanges}.har").write_text(json.dumps({"log": {"entries": entries}}))
        return f"{exchanges}.har"

    def _record_bulk(self, bulk):
        for name, requests in (("none", 0), ("short", 100), ("long", bulk)):
            self._run(*REPLAYEVAL, "record", self.bulk_suite(name, requests=requests))
        self._copy("cassettes/bulk/short{}.yaml", bulk // 100)
        # With no recorded exchange, every answer comes from the state.
        for name in ("few", "many", "idle"):
            shutil.copy(*(self.folder / f"cassettes/bulk/{n}0.yaml" for n in ("none", name)))

    def _copy(self, pattern, count, originals=1):
        for number in range(originals, count):
            original = number % originals
            text = (self.folder / pattern.format(original)).read_text()
            copy = text.replace(f"T{original:05}", f"T{number:05}")
            (self.folder / pattern.format(number)).write_text(copy)

    def _write(self, name, value):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(dump_yaml(value))
        return name

    def _run(self, *command):
        done = subprocess.run(
            command, cwd=self.folder, env=self.environment, capture_output=True, text=True
        )
        if done.returncode:
            raise SystemExit(f"{' '.join(command)} failed:\n{done.stdout}{done.stderr}")


def _har_entry(method, target, body, status, reply):
    headers = [{"name": "Content-Type", "value": "application/json"}]
    request = {"method": method, "url": f"http://service.test{target}", "headers": headers}
    if body:
        request["postData"] = {"mimeType": "application/json", "text": json.dumps(body)}
    content = {"mimeType": "application/json", "text": "" if reply is None else json.dumps(reply)}
    return {
        "request": request,
        "response": {"status": status, "headers": headers, "content": content},
    }
