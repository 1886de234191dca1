"""Between a client that runs today and a recording that was made on another day or machine.

On its way in, a request loses its secrets, this machine's URLs and its fresh values. On its way
out, an answer gets the URLs and the fresh values back, and its tokens are renewed.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from replayeval.cassette.recording import HttpStep, ServiceStep, Step
from replayeval.core.generated import searchable_text
from replayeval.core.http import NoResponse, Request, Response
from replayeval.core.http_format import meaningful_headers
from replayeval.core.sign_ins import is_sign_in_path
from replayeval.runner.case.ledger import Ledger, ModelEntry
from replayeval.runner.loading.project import Job
from replayeval.runner.routing import tokens
from replayeval.runner.routing.fresh_values import FreshValues
from replayeval.runner.routing.side_traffic import fetched_token
from replayeval.runner.scrubbing.scrubber import Scrubber
from replayeval.runner.services.stage import Stage

_CHECKSUM = re.compile(r"(?:^|-)(?:md5|crc32c?|digest|checksum|sha\d+)(?:-|$)")
# The headers that describe one answer, and so must not be copied to another.
_OF_ONE_ANSWER = re.compile(rf"{_CHECKSUM.pattern}|^(?:date|last-modified|content-.*|.*location)$")


class Translator:
    def __init__(
        self,
        job: Job,
        stage: Stage,
        steps: Sequence[Step],
        ledger: Ledger,
        scrubber: Scrubber,
    ) -> None:
        steps = steps or stage.recorded_steps
        self._job, self._project, self._stage, self._steps = job, job.project, stage, steps
        self._ledger, self._scrubber = ledger, scrubber
        self.fresh = FreshValues(job.project.volatile, steps, lambda: "\n".join(self._seen()))

    def request(self, service: str, sent: Request) -> Request:
        """Return a request as it would stand in the recording. `service` is "" for another host."""
        scrubbed = self._scrubber.request(sent)
        if not self.fresh.may_be_in(sent):
            return scrubbed
        sent = self._scrubber.hide.http(sent)
        if recorded := self.fresh.recorded_request(service, scrubbed, sent):
            return recorded
        # It may be a look-up or a sign-in that only another case's cassette holds.
        if not service or sent.method == "POST" or is_sign_in_path(sent.path):
            shared = self._project.shared_answers.requests(service)
            index = self.fresh.first_alike(scrubbed, sent, shared)
            if index is not None:
                return shared[index]
        return self.fresh.translated(service, scrubbed)

    def response(self, step: HttpStep | ServiceStep, sent: Request) -> Response | NoResponse:
        """Return what the client that sent a request is to get for a step."""
        stored = step.response
        if isinstance(stored, NoResponse):
            return stored
        if isinstance(step, ServiceStep) and step.source == "derived":
            usual = self._usual_headers.get(step.service, {})
            stored = replace(stored, headers={**usual, **stored.headers})
        response = tokens.renewed(
            stored, is_sign_in=fetched_token(step), on_move=self.fresh.note_renewal
        )
        response = self.fresh.response(response, sent, step.request)
        revealed = self._scrubber.revealed(response)
        assert isinstance(revealed, Response)
        if revealed.body == stored.body and b"redacted-" not in stored.body:
            return revealed
        # These are not the bytes that the service sent, so its checksums would not hold.
        headers = {
            name: value for name, value in revealed.headers.items() if not _CHECKSUM.search(name)
        }
        return replace(revealed, headers=headers)

    @cached_property
    def _usual_headers(self) -> dict[str, dict[str, str]]:
        """By service, the headers that all its recorded answers had, such as a cookie.

        A derived answer gets them too. Those that the mock itself works out are left to it.
        """
        usual: dict[str, dict[str, str]] = {}
        for step in self._steps:
            if not isinstance(step, ServiceStep) or step.source != "live":
                continue
            if isinstance(step.response, Response):
                headers = step.response.headers
                names = usual.get(step.service, headers).keys() & headers.keys()
                names -= meaningful_headers(headers).keys()
                usual[step.service] = {
                    name: headers[name] for name in sorted(names) if not _OF_ONE_ANSWER.search(name)
                }
        return usual

    def _seen(self) -> Iterator[str]:
        """Yield all that the client may have been told by the case, a service or the model."""
        yield str(self._stage.snapshot())
        yield str(self._job.case)
        for entry in list(self._ledger.entries):
            if isinstance(entry, ModelEntry):
                yield str(entry.reply)
            elif entry.step and not fetched_token(entry.step):
                yield searchable_text(entry.step.response)
