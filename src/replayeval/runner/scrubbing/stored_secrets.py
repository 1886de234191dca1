"""The values that a service keeps as secrets, such as all of Vault's, whatever they are called.

The service's adapter says which they are. One is no secret if it stands in the suite or a fixture,
or if the model had put it in a tool's arguments before the service showed it. So the order matters,
and each request is looked at when it is made.
"""

from __future__ import annotations

import copy
import re
from collections.abc import Iterable, Iterator, Mapping

from replayeval.adapters.adapter import Adapter
from replayeval.adapters.bodies import json_in
from replayeval.core.http import Request, Response
from replayeval.core.jsontext import Json, loads_container
from replayeval.core.secrets.redaction import Redactor
from replayeval.core.secrets.shapes import to_base64
from replayeval.core.secrets.values import is_not_a_value, values_in
from replayeval.runner.case.ledger import Ledger, ModelEntry
from replayeval.runner.loading.project import Job
from replayeval.runner.scrubbing.suite_secrets import Literals
from replayeval.runner.services.stage import Stage
from replayeval.service.state import Address, Answer, Document, State

_SETTING = re.compile(r"\s*(?:export )?(?P<name>[\w.-]+)\s*(?:=|: )\s*([\"']?)(?P<value>.*?)\2\s*")


class StoredSecrets:
    """Watches one run's requests, answers and state, and tells its redactor of these secrets."""

    def __init__(self, job: Job, stage: Stage, ledger: Ledger, redactor: Redactor) -> None:
        self._job, self._stage, self._ledger, self._redactor = job, stage, ledger, redactor
        self._adapters = {
            service: adapter
            for service, adapter in stage.catalog.adapters.items()
            if type(adapter).secrets is not Adapter.secrets
        }
        """The adapters of the services that keep any secrets."""
        self._judged: set[tuple[str, str]] = set()
        """Each name and value that has been decided on. The first decision stands."""
        stage.watcher = self if self._adapters else None

    def in_request(self, service: str, request: Request) -> None:
        """Notice what a write is about to store, so that not even the mock gets to hold it."""
        adapter = self._adapters.get(service)
        if adapter and (meaning := adapter.meaning(request)):
            created = [(group.item("new"), fields) for group, fields in meaning.creates]
            for address, fields in (*meaning.writes.items(), *created):
                self._notice(adapter.secrets(address, fields), fields)

    def in_answer(self, service: str, request: Request, answer: Answer) -> None:
        self.in_state(self._stage.catalog.qualified(service, answer.changes))
        adapter, response = self._adapters.get(service), answer.response
        if adapter and isinstance(response, Response):
            self._notice(adapter.secrets_in_answer(request, response), json_in(response))

    def in_state(self, changes: Mapping[Address, Document | None] | None = None) -> None:
        """Notice what has been found on the services so far, and these changes or all the state."""
        if not self._adapters:
            return
        stage = self._stage
        documents = stage.snapshot() if changes is None else changes
        for address, document in (*stage.found().items(), *documents.items()):
            service, local = stage.catalog.locate(address)
            if document and service in self._adapters:
                self._notice(self._adapters[service].secrets(local, document), document)

    def redactor_with(self, unmet: State) -> Redactor:
        """Return a copy of the run's redactor that also knows the secrets in these documents.

        The run's own must not learn them, since a replay could not, and would scrub otherwise.
        """
        twin = copy.copy(self)
        twin._redactor, twin._judged = self._redactor.copy(), set(self._judged)
        twin.in_state(unmet)
        return twin._redactor

    def _notice(self, values: Iterable[str], document: Json) -> None:
        """Have secret values hidden, unless they are public. `document` is where they stood."""
        in_this_run = Literals(self._written_in_this_run)
        for name, secret in _named_parts(values, document):
            if (name, secret) in self._judged or is_not_a_value(secret):
                continue
            self._judged.add((name, secret))
            if secret not in self._job.project.literals and secret not in in_this_run:
                self._redactor.notice_stored(secret, [name] if name else [])

    def _written_in_this_run(self) -> Json:
        """Return what is public already: the case, its seeds, and the model's arguments so far."""
        arguments = []
        for entry in self._ledger.entries:
            if isinstance(entry, ModelEntry):
                arguments += [called.call.args for called in entry.calls]
        planned = self._job.planned
        return [repr(planned.case), planned.given, self._stage.given, arguments]


def _named_parts(values: Iterable[str], document: Json) -> Iterator[tuple[str, str]]:
    """Yield the parts of each value, once for each field of the document that holds it."""
    fields = _fields_by_text(document)
    for value in values:
        names = {*fields.get(value, ()), *fields.get(to_base64(value), ())}
        for name in names or {""}:
            yield from _parts(value, name)


def _parts(value: str, name: str) -> Iterator[tuple[str, str]]:
    """Yield a secret after its name. One that is a file goes value by value, so it still parses.

    So `{"user": "app", "pw": "x7"}` gives `(user, app)` and `(pw, x7)`, as do the same two settings
    on lines of their own.
    """
    parsed = loads_container(value)
    if not isinstance(parsed, str):
        fields = _fields_by_text(parsed)
        for text in values_in(parsed):
            for inner_name in fields[text]:
                yield from _parts(text, inner_name)
    else:
        yield from _settings_in(value) or [(name, value.strip())]


def _settings_in(text: str) -> list[tuple[str, str]]:
    """Return the names and values in a file of several settings, and nothing for other text."""
    settings = []
    for line in text.splitlines():
        if not line.strip() or line.startswith("#"):
            continue
        setting = _SETTING.fullmatch(line)
        # A line of base64 with its padding looks like a name without a value.
        if setting is None or not setting["value"].strip("="):
            return []
        settings.append((setting["name"], setting["value"]))
    return settings if len(settings) > 1 else []


def _fields_by_text(document: Json) -> dict[str, set[str]]:
    """Return each text and number in a document, with the names that it stands under."""
    fields: dict[str, set[str]] = {}
    waiting = [("", document)]
    while waiting:
        name, value = waiting.pop()
        if isinstance(value, dict):
            waiting += value.items()
        elif isinstance(value, list):
            waiting += [(name, item) for item in value]
        elif value is not None and not isinstance(value, bool):
            fields.setdefault(str(value), set()).add(name)
    return fields
