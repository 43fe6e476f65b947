"""The floor for load files. It is a translation of the floor for class files, rule by rule, from
names to the symbols that they have in the packages at hand."""

import zlib
from collections.abc import Iterable, Iterator, Mapping

from ifverifier.analyses.flow.families import domain_name
from ifverifier.analyses.flow.lattice import Label
from ifverifier.certificate import token_book
from ifverifier.certificate.book import Book
from ifverifier.certificate.format import Role
from ifverifier.certificate.numbers import encoded_names
from ifverifier.certificate.symbols import Naming, Symbol, encoded_list, package_name
from ifverifier.containers.cap import CapClass, Package
from ifverifier.containers.cap.components import Tag
from ifverifier.containers.cap.exports import Exports
from ifverifier.containers.cap.model import CapMethod
from ifverifier.containers.classfile import decode_name, lower
from ifverifier.errors import InputError
from ifverifier.images.images import compiled_rules
from ifverifier.policy.rules import secret_label
from ifverifier.policy.sites import numbered_calls, numbered_reads, selects
from ifverifier.program.names import java_name, package_of

_EMPTY = encoded_names("")
_SUMMED = (Tag.ConstantPool, Tag.Class, Tag.Method)
_OF_METHODS = Role.ENTRY | Role.SOURCE | Role.SINK | Role.RELEASE
_OF_KEYS = 1
"""In place of a field's ports."""
_NEEDLESS = {
    (0, False, True),  # `outside`: a card's contracts list those packages.
    (Role.ENTRY, False, True),  # A lambda may implement the entry: a card has no lambdas.
    (Role.ENTRY, True, False),  # No lambda may, since this is a class.
    (Role.SOURCE, False, True),  # For classes with unknown supertypes: a card knows them all.
    (Role.SINK, False, True),
}
"""The rules that a card does without: their role, and whether they name a class and a member."""


def cap_floor(
    by_names: bytes, packages: Iterable[Package], others: Iterable[Exports] = ()
) -> bytes:
    """The input of `ifv_format`, from what `policy_image` gives. A rule about a package that is not
    among these is left out, so the floor holds for these alone. The `others` only give their AIDs,
    for the rules that share secrets with them."""
    translator = _Translator(
        Naming(packages), {f"{each.name}/": package_name(each.aid) for each in others}
    )
    rules = [rule for each in compiled_rules(by_names) for rule in translator.rules(*each)]
    for package in translator.naming.pinned(translator.symbols):
        build = _block(checksum(package).to_bytes(4))
        rules.append(_rule(Role.BUILD, 0, _EMPTY, encoded_names(package.domain), build))
    return by_names[:1] + b"".join(dict.fromkeys(rules))


def checksum(package: Package) -> int:
    """Rule [build]."""
    return zlib.crc32(b"".join(package.infos[tag] for tag in _SUMMED))


def _inexpressible(role: int, name: str) -> InputError:
    kind = f"a rule of kind {role:#04x}"
    return InputError(f"the policy has {kind} on {java_name(name)}, which a card cannot be given")


def _block(data: bytes) -> bytes:
    return len(data).to_bytes(2) + data


def _rule(role: int, number: int, *names: bytes) -> bytes:
    return bytes((role, number)) + b"".join(names) + _EMPTY * (6 - len(names))


