"""The access rules that hold today. As a policy, they catch a change that drops a check."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ifverifier.containers.classfile import parameter_list
from ifverifier.policy.rules import MethodName
from ifverifier.program import ir
from ifverifier.program.hierarchy import Member
from ifverifier.program.names import java_name
from ifverifier.prover.access.conditions import that_hold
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

    operations: Sequence[str] = ()
    checks: Sequence[str] = ()
    """Of the methods that return only after a PIN was tested."""
    orders: Sequence[str] = ()


def offers(guards: Guards) -> Offers:
    choices = [list(_choices(guards, row)) for row in guards.guarded if row.after]
    checks = list(_checks(guards))
    tried = dict.fromkeys((*(rule for each in choices for rule in each), *checks, *_ORDERS))
    holding = set(that_hold(guards.flows, list(tried)))
    chosen = (next((rule for rule in each if rule in holding), None) for each in choices)
    parts = (sorted(set(filter(None, chosen))), checks, _ORDERS)
    final = that_hold(guards.flows, [rule for part in parts for rule in part if rule in holding])
    return Offers(*([rule for rule in part if rule in final] for part in parts))


def _choices(guards: Guards, row: Guarded) -> Iterator[str]:
    """Rules that would freeze a row, the widest first: a wide one also covers code that is added
    later. If another command comes there unguarded, one of the calls on the way must do."""
    way, after = row.example.way, " and ".join(row.after)
    event = _event(guards, row)
    alike = [each for each in guards.guarded if _event(guards, each) == event]
    alternatives = [_first(each) for each in alike]
    if all(each.after == row.after for each in alike):
        yield f"require {event} after {after};"
    elif all(alternatives):
        yield f"require {event} after {' or '.join(sorted(set(filter(None, alternatives))))};"
    for site in reversed(way):
        callee = event if site is way[-1] else _callee(guards, *site)
        yield f"require {callee} in {_written(site.method)} after {after};"


def _first(row: Guarded) -> str | None:
    """One condition that a row meets. Installing needs no PIN."""
    entry = row.operation.entry
    if row.after:
        return row.after[0]
    return f"inside {entry}" if entry.name == "install" else None


def _event(guards: Guards, row: Guarded) -> str:
    """A PIN is named by its field. Keys and ciphers are passed about too much for that."""
    operation, callee = row.operation, _callee(guards, *row.operation.site)
    if operation.deed in (Deed.CHANGES_PIN, Deed.UNBLOCKS) and len(operation.objects) == 1:
        return f"{operation.objects[0]}.{callee.rpartition('.')[2]}"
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


def _checks(guards: Guards) -> Iterator[str]:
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
            yield f"require return in {_written(body.method)} after {' and '.join(after)};"
