"""What `show` says of a class's range section: its marks, and the ranges of its signatures."""

from collections.abc import Iterator

from ifverifier.analyses.ranges import section
from ifverifier.analyses.ranges.format import Index, Safe, Says, View, When
from ifverifier.analyses.ranges.items import Item, Signature
from ifverifier.analyses.ranges.marks import Marks
from ifverifier.analyses.ranges.terms import Term, is_reference
from ifverifier.certificate.envelope import malformed, opened
from ifverifier.certificate.format import Section
from ifverifier.containers.cap import CapClass
from ifverifier.containers.classfile import ClassFile

_SAFE = {
    Safe.IN_BOUNDS: "is in bounds",
    Safe.NOT_NULL: "meets no null",
    Safe.FITS: "has room for its key's number",
}
_RANGES = {
    Says.READ: "reads",
    Says.WRITE: "writes",
    Says.CLEAN: "cleans",
    Says.SHOWN: "makes public",
    Says.RESET: "resets",
    Says.HOLE: "leaves a hole in",
}
_NAMES: dict[int, str] = {Index.RESULT: "R", Index.APDU: "APDU", Index.STATICS: "statics"}


def describe(cls: ClassFile) -> list[str]:
    """Without the bounds and the proofs, which only support these."""
    envelope = opened(cls)
    data = envelope.sections.get(Section.RANGES) if envelope else None
    is_package = isinstance(cls, CapClass)
    positions = cls.package.positions(cls.name) if isinstance(cls, CapClass) else ()
    lines = []
    try:
        signatures, marks = section.table_of(data).methods, section.marks_of(data)
        for number, method in enumerate(cls.methods if data else ()):
            position = positions[number] if is_package else number
            if position in signatures and (said := list(_ranges(signatures[position]))):
                lines.append(f"{method.name}: {'; '.join(said)}")
            for offset, each in marks.get(position, {}).items():
                lines.append(f"{method.name} at {offset}: {'; '.join(_marks(each))}")
    except (LookupError, ValueError):
        raise malformed(cls) from None
    return lines


def _marks(marks: Marks) -> Iterator[str]:
    for slot, views in enumerate(marks.operands):
        for verb, view in (("reads", views.read), ("writes", views.write)):
            if view is not View.NATURAL:
                yield f"{verb} operand {slot} {view.name.lower()}"
        if views.resets:
            yield f"resets operand {slot}"
    if marks.safe == Safe.TOTAL:
        yield "cannot fail"
    else:
        yield from (words for bit, words in _SAFE.items() if marks.safe & bit)


def _ranges(signature: Signature) -> Iterator[str]:
    fields = {each.symbol: each for each in signature.saying(Says.FIELD)}
    for item in (each for each in signature.items if each.says in _RANGES):
        bounds = ", ".join(_term(each, fields) for each in item.terms)
        when = " if it throws" * (item.when is When.THROWN)
        yield f"{_RANGES[item.says]} {_name(item.symbol, fields)}[{bounds}){when}"


def _name(symbol: int, fields: dict[int, Item]) -> str:
    """A field is named by its identity, which is all that the certificate has."""
    if field := fields.get(symbol):
        others = {each: item for each, item in fields.items() if each != symbol}
        return f"{_name(field.other, others)}.#{field.field:08x}"
    return _NAMES.get(symbol >> 2, f"p{symbol >> 2}")


def _term(term: Term, fields: dict[int, Item]) -> str:
    parts = []
    for symbol, times in term.linear:
        name = f"|{_name(symbol, fields)}|" if is_reference(symbol) else _name(symbol, fields)
        parts.append(f"{'+' if times > 0 else '-'}{abs(times) if abs(times) > 1 else ''}{name}")
    if term.constant or not parts:
        parts.append(f"{term.constant:+}")
    return "".join(parts).removeprefix("+")
