"""The request bodies of the three model APIs that the built-in loop speaks.

A case's messages are in Chat Completions' form, and `add_message` turns each into its API's own. A
reply goes back to the model as it came, so thinking signatures, encrypted reasoning and whatever
else a provider adds stay intact.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import ClassVar

from replayeval.core.jsontext import Json, JsonObject
from replayeval.providers.calls import Api, ToolCall
from replayeval.providers.formats import FORMATS
from replayeval.providers.shapes import string, value_at
from replayeval.runner.agents.loop_history import (
    SYSTEM_ROLES,
    arguments_text,
    content_parts,
    content_text,
    tool_calls,
)
from replayeval.runner.agents.tools_base import ToolResult, ToolSchema

Results = Sequence[tuple[ToolCall, ToolResult]]

_HOLDING_VALUES = ("const", "default", "enum", "examples")  # In a schema, these hold no schemas.


class Dialect(ABC):
    """One conversation, in one API's terms."""

    api: ClassVar[Api]

    def __init__(self, messages: Sequence[JsonObject]) -> None:
        self._system = [
            content_text(message) for message in messages if message["role"] in SYSTEM_ROLES
        ]
        self._items: list[JsonObject] = []
        for message in messages:
            self.add_message(message)

    @abstractmethod
    def fields(self, seed: int | None, params: JsonObject) -> JsonObject:
        """Return the next request's fields, apart from the model and the tools."""

    @staticmethod
    @abstractmethod
    def tool(schema: ToolSchema) -> JsonObject: ...

    @abstractmethod
    def add_turn(self, reply: JsonObject, results: Results) -> None:
        """Add what a reply's body says, and the results of the calls in it."""

    def is_paused(self, reply: JsonObject) -> bool:
        """Return whether the provider broke off its own work, and goes on when asked again."""
        return False

    def _said(self, reply: JsonObject) -> list[JsonObject]:
        return FORMATS[self.api].reply_messages(reply)

    @abstractmethod
    def add_message(self, message: JsonObject) -> None:
        """Add a Chat Completions message: one of the history, or the user's next."""


class ChatCompletions(Dialect):
    api = "openai-chat"
    _REPLY_ONLY = ("refusal", "annotations", "audio")

    def fields(self, seed: int | None, params: JsonObject) -> JsonObject:
        return {"messages": list(self._items), "seed": seed}

    @staticmethod
    def tool(schema: ToolSchema) -> JsonObject:
        strict = {"strict": True} if schema.strict else {}
        return {"type": "function", "function": {**_for_openai(schema), **strict}}

    def add_turn(self, reply: JsonObject, results: Results) -> None:
        said = self._said(reply)[0]
        kept = {
            name: value
            for name, value in said.items()
            if value is not None and name not in self._REPLY_ONLY
        }
        if said.get("refusal") and not said.get("content"):
            kept["content"] = said["refusal"]
        self._items.append({"role": "assistant", **kept})
        self._items += [
            {"role": "tool", "tool_call_id": call.id, "content": _text_without_images(result)}
            for call, result in results
        ]
        # A tool's message takes only text here, so its images follow in one of the user's.
        images = [_image_part(url) for _, result in results for url in result.images]
        if images:
            self._items.append({"role": "user", "content": images})

    def add_message(self, message: JsonObject) -> None:
        item = dict(message)
        if not isinstance(message.get("content"), str | None):
            item["content"] = content_parts(message) if _has_media(message) else content_text(item)
        if calls := tool_calls(message):
            item["tool_calls"] = [
                {**written, "type": "function", "function": _function(call)}
                for written, call in zip(message["tool_calls"], calls, strict=True)
            ]
        self._items.append(item)


class Responses(Dialect):
    api = "openai-responses"

    def fields(self, seed: int | None, params: JsonObject) -> JsonObject:
        # Reasoning that the provider does not store has to travel with the conversation.
        include = ["reasoning.encrypted_content"] if params.get("store") is False else None
        instructions = "\n\n".join(self._system) or None
        return {"instructions": instructions, "input": list(self._items), "include": include}

    @staticmethod
    def tool(schema: ToolSchema) -> JsonObject:
        # This API is strict unless told otherwise, which would make every parameter required.
        return {"type": "function", **_for_openai(schema), "strict": schema.strict}

    def add_turn(self, reply: JsonObject, results: Results) -> None:
        self._items += self._said(reply)
        for call, result in results:
            parts = list(self._parts({"content": _result_parts(result)}))
            self._items.append(self._output(call.id, parts if result.images else result.text))

    def add_message(self, message: JsonObject) -> None:
        if message["role"] == "tool":
            self._items.append(self._output(message["tool_call_id"], content_text(message)))
        elif message["role"] not in SYSTEM_ROLES:
            content = list(self._parts(message)) if _has_media(message) else content_text(message)
            if content or message["role"] == "user":
                self._items.append({"role": message["role"], "content": content})
            self._items += [
                {"type": "function_call", "call_id": call.id, **_function(call)}
                for call in tool_calls(message)
            ]

    @staticmethod
    def _output(call_id: str, output: Json) -> JsonObject:
        return {"type": "function_call_output", "call_id": call_id, "output": output}

    @staticmethod
    def _parts(message: JsonObject) -> Iterator[JsonObject]:
        for part in content_parts(message):
            if part["type"] == "text":
                yield {"type": "input_text", "text": part["text"]}
            elif part["type"] == "image_url":
                image = part["image_url"]
                detail = image.get("detail", "auto")
                yield {"type": "input_image", "image_url": image["url"], "detail": detail}
            elif part["type"] == "file":
                yield {"type": "input_file", **part["file"]}
            else:
                yield part


