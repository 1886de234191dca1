"""What the settings of a description have in common."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any, TypeAlias, TypeVar

from pydantic import AfterValidator, BeforeValidator

from replayeval.core.errors import InvalidValue, suggestion
from replayeval.service.templates import FILTERS, ROOTS, slots

T = TypeVar("T")


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _known_slots(template: Any) -> Any:
    for root, _, filters in slots(template):
        if root not in ROOTS:
            raise InvalidValue(f'unknown slot "{root}"{suggestion(root, sorted(ROOTS))}')
        for name, _, _ in (text.partition(" ") for text in filters):
            if name not in FILTERS:
                raise InvalidValue(f'unknown filter "{name}"{suggestion(name, FILTERS)}')
    return template


if TYPE_CHECKING:
    OneOrMore: TypeAlias = list[T]
else:

    class OneOrMore:
        """A list that may be written as its only value.

        Where the values are hypotheses, the mock answers only if all of them give one answer.
        """

        def __class_getitem__(cls, item):
            wrap = BeforeValidator(_as_list, json_schema_input_type=item | list[item])
            return Annotated[list[item], wrap]


Template = Annotated[Any, AfterValidator(_known_slots)]
TextTemplate = Annotated[str, AfterValidator(_known_slots)]
