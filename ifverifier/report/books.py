"""What `show` says of a class's access section. A certificate keeps no words for its conditions,
so each is called by its book and its bit, as `A0`."""

from collections.abc import Iterator
from string import ascii_uppercase

from ifverifier.analyses.access import section
from ifverifier.analyses.access.section import Part, Summary
from ifverifier.certificate.book import MAX_CONDITIONS, Book, Compare, Does, Entry, On
from ifverifier.containers.classfile import ClassFile, symbols_of
from ifverifier.policy.access.describe import restricted
from ifverifier.program.names import java_name
from ifverifier.program.symbols import MethodSymbol

_COMPARISONS = {Compare.EQUAL: "==", Compare.OTHER: "!=", Compare.HAS: "has"}


def describe(cls: ClassFile) -> list[str]:
    return [line for at, part in enumerate(section.read(cls)) for line in _part(cls, part, at)]


def _part(cls: ClassFile, part: Part, at: int) -> Iterator[str]:
    book, letter = part.book, ascii_uppercase[at] if at < len(ascii_uppercase) else f"book{at}."
    yield f"book {letter} restricts {', '.join(dict.fromkeys(restricted(book))) or 'nothing'}"
    for bit in range(MAX_CONDITIONS):
        if tests := list(dict.fromkeys(_tests(book, 1 << bit))):
            yield f"  {letter}{bit} = {' or '.join(tests)}"
    names = {position: method.name for position, method in enumerate(cls.methods)}
    assumed = {
        each.number: f"assumes {java_name(each.owner.name)}.{each.name}"
        for each in symbols_of(cls).of_kind(MethodSymbol)
        if each.owner.name != cls.name
    }
    for subjects, summaries in ((names, part.methods), (assumed, part.assumptions)):
        for key, summary in summaries.items():
            if key in subjects and (claims := _claims(summary, book, letter)):
                yield f"  {subjects[key]}: {claims}"


def _tests(book: Book, bit: int) -> Iterator[str]:
    if book.start & bit:
        yield "start"
    for each in (each for each in book.entries if each.does is Does.GIVES and each.mask & bit):
        if each.on is On.ENTER:
            yield f"inside {java_name(each.within[0])}.{each.within[1]}"
        elif each.on is On.CALL:
            yield f"{_path(book, each)} returns"
        else:
            test = f" {_COMPARISONS[each.test]} {each.value}".replace(" != 0", "")
            yield from (path + test for path in _places(book, each.places))


def _places(book: Book, places: int, passed: int = 0) -> Iterator[str]:
    """`passed` ends a circle of places, which only a damaged book has."""
    for each in book.entries:
        if each.does in (Does.PLACES, Does.GUARDS) and each.mask & places & ~passed:
            yield _path(book, each, passed | each.mask)


def _path(book: Book, entry: Entry, passed: int = 0) -> str:
    last = f"[{entry.number}]" if entry.on is On.LOAD else f".{entry.member}"
    return next(_places(book, entry.places, passed), java_name(entry.cls)) + last


def _claims(summary: Summary, book: Book, letter: str) -> str:
    result = summary.result  # One with several cases is too long to be of use here.
    if result.cases:
        result = Summary().result
    masks = {
        "needs": summary.needs,
        "needs if an argument is not zero": summary.owed,
        "ends": summary.kills,
        "gives": summary.gives,
        f"gives if the result is {result.pivot}": result.if_equal & ~summary.gives,
        f"gives if the result is not {result.pivot}": result.if_other & ~summary.gives,
    }
    bits = [bit for bit in range(MAX_CONDITIONS) if any(_tests(book, 1 << bit))]
    named = {
        verb: [f"{letter}{bit}" for bit in bits if mask >> bit & 1] for verb, mask in masks.items()
    }
    return "; ".join(f"{verb} {' '.join(names)}" for verb, names in named.items() if names)
