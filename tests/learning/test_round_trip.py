"""Whatever a described service answers, the mock that is learned from it answers too."""

import random

from hypothesis import given, settings
from hypothesis import strategies as st

from replayeval.core.http import Exchange, Request
from replayeval.core.jsontext import loads
from replayeval.learning.learner import learn
from replayeval.service.description import ServiceDescription
from replayeval.service.mock import Mock

NAMES = ["billing", "search", "portal", "mobile", "ingest", "quota"]
WHOLE = {"name": "first", "owner": "ana", "tier": "pro", "limits": {"rate": 5, "burst": 6}}
LEAST = {"name": "second", "owner": "ana"}
ERRORS = [
    {"status": 404, "body": {"error": "no such item: {{id}}"}},
    {"status": 404, "body": {"code": 7, "details": [{"id": "{{id}}"}]}},
    {"status": 410, "text": "nothing here"},
]


@st.composite
def services(draw):
    def one_of(*choices):
        return draw(st.sampled_from(choices))

    id_style, envelope = one_of(None, "uuid", "counter"), one_of(None, "data")
    generated = one_of({}, {"changed": {"style": "time", "when": "write"}})
    kind = {
        "id": "id",
        "generated": {**generated, **({"id": id_style} if id_style else {})},
        "defaults": one_of({}, {"tier": "free"}, {"limits": {"rate": 10}}),
        "required": one_of([], ["owner"]),
        "unique": one_of([], ["name"]),
        "listing": {"order": one_of("$created", "-$created", "-$updated")},
        "routes": {
            "PUT item": {"write": one_of("replace", "merge")},
            "PATCH item": {"write": one_of("merge", "deep_merge")},
        },
        "replies": {
            "missing": one_of(*ERRORS),
            "deleted": one_of(204, {"status": 200, "body": {"deleted": "{{id}}"}}),
            "list": {
                "status": 200,
                "body": one_of("{{items}}", {"rows": "{{items}}", "total": "{{total}}"}),
            },
        },
    }
    slash = one_of("", "/")
    kinds = {"teams": {"path": f"/api/teams/{{id}}{slash}", **kind}}
    if draw(st.booleans()):
        kinds["flags"] = {"path": f"/api/teams/{{team}}/flags/{{id}}{slash}", **kind}
    return ServiceDescription.model_validate({"envelope": envelope, "resources": kinds})


class Client:
    """Sends the same requests to any service, each time with that service's own ids."""

    def __init__(self, description, mock, seed):
        self.kinds, self.mock, self.random = description.resources, mock, random.Random(seed)
        self.made, self.history, self.sources = [], [], []

    def play(self, length):
        # Nothing is learned of a kind, a verb or a field that was only ever turned down.
        for name, kind in self.kinds.items():
            outer = self.made[0][1] if self.made else ()
            self.create(name, outer, WHOLE)
            self.send("PUT", kind.item_path(self.made[-1][1]), kind.wrap(WHOLE))
            self.send("PATCH", kind.item_path(self.made[-1][1]), kind.wrap({"owner": "bob"}))
            self.create(name, outer, LEAST)
            self.send("DELETE", kind.item_path(self.made[-1][1]))
            self.send("PUT", kind.item_path(self.made[-1][1]), kind.wrap(LEAST))
        for _ in range(length):
            name, ids = self.random.choice(self.made)
            action = self.random.choice(
                ["create", "create", "list", "GET", "PUT", "PATCH", "DELETE"]
            )
            if action == "create":
                nests = name == "teams" and "flags" in self.kinds and self.random.random() < 0.6
                self.create(*(("flags", ids) if nests else (name, ids[:-1])))
            elif action == "list":
                self.send("GET", self.kinds[name].collection_path(ids[:-1]))
            else:
                self.use(action, self.kinds[name], ids)
        return self

    def fields(self):
        pick = self.random
        optional = {
            "tier": pick.choice(["pro", "team"]),
            "limits": {pick.choice(["rate", "burst"]): pick.randrange(11, 99)},
        }
        kept = {name: value for name, value in optional.items() if pick.random() < 0.5}
        return {"name": pick.choice(NAMES), "owner": pick.choice(["ana", "bob"]), **kept}

    def create(self, name, outer, fields=None):
        kind, fields = self.kinds[name], dict(fields or self.fields())
        if "id" not in kind.generated:
            fields["id"] = (
                f"{self.random.choice(NAMES) if fields['name'] in NAMES else fields['name']}-one"
            )
        if fields["name"] in NAMES and self.random.random() < 0.15:
            del fields["owner"]
            fields["name"] += f"-{len(self.history)}"  # One fault at a time.
        response = self.send("POST", kind.collection_path(outer), kind.wrap(fields))
        if response.ok:
            self.made.append((name, (*outer, kind.unwrap(loads(response.body))["id"])))
            self.send("GET", kind.item_path(self.made[-1][1]))

    def use(self, method, kind, ids):
        fields = self.fields()
        bodies = {"PUT": fields, "PATCH": dict([self.random.choice(list(fields.items()))])}
        self.send(
            method, kind.item_path(ids), *([kind.wrap(bodies[method])] if method in bodies else [])
        )

    def send(self, method, url, *body):
        request = Request.of_json(method, url, *body) if body else Request(method, url)
        answer = self.mock.answer(request)
        self.history.append(Exchange(request, answer.response))
        self.sources.append(answer.reason or answer.source)
        return answer.response

    def transcript(self):
        """Return the answers, with generated values numbered in order of appearance."""
        lines = []
        for exchange in self.history:
            text = f"{exchange.request} {exchange.response.status} "
            body = exchange.response.body.decode()
            text += repr(_plain(loads(body))) if body[:1] in ("{", "[") else body
            for number, (_, ids) in enumerate(self.made):
                text = text.replace(ids[-1], f"<{number}>") if len(str(ids[-1])) > 30 else text
            lines.append(text)
        return lines


def _plain(value):
    if isinstance(value, dict):
        return {key: key if key == "changed" else _plain(value[key]) for key in sorted(value)}
    return [_plain(item) for item in value] if isinstance(value, list) else value


@settings(max_examples=40, derandomize=True, database=None, deadline=None)
@given(services(), st.integers(0, 1000), st.integers(0, 40))
def test_a_history_is_reproduced_by_what_is_learned_from_it(service, seed, length):
    real = Client(service, Mock(service), seed).play(length)
    assert set(real.sources) == {"derived"}

    lesson = learn({"history": real.history}, ServiceDescription())
    learned = Mock(ServiceDescription.model_validate(lesson.settings), defer_doubts=True)
    again = Client(service, learned, seed).play(length)

    assert set(again.sources) == {"derived"}
    assert again.transcript() == real.transcript()
