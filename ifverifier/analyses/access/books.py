"""Which books a program is held to, and what no book can allow."""

from collections.abc import Iterator

from ifverifier.analyses.access import section
from ifverifier.analyses.access.plugin import Access
from ifverifier.analyses.access.section import Part
from ifverifier.analyses.flow.signature import REFLECTION
from ifverifier.certificate.book import Book, Does, Made, On
from ifverifier.certificate.symbols import Naming
from ifverifier.certificate.token_book import by_tokens
from ifverifier.containers.cap import CapClass, packages_of
from ifverifier.program.hierarchy import Class
from ifverifier.program.symbols import CallSite
from ifverifier.prover.link import graph
from ifverifier.prover.link.program import Program
from ifverifier.prover.solve.fit import misfits

_ROUND = "which could get round the access rules"


def books_of(program: Program) -> list[Book]:
    """The policy's, and those that the proved libraries hold their users to."""
    used = {name for cls in program.inputs for name in cls.referenced()}
    used |= {each.name for cls in program.inputs for each in cls.supertypes}
    books = list(program.rules.books)
    packages = packages_of(cls.file for cls in program.inputs if cls.file)
    if books and packages:
        naming = Naming(packages[0].linked)
        books = [by_tokens(each, naming) for each in books]
    for cls in program.published:
        for part in section.read(cls.file) if cls.file else ():
            binds = (cls.name in used and _binds_users(cls, part)) or _is_overridden(program, cls)
            if binds and part.book.encoded() not in map(Book.encoded, books):
                books.append(part.book)
    return books


def _binds_users(cls: Class, part: Part) -> bool:
    is_named = any(each.cls == cls.name and not each.grants for each in part.book.entries)
    return is_named or any(each.needs or each.owed for each in part.methods.values())


def _is_overridden(program: Program, library: Class) -> bool:
    links = (each.link for each in program.assumed if each.library is library)
    return any(cls in program.references for link in links for cls in link.origins.values())


def refuse_unseen(access: Access) -> None:
    """Rule [access-unseen], and rule [access-fit] beside a proved library."""
    program = access.program
    for cls, method, cause in _unseen(access):
        program.refuse(cls.name, method, cause)
    for cls, method, cause, _ in misfits(access):
        program.refuse(cls.name, method, f"under the access rules, {cause}")


def _unseen(access: Access) -> Iterator[tuple[Class, str | None, str]]:
    program = access.program
    for member, provider in program.providers.items():
        if isinstance(provider, graph.Native) and member.owner in program.references:
            yield member.owner, member.name, f"it is native, {_ROUND}"
    for body in program.bodies:
        links = (call.link for call in body.calls.values() if call.link)
        if link := next(filter(_is_reflection, links), None):
            yield body.method.owner, body.method.name, f"it calls {link.name}, {_ROUND}"
    for cls, references in program.references.items():
        yield from ((cls, None, cause) for cause in _initial_faults(cls, access.book))
        for site in cls.symbols().of_kind(CallSite):
            link = references.links.get(site.number)
            if site.makes and link and (access.summary(link).may or _is_reflection(link)):
                yield cls, None, f"it refers to {link.name}, {_ROUND}; call that in a method"
            for field in site.reads:
                if access.assumed(cls, field.number).may:
                    yield cls, None, f"its own methods read {field.name}, {_ROUND}"


def _initial_faults(cls: Class, book: Book) -> Iterator[str]:
    """Rules [access-flag] and [access-fresh]. No instruction stores what a package's static fields
    start with."""
    for field in cls.file.fields if isinstance(cls.file, CapClass) else ():
        named = (
            e for e in book.entries if (e.on, e.cls, e.member) == (On.WRITE, cls.name, field.name)
        )
        for entry in named if field.initial is not None else ():
            is_zeros = entry.number == Made.ARRAY and not any(field.initial or b"")
            is_new = entry.number == Made.OBJECT or is_zeros
            if entry.does is Does.SETS_FLAG or (entry.does is Does.TAKES_NEW and not is_new):
                yield f"the flag {field.name} starts with a value, {_ROUND}; set it in `install`"


def _is_reflection(link: graph.Link) -> bool:
    members = (each.provider.member for each in link.implementations)
    return isinstance(link, graph.Unknown) or any(m and m.contract == REFLECTION for m in members)
