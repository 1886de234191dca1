"""`init --openapi`: a suite and tools for the service that a document describes."""

from __future__ import annotations

import keyword
import re
from collections.abc import Iterator
from pathlib import Path

from replayeval.core.errors import InvalidFile
from replayeval.core.files import read_text
from replayeval.core.jsontext import JsonObject
from replayeval.core.yaml.writer import dump_yaml
from replayeval.learning.hints import singular
from replayeval.learning.openapi.document import OpenApiDocument
from replayeval.learning.openapi.rules import documented, kinds_of
from replayeval.service.kind import PARAMETER, Kind

_MOST_KINDS = 12
_SUITE_HEADING = """\
# yaml-language-server: $schema=schemas/suite.json
#
# The kinds under `resources` come from the OpenAPI document. Live commands may write only those,
# and seed each from its `example`, so keep the ones that your agent uses and check their values.
"""
_TOOLS_HEADING = '''\
"""A start for the agent's tools, from the OpenAPI document. Replace them with your own."""

import os

import httpx

service = httpx.Client(
    base_url=os.environ["API_URL"] + {base_path!r},
    headers={{"Authorization": f"Bearer {{os.environ['API_TOKEN']}}"}},
)


def _answer(response: httpx.Response) -> object:
    if not response.is_success:
        return f"error {{response.status_code}}: {{response.text}}"
    return response.json() if response.content else "done"
'''
_VERBS = {
    "GET collection": "list",
    "GET item": "get",
    "POST collection": "create",
    "PATCH item": "update",
    "PUT item": "put",
    "DELETE item": "delete",
}


def files_for(path: Path) -> dict[str, str]:
    """Return a new project's files, by name. The suite reads a copy of the document."""
    document = OpenApiDocument(path)
    found = kinds_of(document, document.base_path)
    if not found:
        hint = "A kind of resource needs a path that ends in an id, such as /configs/{id}."
        raise InvalidFile(path, "it describes no kind of resource", hint=hint)
    declared = dict(list(found.items())[:_MOST_KINDS])
    kinds = {name: Kind.model_validate(settings) for name, settings in declared.items()}
    rules = documented(document, kinds)["resources"]
    tools: dict[str, str] = {}
    for name, kind in kinds.items():
        tools.update(_tools(name, kind, rules.get(name, {})))
    copy = "openapi.json" if path.suffix.lower() == ".json" else "openapi.yaml"
    files = {copy: read_text(path)}
    if document.other_files:
        # Its references are relative to where it lies, so a copy would not find them.
        copy, files = str(path.resolve()), {}
    heading = _SUITE_HEADING
    if left_out := list(found)[_MOST_KINDS:]:
        heading += f"# It has {len(left_out)} more, which `replayeval learn` lists.\n"
    code = [_TOOLS_HEADING.format(base_path=document.base_path), *tools.values()]
    return {
        **files,
        "replayeval.yaml": heading + dump_yaml(_suite(document, copy, declared, list(tools))),
        "tools.py": "\n\n".join([*code, f"TOOLS = [{', '.join(tools)}]\n"]),
    }


def _suite(document: OpenApiDocument, file: str, kinds: JsonObject, tools: list[str]) -> JsonObject:
    service = {
        "url": "${API_URL}" + document.base_path,
        "headers": {"Authorization": "Bearer ${API_TOKEN}"},
        "openapi": file,
        "resources": kinds,
    }
    name = next((name for name in kinds if f"list_{_identifier(name)}" in tools), next(iter(kinds)))
    calls = [tool for tool in tools if tool == f"list_{_identifier(name)}"]
    expect = {"calls": calls, "state": {}} if calls else {"state": {}}
    case = {"name": "lists-and-changes-nothing", "user": f"Which {name} are there?"}
    return {
        "name": re.sub(r"[^a-z0-9]+", "-", document.title.lower()).strip("-") or "api",
        "model": "openai:gpt-5.4-mini",
        "system": "You manage a service. Look things up before you change them.",
        "tools": "tools.py:TOOLS",
        "services": {"api": service},
        "cases": [{**case, "expect": expect}],
    }


def _tools(name: str, kind: Kind, rules: JsonObject) -> Iterator[tuple[str, str]]:
    """Yield the name and the code of a function for each route that the document has."""
    for route, verb in _VERBS.items():
        if route not in rules.get("routes", {}):
            continue
        method, target = route.split()
        noun = _identifier(name if verb == "list" else singular(name))
        template = kind.path if target == "item" else kind.collection_template
        parameters = [f"{_identifier(each)}: str" for each, _ in PARAMETER.findall(template)]
        # The document's text goes into code, so only what a path may hold is kept of it.
        safe = re.sub(r"[^\w/{}.:@~-]", "_", template)
        path = PARAMETER.sub(lambda match: f"{{{_identifier(match[1])}}}", safe)
        arguments = f'f"{path}"' if parameters else f'"{path}"'
        summary = f"{verb.capitalize()} {'the' if verb == 'list' else 'one'} {noun}."
        if method not in ("GET", "DELETE"):
            parameters.append("fields: dict")
            body = f"{{{kind.body_envelope!r}: fields}}" if kind.body_envelope else "fields"
            arguments += f", json={body}"
            if fields := ", ".join(map(_identifier, rules.get("accepts", ()))):
                summary += f" Its fields: {fields}."
        yield (
            f"{verb}_{noun}",
            f"def {verb}_{noun}({', '.join(parameters)}) -> object:\n"
            f'    """{summary}"""\n'
            f"    return _answer(service.{method.lower()}({arguments}))\n",
        )


def _identifier(text: str) -> str:
    name = re.sub(r"\W|^(?=\d)", "_", text, flags=re.ASCII)
    return f"{name}_" if keyword.iskeyword(name) or name in ("service", "fields") else name
