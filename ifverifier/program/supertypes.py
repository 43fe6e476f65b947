"""The order in which the JVM searches a class and its supertypes (JVMS 5.4.3)."""

from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

MOST_SUPERTYPES = 255
"""Of one class, with itself."""

_Class = TypeVar("_Class", bound=Hashable)

Direct = tuple[_Class | None, Sequence[_Class]]
"""A class's superclass, and its interfaces."""


def search_order(
    start: _Class, direct: Callable[[_Class], Direct[_Class]], *, for_field: bool
) -> list[_Class]:
    """The class itself, then depth first: through its interfaces before its superclass for a
    field, and the other way round for a method. It stops at one more than any checker allows, so
    that a chain of thousands of classes is soon refused."""
    order: dict[_Class, None] = {}
    waiting = [start]
    while waiting and len(order) <= MOST_SUPERTYPES:
        current = waiting.pop()
        if current not in order:
            order[current] = None
            superclass, interfaces = direct(current)
            above = [] if superclass is None else [superclass]
            waiting += reversed([*interfaces, *above] if for_field else [*above, *interfaces])
    return list(order)
