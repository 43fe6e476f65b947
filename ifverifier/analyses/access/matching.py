"""Which of a book's entries a use of a member matches. The checker's side is access/meet.c."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from ifverifier.certificate.book import Book, Does, Entry, On
from ifverifier.certificate.format import Mode
from ifverifier.containers.classfile import has_parameters
from ifverifier.program.access import ACC_PRIVATE
from ifverifier.program.flags import Is
from ifverifier.program.hierarchy import Class, Member
from ifverifier.program.symbols import Key
from ifverifier.prover.link.body import FieldUse
from ifverifier.prover.link.graph import Contract, Link, Provider, Unwritten
from ifverifier.prover.link.program import Program

Numbered = tuple[int, Entry]
"""An entry, and its position in the book."""


class Matching:
    def __init__(self, program: Program, book: Book) -> None:
        self._program = program
        self._bits = {name: 1 << at for at, name in enumerate(book.classes)}
        self._entries: dict[tuple[On, str], list[Numbered]] = defaultdict(list)
        for at, each in enumerate(book.entries):
            self._entries[each.on, each.member].append((at, each))

    def named(self, on: On, key: Key = ("", "")) -> list[Numbered]:
        """The entries about a member with this key, in whichever class."""
        found = self._entries.get((on, key[0]), ())
        return [each for each in found if has_parameters(key[1], each[1].parameters)]

    def claimed(self, on: On, key: Key, may: int, must: int) -> Iterator[Numbered]:
        for at, each in self.named(on, key) if may | must else ():
            if (must if each.grants else may) & self._bits[each.cls]:
                yield at, each

    def of_field(self, use: FieldUse) -> tuple[int, int]:
        """The classes whose field it may be, and must be."""
        may = must = 0
        for on in (On.READ, On.WRITE):
            for _, each in self.named(on, use.symbol.key):
                if use.declaring and use.declaring.name == each.cls:
                    may |= self._bits[each.cls] * (not each.grants)
                    must |= self._bits[each.cls] * each.grants
        return may, must

    def of_call(self, link: Link, passes_on: Callable[[Provider], bool]) -> tuple[int, int]:
        """The same for a method. `passes_on` says of an override whether it is true only when the
        method that it overrides is."""
        may = must = refused = 0
        for _, each in self.named(On.CALL, link.resolved.key) if link.resolved else ():
            bit = self._bits[each.cls]
            if not each.grants:
                is_event = self._may_be(link, each.cls) or (each.number and _is_inherited(link))
                may |= bit * bool(each.does is not Does.REENTERS and is_event)
            elif self._must_be(link, each, passes_on):
                must |= bit
            else:
                refused |= bit
        return may, must & ~refused

    def _may_be(self, link: Link, name: str) -> bool:
        """Rule [access-event]."""
        named, hierarchy = link.named, self._program.hierarchy
        assert named is not None and link.resolved is not None
        is_virtual, is_platform = link.mode is Mode.VIRTUAL, hierarchy.is_platform(name)
        for cls in (named, *(named.subtypes if is_virtual else ())):
            if _extends(cls, name) or (is_platform and cls.flags & Is.LOOSE):
                return True
        if is_platform and link.mode is not Mode.EXACT and named in hierarchy.find(name).supertypes:
            return True
        is_open = is_virtual and named.flags & (Is.INTERFACE | Is.PLATFORM)
        return bool(is_open and self._program.linker.offers.get(link.resolved.key))

    def _must_be(self, link: Link, entry: Entry, passes_on: Callable[[Provider], bool]) -> bool:
        """Rule [access-test]."""
        assert link.named is not None
        if not _extends(link.named, entry.cls):
            return False
        is_verdict = entry.does is Does.PLACES and entry.number
        return not self._program.hierarchy.is_platform(entry.cls) or all(
            isinstance(each.provider, Contract | Unwritten)
            or (is_verdict and not each.wrapping and passes_on(each.provider))
            for each in link.implementations
        )


def is_within(entry: Entry, method: Member) -> bool:
    cls, name, parameters = entry.within
    return (
        cls in ("", method.owner.name)
        and name in ("", method.name)
        and has_parameters(method.descriptor, parameters)
    )


def _is_inherited(link: Link) -> bool:
    """Whether it is of a final method, by which some subclass may implement an interface."""
    assert link.named is not None and link.resolved is not None
    is_closed = link.resolved.access & ACC_PRIVATE or link.named.flags & Is.FINAL
    return link.mode is Mode.FINAL and not is_closed


def _extends(cls: Class, name: str) -> bool:
    return any(each.name == name for each in cls.supertypes)