class AnthropicMessages(Dialect):
    api = "anthropic-messages"
    _MAX_TOKENS = 8192  # The API has no default.
    _container: str | None = None

    def fields(self, seed: int | None, params: JsonObject) -> JsonObject:
        system = "\n\n".join(self._system) or None
        return {
            "max_tokens": self._MAX_TOKENS,
            "system": system,
            "messages": list(self._items),
            "container": self._container,
        }

    @staticmethod
    def tool(schema: ToolSchema) -> JsonObject:
        return {**schema.declared("input_schema"), **({"strict": True} if schema.strict else {})}

    def add_turn(self, reply: JsonObject, results: Results) -> None:
        if self.is_paused(reply):  # Code that was running goes on in the same container.
            self._container = value_at(reply, ("container", "id")) or self._container
        blocks = [block for message in self._said(reply) for block in message["content"]]
        self._add("assistant", [self._acceptable(block) for block in blocks])
        self._add("user", [self._result(call.id, result) for call, result in results])

    def is_paused(self, reply: JsonObject) -> bool:
        return reply.get("stop_reason") == "pause_turn"

    def add_message(self, message: JsonObject) -> None:
        if message["role"] == "tool":
            result = ToolResult(content_text(message))
            self._add("user", [self._result(message["tool_call_id"], result)])
        elif message["role"] not in SYSTEM_ROLES:
            uses = [
                {"type": "tool_use", "id": call.id, "name": call.name, "input": call.args}
                for call in tool_calls(message)
            ]
            self._add(message["role"], [*map(self._block, content_parts(message)), *uses])

    def _add(self, role: str, blocks: list[JsonObject]) -> None:
        # The API refuses blank text, although it sometimes sends that itself.
        blocks = [block for block in blocks if not _is_blank_text(block)]
        # Roles alternate, and the results of parallel calls share one message.
        if self._items and self._items[-1]["role"] == role:
            blocks = [*self._items.pop()["content"], *blocks]
        if blocks:
            self._items.append({"role": role, "content": blocks})

    @staticmethod
    def _acceptable(block: JsonObject) -> JsonObject:
        """Return a block as the API takes it back, which it does not with a malformed `input`."""
        malformed = block["type"] == "tool_use" and not isinstance(block.get("input"), dict)
        return {**block, "input": {}} if malformed else block

    def _result(self, call_id: str, result: ToolResult) -> JsonObject:
        content = list(map(self._block, _result_parts(result))) if result.images else result.text
        block = {"type": "tool_result", "tool_use_id": call_id, "content": content}
        return {**block, "is_error": True} if result.failed else block

    def _block(self, part: JsonObject) -> JsonObject:
        """Return a part of a Chat Completions message as a content block."""
        if part["type"] == "image_url":
            return {"type": "image", "source": self._source(part["image_url"]["url"])}
        if part["type"] != "file":
            return part
        file = part["file"]
        if "file_data" not in file:
            return {"type": "document", "source": {"type": "file", "file_id": file.get("file_id")}}
        title = {"title": file["filename"]} if "filename" in file else {}
        data = file["file_data"]
        url = data if data.startswith("data:") else f"data:application/pdf;base64,{data}"
        return {"type": "document", "source": self._source(url), **title}

    @staticmethod
    def _source(url: str) -> JsonObject:
        media_type, is_inline, data = url.removeprefix("data:").partition(";base64,")
        encoded = {"type": "base64", "media_type": media_type, "data": data}
        return encoded if is_inline else {"type": "url", "url": url}


DIALECTS: dict[Api, type[Dialect]] = {
    dialect.api: dialect for dialect in (ChatCompletions, Responses, AnthropicMessages)
}


def _has_media(message: JsonObject) -> bool:
    return any(part["type"] != "text" for part in content_parts(message))


def _is_blank_text(block: JsonObject) -> bool:
    return block.get("type") == "text" and not string(block.get("text")).strip()


def _function(call: ToolCall) -> JsonObject:
    return {"name": call.name, "arguments": arguments_text(call)}


def _image_part(url: str) -> JsonObject:
    return {"type": "image_url", "image_url": {"url": url}}


def _result_parts(result: ToolResult) -> list[JsonObject]:
    text = [{"type": "text", "text": result.text}] if result.text.strip() else []
    return [*text, *map(_image_part, result.images)]


def _text_without_images(result: ToolResult) -> str:
    note = "[The next message holds this result's images.]" if result.images else ""
    return "\n".join(filter(None, (result.text, note)))


def _for_openai(schema: ToolSchema) -> JsonObject:
    return {**schema.declared("parameters"), "parameters": _with_items(schema.parameters)}


def _with_items(schema: Json) -> Json:
    """Give every array `items`, which OpenAI demands and the schema of a tuple lacks."""
    if isinstance(schema, list):
        return [_with_items(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    walked = {
        key: value if key in _HOLDING_VALUES else _with_items(value)
        for key, value in schema.items()
    }
    if schema.get("type") == "array":
        walked.setdefault("items", {})
    return walked
