"""What the vendors' own SDKs make of a response, as plain data that two responses may share."""

import io
import itertools

import anthropic
import boto3
import httpx
import httpx2
import ollama
import openai
import urllib3
from botocore.awsrequest import AWSResponse
from botocore.config import Config
from botocore.exceptions import ClientError
from google import genai

from replayeval.providers.calls import ANTHROPIC, BEDROCK, CHAT, GEMINI, RESPONSES
from replayeval.providers.formats import FORMATS
from replayeval.providers.framing import JSON_ARRAY, SERVER_SENT_EVENTS

NOWHERE = "http://127.0.0.1:9"  # Nothing is sent: each client gets its answer from memory.
ERRORS = (openai.APIError, anthropic.APIError, genai.errors.APIError, ollama.ResponseError)


class Sdks:
    def __init__(self):
        http = httpx2.Client(transport=httpx2.MockTransport(lambda _: self._answer(httpx2)))
        self._openai = openai.OpenAI(api_key="k", http_client=http, max_retries=0)
        self._anthropic = anthropic.Anthropic(api_key="k", http_client=http, max_retries=0)
        transport = httpx.MockTransport(lambda _: self._answer(httpx))
        self._ollama = ollama.Client(NOWHERE, transport=transport)
        options = {"base_url": NOWHERE, "httpx_client": httpx.Client(transport=transport)}
        self._google = genai.Client(api_key="k", vertexai=False, http_options=options)
        self._bedrock = boto3.Session("id", "key", region_name="us-east-1").client(
            "bedrock-runtime",
            endpoint_url=NOWHERE,
            config=Config(retries={"total_max_attempts": 1}, defaults_mode="legacy"),
        )
        self._bedrock.meta.events.register("before-send", self._aws_answer)

    def parse(self, api, response):
        framing = FORMATS[api].framing_of(response)
        if framing is JSON_ARRAY:  # Google's SDK reads only server-sent events.
            response = SERVER_SENT_EVENTS.response(framing.parse(response.body))
        self._response = response
        try:
            return self._streamed(api) if framing else self._whole(api)
        except ERRORS as error:
            return {"raised": type(error).__name__, "body": getattr(error, "body", None)}
        except ClientError as error:
            return {"raised": type(error).__name__, "body": error.response["Error"]}

    def _answer(self, library):
        response = self._response
        return library.Response(response.status, headers=response.headers, content=response.body)

    def _aws_answer(self, **_):
        response = self._response
        raw = urllib3.HTTPResponse(io.BytesIO(response.body), preload_content=False)
        return AWSResponse(NOWHERE, response.status, dict(response.headers), raw)

    def _whole(self, api):
        if api == CHAT:
            return _data(self._openai.chat.completions.create(model="m", messages=[]))
        if api == RESPONSES:
            return _data(self._openai.responses.create(model="m", input=""))
        if api == ANTHROPIC:
            return _data(self._anthropic.messages.create(model="m", messages=[], max_tokens=1))
        if api == GEMINI:
            return _data(self._google.models.generate_content(model="m", contents="x"))
        if api == BEDROCK:
            return self._bedrock.converse(modelId="m") | {"ResponseMetadata": None}
        return _data(self._ollama.chat("m"))

    def _streamed(self, api):
        if api == CHAT:
            with self._openai.chat.completions.stream(model="m", messages=[]) as stream:
                return _data(stream.until_done().current_completion_snapshot)
        if api == RESPONSES:
            with self._openai.responses.stream(model="m", input="") as stream:
                return _data(stream.get_final_response())
        if api == ANTHROPIC:
            with self._anthropic.messages.stream(model="m", messages=[], max_tokens=1) as stream:
                return _data(stream.get_final_message())
        if api == GEMINI:
            chunks = self._google.models.generate_content_stream(model="m", contents="x")
            return _gemini_total(list(chunks))
        if api == BEDROCK:
            return _bedrock_total(list(self._bedrock.converse_stream(modelId="m")["stream"]))
        return _ollama_total(list(self._ollama.chat("m", stream=True)))


def _data(model):
    return model.model_dump(warnings=False, exclude={"sdk_http_response"})


# These three SDKs leave it to their caller to add a stream up.


def _gemini_total(chunks):
    parts = [part for chunk in chunks for part in chunk.parts or ()]
    return {
        "text": "".join(part.text or "" for part in parts if not part.thought),
        "thoughts": "".join(part.text or "" for part in parts if part.thought),
        "signatures": [part.thought_signature for part in parts if part.thought_signature],
        "calls": [chunk.function_calls for chunk in chunks if chunk.function_calls],
        "ending": [candidate.finish_reason for candidate in chunks[-1].candidates or ()],
        "usage": chunks[-1].usage_metadata,
    }


def _bedrock_total(events):
    def place(event):
        return event.get("contentBlockDelta", {}).get("contentBlockIndex")

    total = []
    for index, group in itertools.groupby(events, place):
        if index is None:
            total += group
            continue
        joined = {}
        for event in group:
            ((kind, value),) = event["contentBlockDelta"]["delta"].items()
            for key, piece in value.items() if isinstance(value, dict) else [("", value)]:
                joined[kind, key] = joined.get((kind, key), type(piece)()) + piece
        if ("toolUse", "input") in joined:  # Only the spacing may differ.
            joined["toolUse", "input"] = joined["toolUse", "input"].replace(" ", "") or "{}"
        total.append(joined)
    return {"events": total}


def _ollama_total(lines):
    return {
        "text": "".join(line.message.content or "" for line in lines),
        "thinking": "".join(line.message.thinking or "" for line in lines),
        "calls": [call for line in lines for call in line.message.tool_calls or ()],
        "last": lines[-1],
    }