class _Translator:
    def __init__(self, naming: Naming, other_domains: Mapping[str, str]) -> None:
        self.naming, self._other_domains = naming, other_domains
        self.symbols: set[Symbol] = set()
        """All that the rules name."""

    def rules(self, role: int, number: int, parts: list[bytes]) -> Iterator[bytes]:
        if role == Role.BOOK:
            book = token_book.by_tokens(Book.decoded(parts[1]), self.naming).encoded()
            self.symbols.update(token_book.symbols_in(book))
            yield _rule(role, 0, _EMPTY, _block(book))
            return
        slices, names = (parts[5], [*parts[:5], b""]) if role & Role.SECRET else (b"", parts)
        owner, member, parameters, *within = map(decode_name, names)
        if not owner and role == Role.STRICT:
            # A package has one certificate, so it is strict if any class of it is.
            is_class = member in self.naming.classes
            yield from self._of_domains(role, package_of(member) if is_class else member)
        elif not owner and role == Role.SHARES:
            yield from self._of_domains(role, member, parameters)
        elif (role, bool(owner), bool(member)) in _NEEDLESS:
            return
        elif not (owner and member):
            raise _inexpressible(role, owner or member)
        elif role == Role.RELEASED_READ:
            fields = list(self.naming.fields(owner, member).values())
            yield from self._at_sites(role, fields, member, within, number)
        elif not role & ~_OF_METHODS:
            methods = self.naming.methods(owner, member, parameters)
            if within[0]:
                yield from self._at_sites(role, methods, member, within, number)
                return
            if role == Role.RELEASE:  # The method itself is then marked as released.
                methods += self.naming.bodies(owner, member, parameters)
            yield from [_rule(role, number, self._list(methods))] if methods else ()
        elif role in (Role.SECRET, Role.LENGTH, Role.SECRET | Role.LENGTH):
            yield from self._of_fields(role, owner, member, slices)
        else:
            raise _inexpressible(role, f"{owner}.{member}")

    def _list(self, symbols: Iterable[Symbol]) -> bytes:
        self.symbols.update(symbols := sorted(set(symbols)))
        return encoded_list(symbols)

    def _of_fields(self, role: int, owner: str, name: str, slices: bytes) -> Iterator[bytes]:
        """A load file has no types, so the rule says which label the field's type calls for."""
        for (_, descriptor), symbol in self.naming.fields(owner, name).items():
            label = secret_label(descriptor, bool(role & Role.LENGTH))
            is_secret = role & Role.SECRET
            whole = Role.LENGTH * (label is Label.SECRET or not is_secret)
            names = self._list([symbol]), *[_EMPTY] * 4, _block(slices)
            yield _rule(is_secret | whole, _OF_KEYS * (label is Label.PUBLIC), *names)

    def _of_domains(self, role: int, *domains: str) -> Iterator[bytes]:
        for each in filter(self.naming.classes.__contains__, domains):
            cause = "on a card a domain is a whole package, so name that"
            raise InputError(f"the policy makes {domain_name(each)} a domain; {cause}")
        if all(spelt := list(map(self._domain, domains))):
            yield _rule(role, 0, _EMPTY, *map(encoded_names, spelt))

    def _domain(self, name: str) -> str:
        """Empty if its AID is not known."""
        spelt = (each.spelt_domain(name) for each in self.naming.packages.values())
        return next(filter(None, spelt), self._other_domains.get(name, ""))

    def _at_sites(
        self, role: int, members: list[Symbol], name: str, within: list[str], ordinal: int
    ) -> Iterator[bytes]:
        """Rule [call-site]. A call is named by its offset, and no offsets mean every call."""
        for caller, method in self.naming.bodies(*within).items() if members else ():
            uses = _uses(self.naming.classes[within[0]], method, name, role)
            offsets = [offset for offset, number in uses if selects(ordinal, number)]
            if offsets:
                sites = _block(b"".join(each.to_bytes(2) for each in offsets) if ordinal else b"")
                yield _rule(
                    role, 0, self._list(members), _EMPTY, _EMPTY, self._list([caller]), sites
                )


def _uses(cls: CapClass, method: CapMethod, name: str, role: int) -> list[tuple[int, int]]:
    """The offset and the ordinal of each call, or each read, of that name."""
    if method.code is None:
        return []
    routine, start = lower(cls, method.code), method.code.start_of
    if role == Role.RELEASED_READ:
        return [(start(at.offset), n) for at, n in numbered_reads(routine) if at.field.name == name]
    return [(start(at.offset), n) for at, n in numbered_calls(routine) if at.method.name == name]
