"""An OpenAPI file, with the references in it."""

from __future__ import annotations

import posixpath
import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import jsonpointer

from replayeval.core.errors import InvalidFile
from replayeval.core.files import read_text
from replayeval.core.jsontext import Json, JsonObject, loads_container
from replayeval.core.yaml.reader import YamlFile

_MOST_HOPS = 50


def is_openapi(path: Path) -> bool:
    """Return whether a file says that it is an OpenAPI document, or one of Swagger's."""
    pattern = r"""(?m)(?:^|[{,]\s*)["']?(?:openapi|swagger)["']?\s*:\s*["']?[23]\.\d"""
    return path.suffix.lower() != ".har" and bool(re.search(pattern, read_text(path)))


class OpenApiDocument:
    """Raises `InvalidFile` for a file that is not OpenAPI 3, or a reference that leads nowhere."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._files: dict[str, Json] = {"": _read(path)}
        root = self._files[""]
        if isinstance(root, dict) and "swagger" in root:
            hint = "Convert it to OpenAPI 3, for example with swagger2openapi."
            raise InvalidFile(path, "a Swagger 2 document", hint=hint)
        version = str(root.get("openapi")) if isinstance(root, dict) else ""
        if not version.startswith("3.") or not isinstance(root.get("paths"), dict):
            raise InvalidFile(path, "not an OpenAPI 3 document: it needs `openapi` and `paths`")
        self._root: JsonObject = root

    @property
    def other_files(self) -> list[str]:
        """The further files that references have led to so far."""
        return [name for name in self._files if name]

    @property
    def title(self) -> str:
        return str(self.follow(self._root.get("info")).get("title", ""))

    @property
    def base_path(self) -> str:
        """The path of the first server, which stands before each of `paths`."""
        servers = self._root.get("servers")
        server = self.follow(servers[0]) if isinstance(servers, list) and servers else {}
        url = str(server.get("url", ""))
        for name, variable in self.follow(server.get("variables")).items():
            url = url.replace(f"{{{name}}}", str(self.follow(variable).get("default", "")))
        return urlsplit(url).path.rstrip("/") if url.startswith(("/", "http")) else ""

    @property
    def paths(self) -> list[str]:
        return [path for path in self._root["paths"] if path.startswith("/")]

    def operation(self, path: str | None, method: str) -> JsonObject:
        """Return an operation with its path's parameters too, or `{}` if there is none."""
        item = self.follow(self._root["paths"].get(path))
        if not (operation := self.follow(item.get(method.lower()))):
            return {}
        parameters = [*(item.get("parameters") or ()), *(operation.get("parameters") or ())]
        return {**operation, "parameters": [self.follow(each) for each in parameters]}

    def follow(self, node: Json) -> JsonObject:
        """Return the mapping that a node is or refers to. Anything else counts as empty."""
        for _ in range(_MOST_HOPS):
            if not isinstance(node, dict):
                return {}
            if not isinstance(reference := node.get("$ref"), str):
                return node
            beside = {key: value for key, value in node.items() if key != "$ref"}
            target = self.target(reference)
            node = {**target, **beside} if isinstance(target, dict) else beside
        raise InvalidFile(self.path, f"the reference {reference} leads back to itself")

    def target(self, reference: str) -> Json:
        name, _, pointer = reference.partition("#")
        if urlsplit(name).scheme or name.startswith("//"):
            hint = "replayeval fetches nothing. Save that file beside this one, or bundle the two."
            raise InvalidFile(self.path, f"the reference {reference} is a URL", hint=hint)
        if name not in self._files:
            self._files[name] = _rebased(_read(self.path.parent / unquote(name)), name)
        try:
            return jsonpointer.resolve_pointer(self._files[name], unquote(pointer))
        except jsonpointer.JsonPointerException:
            raise InvalidFile(self.path, f"the reference {reference} leads nowhere") from None


def _read(path: Path) -> Json:
    text = read_text(path)
    # JSON is read far faster by its own parser, and these files can be large.
    data = loads_container(text)
    return data if isinstance(data, dict) else YamlFile(path, text).data


def _rebased(node: Json, file: str) -> Json:
    """Return a further file's content, with its references spelled as from the main file."""
    if isinstance(node, list):
        return [_rebased(each, file) for each in node]
    if not isinstance(node, dict):
        return node
    rebased = {key: _rebased(value, file) for key, value in node.items()}
    if isinstance(reference := node.get("$ref"), str) and not urlsplit(reference).scheme:
        name, _, pointer = reference.partition("#")
        place = posixpath.normpath(posixpath.join(posixpath.dirname(file), name)) if name else file
        rebased["$ref"] = f"{place}#{pointer}"
    return rebased
