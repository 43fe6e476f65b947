"""Rule [exact-class]: the one callee of a call whose receiver has an exact class."""

from ifverifier.certificate.format import Mode
from ifverifier.program import ir
from ifverifier.program.access import ACC_PRIVATE, ACC_PROTECTED, ACC_PUBLIC
from ifverifier.program.actions import Operator
from ifverifier.program.flags import Is
from ifverifier.program.hierarchy import NOT_SELECTED, Class
from ifverifier.program.symbols import CallSite, Key
from ifverifier.prover.link.body import Body
from ifverifier.prover.link.graph import Implementation, Link
from ifverifier.prover.link.program import Program
from ifverifier.prover.link.roles import OBSERVED


def has_one_callee(program: Program, body: Body, call: ir.Invoke, maker: int) -> bool:
    """`maker` is the symbol that made the receiver."""
    cls, key, link = body.method.owner, call.method.key, body.calls[call.offset].link
    assert link is not None and link.named is not None
    is_dispatched = link.mode is Mode.VIRTUAL and call.dispatch is not Operator.SPECIAL
    # A release, and a source at one call, are of the method that the code names.
    sources = (each.method.name for each in program.roles.sources_in(body.method))
    if not is_dispatched or link.released or call.method.name in sources:
        return False
    symbol = cls.symbols().by_number[maker]
    if isinstance(symbol, CallSite):
        is_claimed = program.references[cls].links.get(call.method.number) is link
        implements = symbol.makes is not None and symbol.makes.key == key
        return implements and is_claimed and _is_plain(program, link.named, key)
    made = program.hierarchy.find(symbol.name)
    selected = program.linker.resolve(made, key)
    return (
        link.named in made.supertypes
        and any(each.contract or each in program.providers for each in selected)
        # With no contract of its own, a platform's class is better known by the type that is named.
        and not any(each.is_outside for each in selected)
        and all(_is_selected(made, key, each.owner) for each in selected)
    )


def exact_link(program: Program, body: Body, call: ir.Invoke, maker: int) -> Link:
    """Of a call that has one callee."""
    cls, link = body.method.owner, body.calls[call.offset].link
    symbol = cls.symbols().by_number[maker]
    assert link is not None
    if not isinstance(symbol, CallSite):
        made = program.hierarchy.find(symbol.name)
        return program.linker.link(made, call.method.key, Mode.EXACT, link.domain)
    assert symbol.makes is not None
    target, wrapping = program.references[cls].link_lambda(symbol, symbol.makes)
    only = Implementation(target, link.domain, wrapping=wrapping)
    exact = link.copy()
    exact.mode, exact.roles, exact.withdraws, exact.fills_this = Mode.EXACT, 0, False, False
    exact.implementations, exact.origins = [only], {only: cls}
    return exact


def _is_selected(cls: Class, key: Key, nearest: Class) -> bool:
    """The VM may pass the nearest method if any with its key is private or static, or is
    package-private where the nearest cannot override it."""
    return all(
        not method.access & NOT_SELECTED
        and (method.access & (ACC_PUBLIC | ACC_PROTECTED) or _package(each) == _package(nearest))
        for each in cls.supertypes
        if (method := each.methods.get(key))
    )


def _package(cls: Class) -> str:
    return cls.name.rpartition("/")[0]


def _is_plain(program: Program, named: Class, key: Key) -> bool:
    """A lambda's own code shows no role: it is a source or a sink only by its interface. And a
    private method of an interface runs whatever the receiver is."""
    interfaces = (each for each in named.subtypes if each.flags & Is.INTERFACE)
    return not any(
        program.roles.standing(each, key).roles & OBSERVED
        or (key in each.methods and each.methods[key].access & ACC_PRIVATE)
        for each in (named, *interfaces)
    )
