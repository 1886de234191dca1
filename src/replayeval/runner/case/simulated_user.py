"""A model that plays the user.

It is shown the conversation from the other side: the agent's replies are its prompts, and the
user's messages are its own. Tool calls and their results are left out, as a real user never sees
them. It writes plain text, and leaves by calling `end_conversation`.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from replayeval.core.diff import show
from replayeval.core.errors import ReplayEvalError
from replayeval.core.jsontext import JsonObject
from replayeval.providers.calls import ToolCall
from replayeval.runner.agents.loop_history import content_text
from replayeval.runner.agents.tools_base import ToolSchema
from replayeval.suite.turns import SimulatedUserSettings

Farewell = Literal["done", "missing_facts"]

# Cassettes hold the wording from here to `END_CONVERSATION`. A change makes them stale.
_INSTRUCTIONS = """\
You play a person who is chatting with an AI assistant. You are the user, never the assistant.

Your goal: {goal}

What you know:
{knows}

How you behave: {persona}

Rules:
- Write only your next message to the assistant, in plain text.
- State no fact, name, number or id unless it stands above or the assistant told you it.
- Agreeing to something does not make it happen. After you say yes, wait for the assistant's answer.
- When the assistant reports that your goal is reached, or will not do it, call end_conversation \
with the outcome "done".
- If you cannot go on without a fact that you do not have, never make one up. Call \
end_conversation with the outcome "missing_facts"."""
_OPENING = "(The chat has just opened. Write your first message.)"
_SILENCE = "(The assistant wrote nothing.)"

END_CONVERSATION = ToolSchema(
    "end_conversation",
    "Leave the chat. Call this only when you expect nothing more from the assistant.",
    {
        "type": "object",
        "properties": {"outcome": {"type": "string", "enum": ["done", "missing_facts"]}},
        "required": ["outcome"],
    },
)


class UnreadableUser(ReplayEvalError):
    """The model that plays the user neither spoke nor left, which says nothing of the agent."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause}\n  Record again, or name a stronger model under `simulate`.")


@dataclass(frozen=True, slots=True)
class UserMove:
    """A message, a farewell, or both."""

    message: str
    farewell: Farewell | None


def prompt_for_user(
    simulation: SimulatedUserSettings, conversation: Sequence[JsonObject]
) -> list[JsonObject]:
    """Return the messages that ask a model for the user's next move."""
    instructions = _INSTRUCTIONS.format(
        goal=simulation.goal,
        knows="\n".join(f"- {fact}" for fact in simulation.knows) or "- Only your goal.",
        persona=simulation.persona or "Brief and cooperative.",
    )
    return [{"role": "system", "content": instructions}, *_from_the_users_side(conversation)]


def _from_the_users_side(conversation: Sequence[JsonObject]) -> Iterator[JsonObject]:
    heard, silence = "", _OPENING
    for message in conversation:
        if message["role"] == "assistant" and not message.get("tool_calls"):
            heard = content_text(message).strip()
        elif message["role"] == "user":
            yield {"role": "user", "content": heard or silence}
            yield {"role": "assistant", "content": content_text(message) or "(an attachment)"}
            heard, silence = "", _SILENCE
    yield {"role": "user", "content": heard or silence}


def read_move(text: str, calls: Sequence[ToolCall]) -> UserMove:
    """Return what a model's answer means. Raises `UnreadableUser`."""
    message = text.strip()
    if not calls:
        if not message:
            raise UnreadableUser("its model answered with no text and no call")
        return UserMove(message, None)
    call = calls[0]
    outcome = call.args.get("outcome")
    if call.name != END_CONVERSATION.name or outcome not in ("done", "missing_facts"):
        raise UnreadableUser(f"its model called {call.name}({call.malformed or show(call.args)})")
    return UserMove(message, outcome)
