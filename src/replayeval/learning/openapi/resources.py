"""The kinds of resource among an OpenAPI document's paths."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from replayeval.core.jsontext import Json, JsonObject
from replayeval.learning.hints import sounds_like_name
from replayeval.learning.kinds.paths import name_for
from replayeval.learning.openapi.document import OpenApiDocument
from replayeval.learning.openapi.shapes import Shape
from replayeval.service.fields import below, with_value
from replayeval.service.kind import PARAMETER
from replayeval.service.route import COLLECTION, ITEM, RouteKey

_ROUTES = (
    *(RouteKey(method, ITEM) for method in ("GET", "POST", "PUT", "PATCH", "DELETE")),
    *(RouteKey(method, COLLECTION) for method in ("GET", "POST")),
)


@dataclass(frozen=True, slots=True)
class DocumentedResource:
    """A path that ends in an id, with the path at which its items are listed and posted."""

    document: OpenApiDocument
    path: str
    collection: str | None

    def operations(self) -> dict[RouteKey, JsonObject]:
        places = {ITEM: self.path, COLLECTION: self.collection}
        found = {key: self.document.operation(places[key.target], key.method) for key in _ROUTES}
        return {key: operation for key, operation in found.items() if operation}

    def body_of(self, holder: Json) -> Json:
        """Return the schema of a request's or an answer's JSON body, or None."""
        content = self.document.follow(self.document.follow(holder).get("content"))
        kinds = [kind for kind in content if kind.partition(";")[0] in ("application/json", "*/*")]
        kinds += [kind for kind in content if kind.endswith("+json") and "patch" not in kind]
        return self.document.follow(content[kinds[0]]).get("schema") if kinds else None

    def answers(self, operation: JsonObject) -> dict[int, Shape | None]:
        """Return an operation's statuses, each with the shape of its body if it has one."""
        answers: dict[int, Shape | None] = {}
        for status, answer in self.document.follow(operation.get("responses")).items():
            if str(status).isdecimal() and 200 <= int(status) < 600:
                has_body = bool(self.document.follow(answer).get("content"))
                shape = Shape.of(self.document, self.body_of(answer))
                answers[int(status)] = shape if has_body else None
        return answers

    def shown(self) -> Shape:
        """Return the shape of the answer to a read."""
        answers = self.answers(self.document.operation(self.path, "GET"))
        return answers.get(200) or Shape(self.document, {})

    def sent(self) -> Shape:
        """Return the shape of the body that creates an item."""
        operations = self.operations()
        for key in (RouteKey("POST", COLLECTION), RouteKey("PUT", ITEM)):
            if key in operations:
                return Shape.of(self.document, self.body_of(operations[key].get("requestBody")))
        return Shape(self.document, {})

    def identity(self, path: str) -> JsonObject:
        """Return the settings that a person would declare for the kind, were it at `path`."""
        settings: JsonObject = {"path": path}
        operations, shown, sent = self.operations(), self.shown(), self.sent()
        if self.collection and self.collection.endswith("/") != self.path.endswith("/"):
            outer = path.rstrip("/").rpartition("/")[0]
            settings["collection"] = outer + "/" * self.collection.endswith("/")
        if envelope := _envelope(shown):
            settings["envelope"], shown = envelope, shown.fields[envelope]
            if _envelope(sent) == envelope:
                sent = sent.fields[envelope]
            else:
                settings["request_envelope"] = ""
        parameter = PARAMETER.findall(path)[-1][0]
        id_field = _id_field(shown, parameter)
        if id_field and id_field != parameter:
            settings["id"] = id_field
        names = [name for name in (sent.fields or shown.fields) if sounds_like_name(name)]
        posts = RouteKey("POST", COLLECTION) in operations
        is_made_by_put = not posts and RouteKey("PUT", ITEM) in operations
        client_gives_id = is_made_by_put or is_writable(sent, id_field or parameter)
        if not client_gives_id and names and id_field and id_field not in names:
            settings["key"] = names[0]
        if all(key.method == "GET" for key in operations):
            settings["read_only"] = True
        elif is_made_by_put:
            settings["create"] = "PUT"
        example = _example(sent, leave_out=(id_field, settings.get("key")))
        return {**settings, "example": example} if example else settings


