"""What holds for Consul, etcd and Vault alike. tests/services compares them with the servers."""

import ast
from pathlib import Path
from random import Random

import pytest

import replayeval.presets
from replayeval.adapters import Address, Group, Scratch
from replayeval.core.errors import InvalidValue
from replayeval.presets.consul_kv import ConsulKv
from replayeval.presets.etcd3 import Etcd3
from replayeval.presets.vault_kv2 import VaultKv2
from tests.presets.simulated import Simulated

STORES = [(ConsulKv(), "kv"), (Etcd3(), "kv"), (VaultKv2(), "secret")]


class Watched(Simulated):
    """Checks that the guard is told of every change that a request makes."""

    changes = 0

    def send(self, request):
        meaning, before = self.adapter.meaning(request), self.simulation.snapshot()
        response = super().send(request)
        after = self.simulation.snapshot()
        groups = [each for each in meaning.deletes if isinstance(each, Group)]
        for address in {**before, **after}:
            if before.get(address) != after.get(address):
                self.changes += 1
                assert self.adapter.succeeded(request, response), request
                if address not in after:
                    assert address in meaning.deletes or any(g.holds(address) for g in groups)
                else:
                    fields = meaning.writes[address]
                    assert self.adapter.explains(address, None, fields, after[address]), request
        return response


@pytest.mark.parametrize(("adapter", "kind"), STORES)
def test_random_requests_are_answered_and_change_only_what_they_mean_to(adapter, kind):
    mock, random = Watched(adapter), Random(1)
    scratch = Scratch([], {}, Group(kind, prefix="scratch/"), mock.simulation.snapshot)
    for _ in range(600):
        adapter.exercise(mock, random, scratch)
    assert mock.unknown == []
    assert mock.changes > 100


@pytest.mark.parametrize("adapter", [ConsulKv(), Etcd3()])
@pytest.mark.parametrize(
    ("given", "held"),
    [
        ({}, {"value": ""}),
        ({"value": 30}, {"value": "30"}),
        ({"value": '{"a": 1.10}'}, {"value": {"a": 1.1}}),
        ({"value": [1, {"é": None}]}, {"value": [1, {"é": None}]}),
        ({"value_base64": "AP8="}, {"value_base64": "AP8="}),
    ],
)
def test_a_key_is_the_same_whether_it_is_seeded_or_written(adapter, given, held):
    address = Address.parse("kv/a b/c")
    seeded, written = Simulated(adapter, {"kv/a b/c": given}), Simulated(adapter)
    adapter.put(written, address, given, None)
    document = adapter.read(written, address)
    assert document == seeded.document("kv/a b/c")
    assert held.items() <= document.items()
    assert adapter.explains(address, None, given, document)
    assert not adapter.explains(address, None, {"value": "other"}, document)


@pytest.mark.parametrize("adapter", [ConsulKv(), Etcd3()])
def test_a_field_outside_the_value_is_explained(adapter):
    with pytest.raises(InvalidValue, match=r"write \{value: \{timeout: "):
        Simulated(adapter, {"kv/billing": {"timeout": 30}})


@pytest.mark.parametrize(("adapter", "kind"), STORES)
def test_a_folder_is_listed_with_all_below_it(adapter, kind):
    paths = ["a/b", "a/c/d", "ab", "a0"]
    mock = Simulated(adapter, {f"{kind}/{path}": "exists" for path in paths})
    assert [at.path for at in adapter.list(mock, Group(kind, prefix="a/"))] == ["a/b", "a/c/d"]
    assert {at.path for at in adapter.list(mock, Group(kind))} == {*paths}


def test_presets_import_only_the_public_names():
    for path in Path(replayeval.presets.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("replayeval"):
                is_own = node.module.startswith("replayeval.presets")
                assert is_own or node.module == "replayeval.adapters", path
