"""Mistakes in the guide's adapter are reported at their line, and leave the service as it was."""

import copy

import pytest

from replayeval import MockService, ReplayEvalError
from replayeval.suite.adapters import preset_class

SET = 'state[flag(name)] = self.complete(flag(name), {"enabled": enabled}, state)'
END = "    def complete(self"


def with_method(text):
    return END, f"    {text}\n\n{END}"


# What is replaced, its replacement, text on the line that is blamed, and what is said.
MISTAKES = {
    "crash in meaning": (
        "writes={flag(name): body}",
        "writes={flag(nam): body}",
        "nam)",
        "NameError",
    ),
    "crash in read": ('answer["flag"]', 'answer["item"]', '"item"', "read raised KeyError"),
    "crash in list": ('["flags"]}\n', '["rows"]}\n', '"rows"', "list raised KeyError"),
    "crash in put": ('fields["enabled"])', 'fields["enabled"]).ok', ".ok", "put raised Attr"),
    "crash in remove": (
        '"/DeleteFlag", name=address.keys[0]',
        '"/DeleteFlag", name=address.name',
        "address.name",
        "remove raised",
    ),
    "crash in a helper": (").json()\n", ").jsn()\n", "jsn", "AttributeError"),
    "crash in __init__": (*with_method("def __init__(self): {}['x']"), "__init__", "KeyError"),
    "wrong signature": (
        "def remove(self, client, address, current)",
        "def remove(self, client, address)",
        "def remove",
        "TypeError",
    ),
    "async": ("def remove", "async def remove", "def remove", "must be a plain method"),
    "read returns a list": ('answer["flag"]', '[answer["flag"]]', "def read", "a list of dict"),
    "list by name": ('{flag(row["name"]): row', '{row["name"]: row', "def list", "str to dict"),
    "no list in a meaning": ("reads=[flag(name)]", "reads=flag(name)", "def meaning", "`reads`"),
    "answer returns a dict": ("Response.of_json(200, {})", "{}", "def answer", "must return a"),
    "a dict as headers": (
        'Response.of_json(200, {"flags"',
        'Response(200, {"flags"',
        "def answer",
        "header",
    ),
    "unknown kind": ('Group("flags")', 'Group("flag")', "def meaning", 'closest: "flags"'),
    "keys as text": ("(name,))", "(name))", "revision = state", "tuple of strings"),
    "text as an address": ("state.get(flag(name))", "state.get(name)", "get(name)", "Address"),
    "edit in place": (SET, f"{SET}; state[flag(name)]['enabled'] = enabled", "; state", "in place"),
    "a name for names": ('["revision"], example', '"revision", example', "class Flag", "tuple"),
}
for method in ("shown", "reach", "succeeded", "check", "sign", "notes", "explains", "secrets"):
    crashing = with_method(f"def {method}(self, *_): return 1 / 0")
    MISTAKES[f"crash in {method}"] = (*crashing, "1 / 0", f"{method} raised ZeroDivisionError")


def line_of(workspace, text):
    lines = workspace.read("flags.py").splitlines()
    return next(number for number, line in enumerate(lines, 1) if text in line)


@pytest.mark.parametrize("name", MISTAKES)
def test_record_names_the_line_and_changes_nothing(workspace, flags, name):
    old, new, blamed, said = MISTAKES[name]
    workspace.edit("flags.py", old, new)
    before = copy.deepcopy(flags.flags)
    outcome = workspace.record()
    output = " ".join(outcome.output.split())
    assert f"flags.py:{line_of(workspace, blamed)}: FlagService." in output, outcome
    assert said in output and outcome.code in (1, 2), outcome
    assert flags.flags == before


def test_a_scratch_item_is_removed_although_read_fails_on_the_real_service(workspace, flags):
    workspace.edit("flags.py", 'answer["flag"]', 'answer["item"]')
    workspace.edit("flags.py", '{"flag": found}', '{"item": found}')
    outcome = workspace.record()
    assert outcome.code == 2 and "read raised KeyError" in outcome.output, outcome
    assert list(flags.flags) == ["beta"]


def test_what_a_mistake_leaves_is_named_and_restored_once_it_is_corrected(workspace, flags):
    picky = '        assert address.keys[0] != "dark-mode"\n        self.call(client, "/DeleteFlag"'
    workspace.edit("flags.py", '        self.call(client, "/DeleteFlag"', picky)
    workspace.edit("flags.py", '!= "dark-mode"', '!= "dark-mode" or not current["enabled"]')
    outcome = workspace.record()
    assert outcome.code == 4 and f"flags.py:{line_of(workspace, 'assert')}" in outcome.output, (
        outcome
    )
    workspace.edit("flags.py", "assert address", "assert True or address")
    assert workspace.cli("restore", env=workspace.live).code == 0
    assert list(flags.flags) == ["beta"]


@pytest.mark.parametrize("name", ["edit in place", "crash in meaning"])
def test_a_replay_does_not_pass(workspace, flags, name):
    assert workspace.record().code == 0
    old, new, blamed, _ = MISTAKES[name]
    workspace.edit("flags.py", old, new)
    workspace.edit("replayeval.yaml", "{enabled: false}", "{enabled: true}")
    outcome = workspace.run()
    assert outcome.code and f"flags.py:{line_of(workspace, blamed)}: " in outcome.output, outcome


def test_copies_of_a_document_may_be_edited_and_a_failed_answer_changes_nothing():
    class Nested(preset_class("vault-kv2")):
        def answer(self, request, state):
            address = next(iter(state))
            edited = copy.deepcopy(state[address])
            edited["hosts"].append("b")
            state[address] = edited
            if request.method == "PUT":
                dict(state[address])["hosts"].append("c")
            return super().answer(request, state)

    service = MockService(Nested(), given={"secret/a": {"hosts": ["a"]}})
    with pytest.raises(ReplayEvalError, match=r"test_mistakes.py:\d+: Nested.answer edited"):
        service.client().put("/v1/secret/data/a")
    assert service.client().get("/v1/secret/data/a").json()["data"]["data"] == {"hosts": ["a", "b"]}
