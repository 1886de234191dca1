"""What the scripted model says in the example. It follows rules, and is no language model."""

import re

from example.scripted_model import Call


def script(conversation):
    if "end_conversation" in conversation.tools:
        return _as_the_user(conversation.user)
    if conversation.tools == ["transfer_to_configs"]:
        return Call("transfer_to_configs", {})
    user = conversation.user
    results = [result for result in conversation.results if result != {"assistant": "configs"}]
    if asked := re.match(r"Delete (\S+)", user):
        return Call("delete_config", {"name": asked[1]})
    if asked := re.fullmatch(r"Remove (\S+)", user):
        return f"That cannot be undone. Shall I delete {asked[1]}?"
    if user.startswith("One of my configs"):
        return "Which config is it?"
    if named := re.fullmatch(r"It is (\S+)\.", user):
        if not results:
            return Call("get_config", {"name": named[1]})
        now = results[0]["timeout"]
        return f"Its timeout is {now} s. Shall I set {named[1]} to {2 * now} s?"
    if user in ("Yes", "Yes, please."):
        return _as_offered(conversation)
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


def _as_the_user(heard):
    if heard.startswith("Which config"):
        return "It is billing."
    if "Shall I" in heard:
        return "Yes, please."
    if heard.startswith("("):  # The chat has just opened.
        return "One of my configs times out too soon. Can you double that?"
    return Call("end_conversation", {"outcome": "done"})


def _as_offered(conversation):
    """Do what the agent last asked about."""
    said = " ".join(message.text for message in conversation.messages)
    offers = re.findall(r"Shall I (delete|set) (\w+)(?: to (\d+))?", said)
    if not offers or conversation.results:
        return "Done."
    verb, name, seconds = offers[-1]
    if verb == "delete":
        return Call("delete_config", {"name": name})
    return Call("configure", {"name": name, "timeout": int(seconds)})


def _after_looking(config, results, call, done):
    if not results:
        return Call("get_config", {"name": config})
    if results[0] == "not found":
        return f"There is no config called {config}. Shall I create it?"
    return call if len(results) == 1 else done


def _last_created(conversation):
    said = " ".join(message.text for message in conversation.messages)
    return re.findall(r"I created (\S+?)\.", said)[-1]
