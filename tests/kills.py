"""Kill `record` at seeded random points against a real Kinto, and check what `restore` leaves.

    python -m tests.kills            200 kills
    python -m tests.kills 20 --seed 7

A point is a moment in the traffic: just before or just after Kinto takes the nth request, or a
few milliseconds after its answer, when the journal or a cassette may be half written.
"""

import argparse
import contextlib
import random
import tempfile
import threading
import time
from pathlib import Path

import httpx

from example.scripted_model import Call, ScriptedModel
from replayeval.cassette.file import load_cassette
from replayeval.core.http import Response
from replayeval.service.file import load_service_file
from replayeval.traffic.loopback import LoopbackServer
from replayeval.traffic.scope import unintercepted
from tests.support.kinto import running_kinto
from tests.support.workspace import Workspace

AGENT = """
    import json, os, urllib.request

    def send(method, url, body, headers):
        headers = {"Content-Type": "application/json", **headers}
        request = urllib.request.Request(url, json.dumps(body).encode(), headers, method=method)
        return json.load(urllib.request.urlopen(request))

    def run(messages):
        asked = {"model": "scripted", "messages": messages}
        answer = send("POST", os.environ["OPENAI_BASE_URL"] + "/chat/completions", asked, {})
        for call in answer["choices"][0]["message"]["tool_calls"]:
            method, path, data = json.loads(call["function"]["arguments"]).values()
            login = {"Authorization": os.environ["KINTO_AUTH"]}
            send(method, os.environ["KINTO_URL"] + path, {"data": data}, login)
        return "Done."
"""
REQUESTS = {
    "create": [
        ("PUT", "/collections/made", {"timeout": 1}),
        ("POST", "/collections/made/records", {"name": "eu"}),
        ("POST", "/collections/prod/records", {"name": "ours"}),
        ("PUT", "/collections/lent", {"timeout": 2}),
    ],
    "change": [
        ("PATCH", "/collections/lent", {"added": True}),
        ("DELETE", "/collections/seeded", {}),
        ("DELETE", "/collections/lent", {}),
    ],
}
SUITE = {
    "name": "kills",
    "agent": "agent.py:run",
    "services": {
        "kinto": {
            "url": "${KINTO_URL}",
            "headers": {"Authorization": "${KINTO_AUTH}"},
            "envelope": "data",
            "borrow": ["collections/lent"],
            "resources": {
                "collections": {"path": "/collections/{name}", "create": "PUT"},
                "records": {"path": "/collections/{name}/records/{id}", "key": "name"},
            },
        }
    },
    "cases": [
        {"name": "create", "user": "create", "given": {"collections/lent": "absent"}},
        {
            "name": "change",
            "user": "change",
            "given": {"collections/lent": {"timeout": 5}, "records/seeded/us": {"rate": 2}},
        },
    ],
}


def script(conversation):
    requests = REQUESTS[conversation.user]
    return [Call("send", {"method": m, "path": p, "data": d}) for m, p, d in requests]


class Rig:
    """A project whose requests reach Kinto through a relay, which pulls the trigger."""

    def __init__(self, kinto, workspace):
        self.kinto, self.workspace = kinto, workspace
        self._lock = threading.Lock()
        self._seen, self._point, self._fire = 0, None, None

    @contextlib.contextmanager
    def opened(self):
        self.kinto.put("/collections/prod", {"timeout": 10})
        self.kinto.put("/collections/prod/records/theirs", {"name": "theirs"})
        readers = {"read": ["system.Everyone"]}
        self.kinto.put("/collections/lent", {"owner": "ops"}, permissions=readers)
        self.before = self.kinto.snapshot()
        self.workspace.write("agent.py", AGENT)
        self.workspace.write("replayeval.yaml", SUITE)
        with LoopbackServer(self._relay) as relay, ScriptedModel(script) as model:
            auth = self.kinto.headers["Authorization"]
            self.env = {**model.env, "KINTO_URL": relay.url, "KINTO_AUTH": auth}
            whole = self.record()
            assert whole[0] == 0, whole[1]
            self.length = self._seen
            yield self

    def record(self, point=None, signals=()):
        """Return the exit code and output of a `record` that gets these signals, or is killed."""
        for path in self.workspace.path.glob("cassettes/**/*.yaml"):
            path.unlink()
        with self.workspace.start("record", env=self.env) as process:

            def fire():
                for number in signals:
                    process.send_signal(number)
                    time.sleep(0.02)
                if not signals:
                    process.kill()

            self._seen, self._point, self._fire = 0, point, fire
            output = process.communicate(timeout=240)[0]
        with self._lock:  # A request that is still on its way arrives first.
            self._point = None
        return process.returncode, output

    def random_point(self, chance):
        return chance.randrange(self.length) + 1, chance.choice(["before", "after", "later"])

    def problems(self):
        """Run `restore`, and return what is not as it should be."""
        restored = self.workspace.cli("restore", env=self.env)
        for path in self.workspace.path.glob("cassettes/**/*.yaml"):
            (load_service_file if path.parent.name == "_services" else load_cassette)(path)
        after = self.kinto.snapshot()
        changed = [p for p in {**self.before, **after} if self.before.get(p) != after.get(p)]
        journals = list(self.workspace.path.glob(".replayeval/*.journal"))
        return [*([restored] if restored.code else []), *changed, *journals]

    def _relay(self, request):
        with self._lock:
            self._seen += 1
            moment = self._point[1] if self._point and self._point[0] == self._seen else None
            if moment == "before":
                self._fire()
                return Response(503)
            with unintercepted():
                url = httpx.URL(self.kinto.bucket_url + request.url)
                headers = dict(request.headers)
                answer = self.kinto.client.request(
                    request.method, url, headers=headers, content=request.body
                )
            if moment == "after":
                self._fire()
            elif moment == "later":
                threading.Timer(self._seen % 8 / 1000, self._fire).start()
            return Response(
                answer.status_code, {"content-type": "application/json"}, answer.content
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("kills", type=int, nargs="?", default=200)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    chance, journals = random.Random(arguments.seed), 0
    with (
        running_kinto() as kinto,
        tempfile.TemporaryDirectory() as folder,
        Rig(kinto, Workspace(Path(folder))).opened() as rig,
    ):
        for number in range(1, arguments.kills + 1):
            point = rig.random_point(chance)
            code, _ = rig.record(point)
            journals += any(Path(folder).glob(".replayeval/*.journal"))
            problems = rig.problems()
            print(f"{number}: {point[1]} request {point[0]}, exit {code}", *problems, flush=True)
            if problems:
                raise SystemExit(1)
    print(f"Kinto was as before after all {arguments.kills} kills; {journals} left a journal.")


if __name__ == "__main__":
    main()
