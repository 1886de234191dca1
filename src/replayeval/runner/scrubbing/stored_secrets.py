"""The values that a service keeps as secrets, such as all of Vault's, whatever they are called.

The service's adapter says which they are. One is no secret if it stands in the suite or a fixture,
or if the model had put it in a tool's arguments before the service showed it. So the order matters,
and each request is looked at when it is made.
"""

from __future__ import annotations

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
from replayeval.service.state import Address, Answer, Document

_SETTING = re.compile(r"\s*(?:export )?([\w.-]+)\s*(?:=|: )\s*([\"']?)(.*?)\2\s*")


class StoredSecrets:
    """Tells one run's redactor of them."""

    def __init__(self, job: Job, stage: Stage, ledger: Ledger, redactor: Redactor) -> None:
        self._job, self._stage, self._ledger, self._redactor = job, stage, ledger, redactor
        self._adapters = {
            service: adapter
            for service, adapter in stage.catalog.adapters.items()
            if type(adapter).secrets is not Adapter.secrets
        }
        self._judged: set[tuple[str, str]] = set()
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

    def _notice(self, values: Iterable[str], document: Json) -> None:
        in_this_run = Literals(self._written_in_this_run)
        fields = _fields_by_text(document)
        for value in values:
            names = {*fields.get(value, ()), *fields.get(to_base64(value), ())}
            for name, secret in (part for each in names or {""} for part in _parts(value, each)):
                if (name, secret) in self._judged or is_not_a_value(secret):
                    continue
                self._judged.add((name, secret))
                if secret not in self._job.project.literals and secret not in in_this_run:
                    self._redactor.notice_stored(secret, [name] if name else [])

    def _written_in_this_run(self) -> Json:
        turns = (entry for entry in self._ledger.entries if isinstance(entry, ModelEntry))
        arguments = [entry.call.args for turn in turns for entry in turn.calls]
        planned = self._job.planned
        return [repr(planned.case), planned.given, self._stage.given, arguments]


def _parts(value: str, name: str) -> Iterator[tuple[str, str]]:
    """Yield a secret with its name. One that is a file goes value by value, so it still parses."""
    lines = [line for line in value.splitlines() if line.strip() and not line.startswith("#")]
    settings = [setting for line in lines if (setting := _SETTING.fullmatch(line))]
    if not isinstance(parsed := loads_container(value), str):
        fields = _fields_by_text(parsed)
        for text in values_in(parsed):
            yield from (part for each in fields[text] for part in _parts(text, each))
    elif len(settings) == len(lines) > 1 and all(setting[3].strip("=") for setting in settings):
        yield from ((setting[1], setting[3]) for setting in settings)
    else:
        yield name, value.strip()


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
