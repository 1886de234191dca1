"""The random choices that the exercises of Consul and etcd share."""

from __future__ import annotations

from random import Random

from replayeval.adapters import Client, Scratch
from replayeval.presets.common.key_value import KIND, MODIFIED, address_of, value_bytes

_NAMES = ("a", "ab", "a/b", "a/c/d", "Bad Name! é&")
_VALUES = (b"", b"30", b'{"timeout": 1.10}', b'["a",1]', "é & ü\n".encode(), b"\x00\xff")


class KeyValueExercise:
    """One random request on a scratch folder."""

    def __init__(self, client: Client, random: Random, scratch: Scratch) -> None:
        self.client, self.random, self.scratch = client, random, scratch
        self.folder = scratch.group.prefix

    def key(self) -> str:
        return self.folder + self.random.choice(_NAMES)

    def prefix(self) -> str:
        return self.folder + self.random.choice(["", "", "a", "a/", "none"])

    def value(self) -> bytes:
        samples = [value_bytes(sample) for sample in self.scratch.samples.get(KIND, ())]
        return self.random.choice([*_VALUES, *samples])

    def counter(self, key: str, field: str = MODIFIED) -> int:
        """Return zero, a key's counter, or the one that it had when it was last asked for.

        The mock's numbers are not the server's, so this tests that they move at the same times.
        """
        current = self.scratch.state().get(address_of(key), {}).get(field, 0)
        earlier = self.scratch.memory.get((key, field), 0)
        self.scratch.memory[key, field] = current
        return int(self.random.choice([0, current, current, earlier]))

    def sometimes(self, share: float = 0.3) -> bool:
        return self.random.random() < share
