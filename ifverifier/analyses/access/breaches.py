"""What the analysis finds."""

from typing import NamedTuple

from ifverifier.certificate.book import Book
from ifverifier.program.hierarchy import Member


class Site(NamedTuple):
    method: Member
    offset: int


class Breach(NamedTuple):
    """An operation that an entry can reach while a condition that it needs may not hold."""

    book: Book
    entry: int
    """The position in the book of the entry that is broken."""
    missing: int
    """The conditions, one bit each. If it is 0, a flag's array is misused, as `cause` says."""
    way: tuple[Site, ...]
    """Each call from the program's entry on, and last the operation itself."""
    cause: str = ""
    """In words, if there is more to say than that the conditions were not seen to hold."""
