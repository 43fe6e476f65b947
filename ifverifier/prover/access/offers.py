"""The access rules that hold today. As a policy, they catch a change that drops a check."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from ifverifier.containers.classfile import parameter_list
from ifverifier.policy.rules import MethodName
from ifverifier.program import ir
from ifverifier.program.hierarchy import Member
from ifverifier.program.names import java_name
from ifverifier.prover.access.conditions import ANY_PIN, that_hold
from ifverifier.prover.access.sensitive import Deed
from ifverifier.prover.access.table import Guarded, Guards
from ifverifier.prover.commands.dispatch import is_process
from ifverifier.prover.link.body import Body

_OUTGOING = "APDU.setOutgoing, APDU.setOutgoingNoChaining, APDU.setOutgoingAndSend"
_ORDERS = (
    "guard inTransaction = JCSystem.beginTransaction returns"
    " until JCSystem.commitTransaction, JCSystem.abortTransaction;"
    " require JCSystem.commitTransaction after inTransaction;",
    "guard noTransaction = start or JCSystem.commitTransaction returns"
    " or JCSystem.abortTransaction returns until JCSystem.beginTransaction;"
    " require JCSystem.beginTransaction after noTransaction;",
    "never APDU.setIncomingAndReceive after APDU.setIncomingAndReceive;",
    "require APDU.receiveBytes after APDU.setIncomingAndReceive returns;",
    f"never {_OUTGOING} after {_OUTGOING};",
    "require APDU.setOutgoingLength"
    " after APDU.setOutgoing returns or APDU.setOutgoingNoChaining returns;",
    "require APDU.sendBytes, APDU.sendBytesLong after APDU.setOutgoingLength returns;",
)
"""What the card's API demands of its callers. It throws if they break these orders."""


class Offers(NamedTuple):
    """Each is a line of a policy. All of them were proved, together."""

    imports: Sequence[str] = ()
    operations: Sequence[str] = ()
    checks: Sequence[str] = ()
    """Of the methods that return only after a PIN was tested."""
    orders: Sequence[str] = ()


class _Require(NamedTuple):
    after: str
    events: tuple[str, ...]
    within: tuple[str, ...] = ()

    def __str__(self) -> str:
        within = f" in {', '.join(self.within)}" if self.within else ""
        return f"require {', '.join(self.events)}{within} after {self.after};"


def offers(guards: Guards) -> Offers:
    choices = [list(_choices(guards, row)) for row in guards.guarded if row.after]
    checks = list(_checks(guards))
    tried = [*map(str, chain(*choices, checks)), *_ORDERS]
    holding = set(that_hold(guards.flows, list(dict.fromkeys(tried))))
    chosen = (next((rule for rule in each if str(rule) in holding), None) for each in choices)
    parts = (
        _merged(filter(None, chosen)),
        [str(rule) for rule in checks if str(rule) in holding],
        [rule for rule in _ORDERS if rule in holding],
    )
    imports, shortened = _imported(guards, [*chain(*parts)])
    final = list(shortened.values())
    if set(final) != holding:
        final = that_hold(guards.flows, final, imports)
    kept = ([shortened[rule] for rule in part if shortened[rule] in final] for part in parts)
    return Offers(imports if final else (), *kept)


def _merged(rules: Iterable[_Require]) -> list[str]:
    """One rule for all the events of a method that need the same."""
    events: dict[_Require, set[str]] = {}
    for rule in rules:
        events.setdefault(rule._replace(events=()), set()).update(rule.events)
    return [str(rule._replace(events=tuple(sorted(events[rule])))) for rule in sorted(events)]


def _imported(guards: Guards, rules: list[str]) -> tuple[list[str], dict[str, str]]:
    """The imports, and each rule with simple names, of the classes that share theirs with none."""
    program = guards.program
    names = [*(cls.name for cls in program.classes), *program.hierarchy.platform.names()]
    uses = Counter(name.rpartition("/")[2] for name in names)
    imports, shortened = [], {rule: rule for rule in rules}
    for name in sorted(cls.name for cls in program.classes):
        package, _, simple = name.rpartition("/")
        full = re.compile(rf"(?<= ){re.escape(java_name(name))}(?=\.)")
        if package and uses[simple] == 1 and "$" not in simple and any(map(full.search, rules)):
            imports.append(f"import {java_name(name)};")
            shortened = {rule: full.sub(simple, text) for rule, text in shortened.items()}
    return imports, shortened


def _choices(guards: Guards, row: Guarded) -> Iterator[_Require]:
    """Rules that would freeze a row, the widest first: a wide one also covers code that is added
    later. If another command comes there unguarded, one of the calls on the way must do."""
    way, after = row.example.way, " and ".join(row.after)
    event = _event(guards, row)
    alike = [each for each in guards.guarded if _event(guards, each) == event]
    alternatives = {_first(each) for each in alike}
    if all(each.after == row.after for each in alike):
        yield _Require(after, (event,))
    elif "" not in alternatives and not any(each.startswith(ANY_PIN) for each in alternatives):
        yield _Require(" or ".join(sorted(alternatives)), (event,))
    for site in reversed(way):
        callee = event if site is way[-1] else _callee(guards, *site)
        yield _Require(after, (callee,), (_written(site.method),))


def _first(row: Guarded) -> str:
    """One condition that a row meets, if any. Installing needs no PIN."""
    entry = row.operation.entry
    if row.after:
        return row.after[0]
    return f"inside {entry}" if entry.name == "install" else ""


def _event(guards: Guards, row: Guarded) -> str:
    """A PIN is named by its field. Keys and ciphers are passed about too much for that."""
    operation, callee = row.operation, _callee(guards, *row.operation.site)
    field = operation.objects[0] if len(operation.objects) == 1 else ""
    is_one_pin = field in guards.pins and not field.endswith("]")
    if is_one_pin and operation.deed in (Deed.CHANGES_PIN, Deed.UNBLOCKS):
        return f"{field}.{callee.rpartition('.')[2]}"
    return callee


def _callee(guards: Guards, method: Member, offset: int) -> str:
    body = guards.program.providers[method]
    assert isinstance(body, Body)
    link = body.calls[offset].link
    assert link is not None
    if link.named and link.resolved:
        name = java_name(link.named.name)
        is_imported = name.startswith(("javacard.", "javacardx."))
        return f"{name.rpartition('.')[2] if is_imported else name}.{link.resolved.name}"
    return link.name


def _written(method: Member) -> str:
    """With its parameters, if it is overloaded."""
    overloads = sum(name == method.name for name, _ in method.owner.methods)
    parameters = parameter_list(method.type.parameters) if overloads > 1 else ""
    return str(MethodName(method.owner.name, method.name, parameters))


def _checks(guards: Guards) -> Iterator[_Require]:
    reached = {site.method for reach in guards.reaches for site in reach.way}
    for body in sorted(guards.program.bodies, key=lambda body: str(body.method)):
        if body.method not in reached or is_process(body.method):
            continue
        returns = (each for each in body.routine.instructions if isinstance(each, ir.Return))
        states = [guards.conditions.at(body, each.offset, 0) for each in returns]
        held = -1
        for state in states:
            held &= held if state is None else state
        if held > 0 and (after := guards.conditions.names(held)):
            yield _Require(" and ".join(after), ("return",), (_written(body.method),))
