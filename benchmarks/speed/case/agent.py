"""A tool loop on the openai SDK, as people write their own."""

import json

import openai
import tools
from prompt import SYSTEM

client = openai.OpenAI()


def _schema(tool, **properties):
    parameters = {"type": "object", "properties": {k: {"type": v} for k, v in properties.items()}}
    function = {"name": tool.__name__, "description": tool.__doc__, "parameters": parameters}
    return {"type": "function", "function": function}


SCHEMAS = [
    _schema(tools.inspect_config, name="string"),
    _schema(tools.configure, name="string", timeout="integer"),
]


def run(messages):
    messages = [{"role": "system", "content": SYSTEM}, *messages]
    while True:
        answer = client.chat.completions.create(
            model="gpt-5-mini", messages=messages, tools=SCHEMAS
        )
        message = answer.choices[0].message
        if not message.tool_calls:
            return message.content
        messages.append(message.model_dump(exclude_none=True))
        for call in message.tool_calls:
            result = getattr(tools, call.function.name)(**json.loads(call.function.arguments))
            messages.append(
                {"role": "tool", "tool_call_id": call.id, "content": json.dumps(result)}
            )