def _example(sent: Shape, leave_out: Collection[str | None]) -> JsonObject:
    """Return a value for each field that a create requires."""
    example: JsonObject = {}
    for name in sent.required:
        if is_writable(sent, below("", name)) and name not in leave_out:
            example = with_value(example, below("", name), sent.fields[name].sample())
    return example


def is_writable(sent: Shape, field: str) -> bool:
    shape = sent.at(field)
    return shape is not None and shape.schema.get("readOnly") is not True


def _envelope(shape: Shape) -> str | None:
    """Return the one field of a body, if that is an object."""
    fields = shape.fields
    name = next(iter(fields), None)
    return name if name and len(fields) == 1 and fields[name].fields else None


def _id_field(shown: Shape, parameter: str) -> str | None:
    fields = shown.fields
    # A parameter such as `configName` or `config_id` ends in the field's name.
    endings = [name for name in fields if parameter.lower().endswith(name.lower())]
    nested = [f"{name}.{parameter}" for name in fields if name.lower().startswith("meta")]
    candidates = [*sorted(endings, key=len, reverse=True), *nested, "id", "_id", "uuid"]
    return next((field for field in candidates if shown.at(field)), None)


def resources_in(document: OpenApiDocument) -> Iterator[DocumentedResource]:
    """Yield each path that ends in a parameter which follows a word, as `/teams/{id}` does."""
    paths = document.paths
    for path in paths:
        outer, _, last = path.rstrip("/").rpartition("/")
        names = [name for name, _ in PARAMETER.findall(path)]
        is_item = PARAMETER.fullmatch(last) and len(set(names)) == len(names)
        if is_item and not PARAMETER.fullmatch(outer.rpartition("/")[2]):
            collection = next((each for each in (outer, f"{outer}/") if each in paths), None)
            yield DocumentedResource(document, path, collection)


def named(resources: list[DocumentedResource], taken: set[str]) -> dict[str, DocumentedResource]:
    """Return the resources that can be read, each under a name of its own."""
    found: dict[str, DocumentedResource] = {}
    # Where two paths end alike, as in a namespace and in a watch of it, the shorter gets the word.
    for resource in sorted(resources, key=lambda each: each.path.count("/")):
        read = resource.document.operation(resource.path, "GET")
        is_written = len(resource.operations()) > 2
        is_item = read and not read.get("deprecated") and resource.shown().type in ("object", None)
        if not is_item or not (is_written or resource.collection):
            continue
        free = (name for name in _names_for(resource.path) if name not in found.keys() | taken)
        if name := next(free, None):
            found[name] = resource
    return dict(sorted(found.items(), key=lambda pair: resources.index(pair[1])))


def _names_for(path: str) -> list[str]:
    """Return ever longer names: `keys` and then `teams_keys` for `/teams/{team}/keys/{id}`."""
    words = [name_for((word,)) for word in path.split("/") if word and "{" not in word]
    return ["_".join(words[-count:]) for count in range(1, len(words) + 1)]


def matching(resources: list[DocumentedResource], path: str) -> DocumentedResource | None:
    """Return the resource that a kind's path stands for. Either may lack a base path."""

    def fit(resource: DocumentedResource) -> tuple[int, int]:
        """Compare from the end. More words in common win, and then the nearer length."""
        ours, theirs = (text.strip("/").split("/")[::-1] for text in (path, resource.path))
        words = 0
        for mine, other in zip(ours, theirs, strict=False):
            if "{" not in other and mine != other:
                return 0, 0
            words += mine == other and "{" not in mine
        return words, -abs(len(ours) - len(theirs))

    best = max(resources, key=fit, default=None)
    return best if best and fit(best)[0] else None
