"""What to tell someone whose declaration of a kind failed the first-write check."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from replayeval.adapters.declared.live_kind import NO_SUCH_ROUTE, LiveKind
from replayeval.adapters.errors import Surprise
from replayeval.core.jsontext import Json, dumps
from replayeval.service.description import written
from replayeval.service.state import Document

_REQUIRED_FIELD = re.compile(
    r'(\w+)\W* is (?:a )?required|"(\w+)":\["[^"]*required|"missing","loc":\["body","(\w+)"'
)


@dataclass(slots=True)
class FailedCreates:
    """How the attempts to make a scratch item ended."""

    rejections: list[tuple[int, str]] = field(default_factory=list)
    """The status of each answer, with a line that describes it."""
    renamed: Document | None = None
    """A scratch item that did not get the name that we gave it."""


def required_fields(line: str) -> list[str]:
    """Return the fields that an answer says are missing."""
    return ["".join(groups) for groups in _REQUIRED_FIELD.findall(line)]


@dataclass(frozen=True, slots=True)
class Advice:
    service: str
    kind: LiveKind

    def to_declare(self, cause: str, needed: dict[str, str]) -> Surprise:
        """The declaration is printed whole, so that it can replace the one in the suite."""
        settings = written(self.kind.declared)
        lines = {"path": settings.pop("path")}
        lines |= {name: _as_yaml(value) for name, value in settings.items()} | needed
        return Surprise(
            f"{self._subject}: {cause}\n"
            f"  Declare under services.{self.service}.resources:\n"
            f"    {self.kind.name}:\n"
            + "\n".join(f"      {name}: {value}" for name, value in lines.items())
        )

    def on_no_create(self, failed: FailedCreates, example: Document, sample: Document) -> Surprise:
        if failed.renamed is not None:
            return self._on_renaming({**failed.renamed, **sample, **example})
        lines = [line for status, line in failed.rejections if status not in NO_SUCH_ROUTE]
        first = lines[0] if lines else failed.rejections[0][1]
        cause = f"a scratch item could not be created.\n  {first}"
        statuses = {status for status, _ in failed.rejections}
        if statuses & {401, 403}:
            hint = (
                f"Give services.{self.service} `headers` or `auth` that may create and "
                "delete these.\n  If nothing is to write them, declare the kind `read_only: true`."
            )
            return Surprise(f"{self._subject}: {cause}\n  {hint}")
        if statuses & {301, 302}:
            # Reads follow a redirect that adds or drops a final slash, but a write cannot.
            path = self.kind.kind.path
            cause += "\n  If the service only wants the other ending of its paths:"
            return self.to_declare(cause, {"path": path[:-1] if path[-1] == "/" else f"{path}/"})
        if not lines and self.kind.found.has_list:
            cause += "\n  Check where new items are posted (`collection`). If nothing writes them:"
            return self.to_declare(cause, {"read_only": "true"})
        if not lines:
            return self.to_declare(cause, {"path": "THE PATH OF ONE ITEM"})
        return self._on_missing_fields(cause, required_fields(first))

    def _on_renaming(self, fields: Document) -> Surprise:
        if key := self.kind.key:
            cause = f'a new item does not keep the "{key}" that it is given.'
            return self.to_declare(cause, {"key": "A FIELD THAT CLIENTS SET"})
        texts = [name for name, value in fields.items() if isinstance(value, str) and name != "id"]
        key = "name" if "name" in texts or not texts else texts[0]
        return self.to_declare("the server chooses the id of a new item.", {"key": key})

    def _on_missing_fields(self, cause: str, required: list[str]) -> Surprise:
        given = [f"{name}: {dumps(value)}" for name, value in self.kind.declared.example.items()]
        needed = ", ".join([*given, *(f"{name}: VALUE" for name in required or ["FIELD"])])
        if not required:
            cause += (
                f"\n  If it needs a header, add that to services.{self.service}.headers. "
                "If it needs a field:"
            )
        return self.to_declare(cause, {"example": f"{{{needed}}}"})

    @property
    def _subject(self) -> str:
        return f'service "{self.service}", kind "{self.kind.name}"'


def _as_yaml(value: Json) -> str:
    is_word = isinstance(value, str) and re.fullmatch(r"[A-Za-z_][\w.]*", value)
    return str(value) if is_word else dumps(value)
