"""Names with slashes, which a server shows as folders."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from replayeval.adapters import UNREAD, Address, Document, MockState, Unknown


def is_plain(path: str) -> bool:
    """Return whether a name in a URL reaches the server as it is, without being tidied."""
    *folders, last = path.split("/")
    has_dots = any(part in (".", "..") for part in (*folders, last))
    return all(folders) and not has_dots and path.isprintable()


def folded(paths: Iterable[str], prefix: str, separator: str) -> list[str]:
    """Return sorted names, each cut after the first separator that follows the prefix.

    `folded(["a/b", "a/c/d", "a/c/e"], "a/", "/")` gives `["a/b", "a/c/"]`.
    """
    if not separator:
        return sorted(paths)
    names = set()
    for path in paths:
        first_part, found_separator, _ = path.removeprefix(prefix).partition(separator)
        names.add(prefix + first_part + found_separator)
    return sorted(names)


def named_only(addresses: Iterable[Address]) -> Mapping[Address, Document]:
    """Return documents for resources of which an answer showed only the names."""
    return {address: {UNREAD: True} for address in addresses}


def readable(address: Address, document: Document) -> Document:
    """Return a document, unless the recording saw no more than its name."""
    if UNREAD in document:
        raise Unknown(f"the recording saw only the name of {address}; declare it under `given`")
    return document


def stay_in_one_namespace(state: MockState, namespace: object) -> None:
    """Raise `Unknown` for a request to another namespace than the first request went to."""
    if state.memory.setdefault("namespace", namespace) != namespace:
        raise Unknown("the mock holds one namespace, and an earlier request went to another")
