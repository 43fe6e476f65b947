"""What `show` says of a class's exact section."""

from ifverifier.analyses.exact import section
from ifverifier.certificate.format import Exact
from ifverifier.containers.classfile import ClassFile, symbols_of
from ifverifier.program.names import java_name
from ifverifier.program.symbols import ClassSymbol

_WORDS = {
    Exact.RECEIVER: "the receiver is a lambda from one call site",
    Exact.FRESH: "the receiver was made in this method",
    Exact.RELOAD: "it reads what was last stored",
}


def describe(cls: ClassFile) -> list[str]:
    """The claims that the flow proof relies on, without those that only support them."""
    names = {position: method.name for position, method in enumerate(cls.methods)}
    lines = []
    for claim in sorted(section.read(cls), key=lambda each: (each.method, each.offset)):
        words = _WORDS.get(claim.kind)
        made = symbols_of(cls).by_number.get(claim.value) if claim.kind is Exact.RECEIVER else None
        if isinstance(made, ClassSymbol):
            words = f"the receiver's class is {java_name(made.name)}"
        if words:
            lines.append(f"{names.get(claim.method, claim.method)} at {claim.offset}: {words}")
    return lines
