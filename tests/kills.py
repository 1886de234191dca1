"""Kill `record` at seeded random points against a real server, and check what `restore` leaves.

    python -m tests.kills            200 kills, on Kinto
    python -m tests.kills 20 --seed 7
    python -m tests.kills 50 --preset vault-kv2

A point is a moment in the traffic: just before or just after the server takes the nth request,
or a few milliseconds after its answer, when the journal or a cassette may be half written.
"""

import argparse
import contextlib
import random
import tempfile
import threading
import time
from pathlib import Path

from example.scripted_model import Call, ScriptedModel
from replayeval.cassette.file import load_cassette
from replayeval.core.http import FRAMING, Response
from replayeval.service.file import load_service_file
from replayeval.traffic.loopback import LoopbackServer
from replayeval.traffic.scope import unintercepted
from tests.services.servers import SERVERS, running
from tests.support.kill_stories import kinto_story, preset_story
from tests.support.kinto import running_kinto
from tests.support.workspace import Workspace

AGENT = """
    import json, os, urllib.request

    def send(method, url, body, headers):
        headers = {"Content-Type": "application/json", **headers}
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(url, data, headers, method=method)
        return json.loads(urllib.request.urlopen(request).read() or "null")

    def run(messages):
        asked = {"model": "scripted", "messages": messages}
        answer = send("POST", os.environ["OPENAI_BASE_URL"] + "/chat/completions", asked, {})
        for call in answer["choices"][0]["message"]["tool_calls"]:
            method, path, body, headers = json.loads(call["function"]["arguments"]).values()
            token = os.environ.get("SERVICE_TOKEN", "")
            headers = {name: text.replace("SERVICE_TOKEN", token) for name, text in headers.items()}
            send(method, os.environ["SERVICE_URL"] + path, body, headers)
        return "Done."
"""


class Rig:
    """A project whose requests reach the server through a relay, which pulls the trigger."""

    def __init__(self, story, workspace):
        self.story, self.workspace = story, workspace
        self._lock = threading.Lock()
        self._seen, self._point, self._fire = 0, None, None

    @contextlib.contextmanager
    def opened(self):
        story = self.story
        self.before = story.dump()
        cases = [{"name": name, "user": name, "given": it} for name, it in story.given.items()]
        suite = {"name": "kills", "agent": "agent.py:run", **story.suite, "cases": cases}
        self.workspace.write("agent.py", AGENT)
        self.workspace.write("replayeval.yaml", suite)
        with LoopbackServer(self._relay) as relay, ScriptedModel(self._script) as model:
            self.env = {**model.env, **story.env, "SERVICE_URL": relay.url}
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
        after = self.story.dump()
        changed = [p for p in {**self.before, **after} if self.before.get(p) != after.get(p)]
        journals = list(self.workspace.path.glob(".replayeval/*.journal"))
        return [*([restored] if restored.code else []), *changed, *journals]

    def _script(self, conversation):
        return [Call("send", request) for request in self.story.requests[conversation.user]]

    def _relay(self, request):
        with self._lock:
            self._seen += 1
            moment = self._point[1] if self._point and self._point[0] == self._seen else None
            if moment == "before":
                self._fire()
                return Response(503)
            with unintercepted():
                answer = self.story.http.request(
                    request.method, request.url, headers=request.headers, content=request.body
                )
            if moment == "after":
                self._fire()
            elif moment == "later":
                threading.Timer(self._seen % 8 / 1000, self._fire).start()
            headers = {name: text for name, text in answer.headers.items() if name not in FRAMING}
            return Response(answer.status_code, headers, answer.content)


@contextlib.contextmanager
def story_on_a_new_server(preset):
    if preset is None:
        with running_kinto() as kinto:
            yield kinto_story(kinto)
    else:
        with running(preset) as server, preset_story(server) as story:
            yield story


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("kills", type=int, nargs="?", default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--preset", choices=SERVERS)
    arguments = parser.parse_args()
    chance, journals = random.Random(arguments.seed), 0
    with (
        story_on_a_new_server(arguments.preset) as story,
        tempfile.TemporaryDirectory() as folder,
        Rig(story, Workspace(Path(folder))).opened() as rig,
    ):
        for number in range(1, arguments.kills + 1):
            point = rig.random_point(chance)
            code, _ = rig.record(point)
            journals += any(Path(folder).glob(".replayeval/*.journal"))
            problems = rig.problems()
            print(f"{number}: {point[1]} request {point[0]}, exit {code}", *problems, flush=True)
            if problems:
                raise SystemExit(1)
    print(f"The server was as before after all {arguments.kills} kills; {journals} left a journal.")


if __name__ == "__main__":
    main()
