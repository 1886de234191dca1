"""`${NAME}` and `${NAME:-default}` in a suite, and the values that stand in for them offline."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping

from replayeval.core.aliases import reserved_url
from replayeval.core.jsontext import Json
from replayeval.core.secrets.replacing import variable_placeholder

VARIABLE = re.compile(r"\$\{([A-Za-z_]\w*)(?::-([^}]*))?\}")
_URL_NAME = re.compile(r"(?:^|_)(?:URL|URI|ENDPOINT|ADDR|ADDRESS|BASE)$")


class PartlyLiteral(str):
    """Text that mixes the suite's own words with a dataset row's, in alternate pieces.

    Variables are filled in only in the suite's pieces, which are the first, the third, and so
    on.
    """

    pieces: list[str]

    def __new__(cls, pieces: list[str]) -> PartlyLiteral:
        text = super().__new__(cls, "".join(pieces))
        text.pieces = pieces
        return text


def required(value: Json) -> Iterator[str]:
    """Yield the variables in a value that have no default."""
    if isinstance(value, str):
        yield from (match[1] for match in VARIABLE.finditer(value) if match[2] is None)
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from required(item)


def expanded(
    value: Json, variables: Mapping[str, str], only: Collection[str] | None = None
) -> Json:
    """Return a value with its variables, or `only` these, filled in."""
    if isinstance(value, dict):
        return {key: expanded(item, variables, only) for key, item in value.items()}
    if isinstance(value, list):
        return [expanded(item, variables, only) for item in value]
    if isinstance(value, PartlyLiteral):
        pieces = list(value.pieces)
        pieces[::2] = [expanded(piece, variables, only) for piece in pieces[::2]]
        return "".join(pieces)
    if not isinstance(value, str) or "${" not in value:
        return value

    def fill(match: re.Match[str]) -> str:
        if only is not None and match[1] not in only:
            return match[0]
        return variables.get(match[1]) or match[2] or ""

    return VARIABLE.sub(fill, value)


def stand_in(name: str) -> str:
    """Return a variable's value offline: a URL if its name suggests one, or else a placeholder."""
    return reserved_url(name) if _URL_NAME.search(name) else variable_placeholder(name)


def url_stand_ins(service: str, url: str) -> dict[str, str]:
    """Return stand-ins that together turn a service's `url` into a valid URL.

    Each depends on where its variable stands. In `http://${HOST}:${PORT}/${STAGE}`, `HOST`
    becomes a reserved host name, `PORT` becomes `1` and `STAGE` becomes `stage`.
    """
    stand_ins = {}
    for match in VARIABLE.finditer(url):
        before, after = url[: match.start()], url[match.end() :]
        if match[2] is not None:
            continue
        if not before and not after.strip("/"):
            value = reserved_url(service)  # As in cassettes, so that nothing needs translating.
        elif not before:
            value = "http" if after.startswith("://") else reserved_url(f"{match[1]}-host")
        elif "@" in after.partition("/")[0]:
            value = variable_placeholder(match[1])
        elif before.endswith(":"):
            value = "1"
        elif before.endswith(("://", "@")):
            value = reserved_url(f"{match[1]}-host").removeprefix("http://")
        else:
            value = match[1].lower()
        stand_ins[match[1]] = value
    return stand_ins
