"""Says what a book restricts, from its bytes alone, as a store's floor has no more."""

from collections.abc import Iterator

from ifverifier.certificate.book import Book, Does, On
from ifverifier.policy.rules import MethodName
from ifverifier.program.names import java_name


def restricted(book: Book) -> Iterator[str]:
    """Each operation that needs a condition, and each flag."""
    arrays = {each.mask: each for each in book.entries if each.does is Does.GUARDS}
    for each in book.entries:
        if each.does not in (Does.REQUIRES, Does.SETS_FLAG):
            continue
        named = arrays.get(each.places, each) if each.on is On.STORE else each
        member = str(MethodName(named.cls, named.member, named.parameters))
        text = {
            On.CALL: member,
            On.RETURN: "return",
            On.STORE: f"write {member}[{each.number}]",
        }.get(each.on, f"{each.on.name.lower()} {member}")
        cls, method, _ = each.within
        if cls:
            text += f" in {MethodName(*each.within) if method else java_name(cls)}"
        yield text
