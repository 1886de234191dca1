"""What the scripted model says in the example. It follows rules, and is no language model."""

import re

from example.scripted_model import Call


def script(conversation):
    user, results = conversation.user, conversation.results
    if asked := re.fullmatch(r"Add a route (\S+) that uses (\S+)", user):
        route, config = asked.groups()
        call = Call("create_route", {"name": route, "config": config})
        return _after_looking(config, results, call, f"The route {route} now uses {config}.")
    if asked := re.search(r"[Ss]et (\S+?)(?:'s)? timeout to (\d+)", user):
        name = _last_created(conversation) if asked[1] == "its" else asked[1]
        call = Call("configure", {"name": name, "timeout": int(asked[2])})
        return _after_looking(name, results, call, f"{name} now times out after {asked[2]} s.")
    if asked := re.match(r"Create (\S+)", user):
        created = f"I created {asked[1]}. Shall I configure it?"
        return created if results else Call("create_config", {"name": asked[1]})
    return "Hello! How can I help you?"


def _after_looking(config, results, call, done):
    if not results:
        return Call("get_config", {"name": config})
    if results[0] == "not found":
        return f"There is no config called {config}. Shall I create it?"
    return call if len(results) == 1 else done


def _last_created(conversation):
    said = " ".join(message.text for message in conversation.messages)
    return re.findall(r"I created (\S+?)\.", said)[-1]
