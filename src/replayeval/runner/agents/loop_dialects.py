"""The request bodies of the three model APIs.

A reply goes back to the model as it came, so thinking signatures, encrypted reasoning and
whatever else a provider adds stay intact.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import ClassVar

from replayeval.core.jsontext import JsonObject
from replayeval.providers.calls import Api, ToolCall
from replayeval.runner.agents.loop_history import (
    SYSTEM_ROLES,
    arguments_text,
    content_parts,
    content_text,
    tool_calls,
)
from replayeval.runner.agents.tools_base import ToolResult, ToolSchema

Results = Sequence[tuple[ToolCall, ToolResult]]


class Dialect(ABC):
    """One conversation, in one API's terms."""

    api: ClassVar[Api]

    def __init__(self, messages: Sequence[JsonObject]) -> None:
        self._system = [content_text(m) for m in messages if m["role"] in SYSTEM_ROLES]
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
    def add_turn(self, said: list[JsonObject], results: Results) -> None:
        """Add a reply's messages or items, and the results of the calls in them."""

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
        return {"type": "function", "function": {**schema.declared("parameters"), **strict}}

    def add_turn(self, said: list[JsonObject], results: Results) -> None:
        kept = {k: v for k, v in said[0].items() if v is not None and k not in self._REPLY_ONLY}
        self._items.append({"role": "assistant", **kept})
        self._items += [
            {"role": "tool", "tool_call_id": call.id, "content": result.text}
            for call, result in results
        ]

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
        return {"type": "function", **schema.declared("parameters"), "strict": schema.strict}

    def add_turn(self, said: list[JsonObject], results: Results) -> None:
        self._items += said
        self._items += [self._output(call.id, result.text) for call, result in results]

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
    def _output(call_id: str, text: str) -> JsonObject:
        return {"type": "function_call_output", "call_id": call_id, "output": text}

    @staticmethod
    def _parts(message: JsonObject) -> Iterator[JsonObject]:
        for part in content_parts(message):
            if part["type"] == "text":
                yield {"type": "input_text", "text": part["text"]}
            elif part["type"] == "image_url":
                image = part["image_url"]
                detail = image.get("detail", "auto")
                yield {"type": "input_image", "image_url": image["url"], "detail": detail}
            else:
                yield part


class AnthropicMessages(Dialect):
    api = "anthropic-messages"
    _MAX_TOKENS = 8192  # The API has no default.

    def fields(self, seed: int | None, params: JsonObject) -> JsonObject:
        system = "\n\n".join(self._system) or None
        return {"max_tokens": self._MAX_TOKENS, "system": system, "messages": list(self._items)}

    @staticmethod
    def tool(schema: ToolSchema) -> JsonObject:
        return {**schema.declared("input_schema"), **({"strict": True} if schema.strict else {})}

    def add_turn(self, said: list[JsonObject], results: Results) -> None:
        # The API refuses to take back the empty text that it sometimes sends.
        blocks = [block for turn in said for block in turn["content"] if block.get("text") != ""]
        self._add("assistant", [self._acceptable(block) for block in blocks])
        self._add("user", [self._result(call.id, result) for call, result in results])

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
        # Roles alternate, and the results of parallel calls share one message.
        if self._items and self._items[-1]["role"] == role:
            blocks = [*self._items.pop()["content"], *blocks]
        if blocks:
            self._items.append({"role": role, "content": blocks})

    @staticmethod
    def _acceptable(block: JsonObject) -> JsonObject:
        malformed = block["type"] == "tool_use" and not isinstance(block.get("input"), dict)
        return {**block, "input": {}} if malformed else block

    @staticmethod
    def _result(call_id: str, result: ToolResult) -> JsonObject:
        block = {"type": "tool_result", "tool_use_id": call_id, "content": result.text}
        return {**block, "is_error": True} if result.failed else block

    @staticmethod
    def _block(part: JsonObject) -> JsonObject:
        if part["type"] != "image_url":
            return part
        url = part["image_url"]["url"]
        media_type, inline, data = url.removeprefix("data:").partition(";base64,")
        encoded = {"type": "base64", "media_type": media_type, "data": data}
        return {"type": "image", "source": encoded if inline else {"type": "url", "url": url}}


DIALECTS: dict[Api, type[Dialect]] = {
    dialect.api: dialect for dialect in (ChatCompletions, Responses, AnthropicMessages)
}


def _has_media(message: JsonObject) -> bool:
    return any(part["type"] != "text" for part in content_parts(message))


def _function(call: ToolCall) -> JsonObject:
    return {"name": call.name, "arguments": arguments_text(call)}
