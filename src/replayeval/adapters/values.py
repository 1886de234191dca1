"""The values in which an adapter describes resources and requests."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Final, NamedTuple

from replayeval.service.state import Address, Document

RESTORE_ONLY: Final = "$restore_only"
"""A field in which `read` may return what `put_back` needs and cases do not see, such as an
access list. It goes into the journal, and never into a case's state or a cassette."""

UNREAD: Final = "_unread"
"""A field, set to true, that marks a resource whose contents were not read. From `shown`, such a
document keeps them out of cassettes. From `list`, it keeps the census from reading them."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ResourceKind:
    """What replayeval must know about one kind of resource."""

    keys: tuple[str, ...] = ("name",)
    """The names of an address's keys, outermost first."""
    slashes: bool = False
    """The last key is a path, so an address has one more key for each of its slashes."""
    generated: Collection[str] = ()
    """Dotted paths of the fields that the service fills in. They never count as a change."""
    example: Document = field(default_factory=dict)
    """The fields that a valid resource needs. They stand under whatever a case gives."""
    read_only: bool = False
    """Reference data, which nothing writes."""
    parent: str | None = None
    """The kind that the outer keys belong to. It is seeded first, and removed last."""
    may_lack_parent: bool = False
    """An address may also be the last key alone, for a resource that is nested under nothing."""
    named_by: str | None = None
    """Where the service chooses ids: the field that cases use in their place. The adapter's
    `meaning` and live operations still speak of a resource by its id."""
    may_rename: bool = False
    """The service may give a new resource another id than the one that it was asked for."""
    naming_fields: Collection[str] = ()
    """Fields that only repeat a key of the address, which `accept` leaves out."""
    references: Mapping[str, str] = field(default_factory=dict)
    """The fields that hold another resource's id, each with that resource's kind."""


class Group(NamedTuple):
    """The resources of one kind under some outer keys, whose remaining keys start with a prefix.

    `Group("configmaps", ("default",))` is a namespace, and `Group("kv", prefix="configs/")` is a
    folder with everything below it.
    """

    kind: str
    keys: tuple[str, ...] = ()
    prefix: str = ""

    def holds(self, address: Address) -> bool:
        depth = len(self.keys)
        if address.kind != self.kind or address.keys[:depth] != self.keys:
            return False
        return "/".join(address.keys[depth:]).startswith(self.prefix)

    def item(self, name: str) -> Address:
        """Return the address of the member whose name is the prefix and then `name`."""
        folders = Address.of_path(self.kind, self.prefix + name).keys if self.prefix else (name,)
        return Address(self.kind, (*self.keys, *folders))

    def __str__(self) -> str:
        return f"{Address(self.kind, self.keys)}/{self.prefix}*"


@dataclass(frozen=True, slots=True, kw_only=True)
class Meaning:
    """What a request does, or may do. An empty one is a harmless read, such as a health check."""

    reads: Sequence[Address] = ()
    lists: Sequence[Group] = ()
    writes: Mapping[Address, Document] = field(default_factory=dict)
    """The fields that each resource will hold, as far as the request tells; `{}` if it does not."""
    creates: Sequence[tuple[Group, Document]] = ()
    """New resources whose ids the service chooses, each with its fields."""
    deletes: Sequence[Address | Group] = ()
    """A group stands for all its members."""
    action: bool = False
    """It does something that cannot be undone, so it is sent only under `allow_live`."""

    @property
    def places(self) -> list[Address | Group]:
        """Everything that the request is about."""
        groups = [group for group, _ in self.creates]
        return [*self.reads, *self.lists, *self.writes, *groups, *self.deletes]

    @property
    def is_read(self) -> bool:
        return not (self.writes or self.creates or self.deletes or self.action)
