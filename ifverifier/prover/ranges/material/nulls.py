"""Rule [key-material]: a setter that is called on null leaves the key where it was staged."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ifverifier.program import ir
from ifverifier.program.flags import Is
from ifverifier.program.names import CONSTRUCTOR
from ifverifier.prover.link.body import Body
from ifverifier.prover.ranges.callees import Field
from ifverifier.prover.ranges.closure import closure
from ifverifier.prover.ranges.model import Block, Event
from ifverifier.prover.ranges.numbers import Numbers


def may_fail_on_null(numbers: Numbers, setter: Event, slot: int) -> bool:
    """On any operand but the array in `slot`, which then holds no key."""
    doubtful = (each for each in setter.nulls[1] if each != setter.operands[slot].reference)
    fields = (None if each is None else setter.method.read_from(each) for each in doubtful)
    return not all(each and _is_installed(numbers, each) for each in fields)


def _is_installed(numbers: Numbers, field: Field) -> bool:
    """Whether every installation fills it, and nothing empties it. The checker could not show that
    of a static field which a constructor fills, but it knows nothing of this rule."""
    stores = list(numbers.stores_of(field))
    if not all(each.operands[-1].reference in each.before.not_null for each in stores):
        return False

    def always(events: Iterable[Event]) -> Iterator[Body]:
        return (each.method.body for each in events if _is_always_made(each))

    sure = set(closure(always(stores), lambda body: always(numbers.calls_of(body))))
    own = [each for each in numbers.methods if each.method.owner is field.cls]
    firsts = ({e for e in own if e.method.name == name} for name in (CONSTRUCTOR, "install"))
    return bool(field.cls.flags & Is.APPLET) and any(each and each <= sure for each in firsts)


def _is_always_made(store: Event) -> bool:
    """If its method returns."""
    method = store.method

    def is_past(block: Block, last: Event | None) -> bool:
        return store in block.events[: block.events.index(last) if last else None]

    def before(block: Block) -> Iterator[Block]:
        return (each.source for each in block.incoming if not is_past(each.source, each.event))

    ends = (b for b in method.blocks if any(type(each.at) is ir.Return for each in b.events))
    return method.blocks[0] not in closure((b for b in ends if store not in b.events), before)
