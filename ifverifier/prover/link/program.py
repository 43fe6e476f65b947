"""The classes to analyse, linked to each other: everything that an analysis starts from."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from ifverifier.certificate.format import Mode
from ifverifier.containers.classfile import ClassFile
from ifverifier.containers.initialisers import is_inert
from ifverifier.policy import FieldKey, Rules
from ifverifier.program import ir
from ifverifier.program.access import ACC_ABSTRACT, ACC_NATIVE
from ifverifier.program.flags import Is
from ifverifier.program.hierarchy import Class, Member
from ifverifier.program.names import INITIALISER
from ifverifier.program.refusal import Unresolved
from ifverifier.program.symbols import CallSite, FieldSymbol, Lambda, MethodSymbol
from ifverifier.prover.link.body import Body, FieldUse
from ifverifier.prover.link.claims import Claim, Claims
from ifverifier.prover.link.domains import Domains
from ifverifier.prover.link.entries import Entries
from ifverifier.prover.link.graph import (
    Implementation,
    Link,
    Native,
    Provider,
    Published,
    Wrapping,
)
from ifverifier.prover.link.linker import Linker, Offer
from ifverifier.prover.link.references import References
from ifverifier.prover.link.roles import Roles
from ifverifier.prover.link.scope import Scope
from ifverifier.prover.link.sites import mark_sources, released_reads

_ALL_GROUPS = 0xFF


class Assumed(NamedTuple):
    """What a proved library assumed of a call. Each implementation of the link must fit it."""

    library: Class
    link: Link
    claim: Claim | None
    """None if the link is a group of callbacks."""


class Program(Scope):
    def __init__(
        self,
        inputs: Mapping[str, ClassFile],
        libraries: Mapping[str, ClassFile],
        claims: Mapping[str, Claims],
        rules: Rules,
        secret_fields: Collection[FieldKey],
    ) -> None:
        super().__init__(inputs, libraries, claims, rules)
        self._secret_fields = secret_fields
        self.domains, self.roles = Domains(self), Roles(self)
        self._groups = cache(_groups)
        self.bodies: list[Body] = []
        self.providers: dict[Member, Provider] = {}
        for cls in self.classes:
            self._add_methods(cls)
        self.linker = Linker(self.hierarchy, self.domains, self.roles, self.providers)
        self.entries = Entries(self, self.linker, self.providers)
        self.references = {
            cls: References(cls, self.linker) for cls in self.classes if cls not in self.published
        }
        for references in self.references.values():
            self._link_class(references)
        for cls, claimed in self.published.items():
            self._link_published(cls, claimed)
        self.services = self._link_services()
        for body in list(self.bodies):
            try:
                self.references[body.method.owner].link_body(body)
            except Unresolved as cause:
                self.drop(body, cause)
        self.assumed = [each for pair in self.published.items() for each in self._assumed(*pair)]
        self.linker.close()
        for body in self.bodies if rules.site_sources or rules.released_reads else ():
            mark_sources(body, self.linker)
            body.released_reads.update(offset for _, offset in released_reads(body, self.roles))

    def drop(self, body: Body, cause: Unresolved) -> None:
        """Refuses a method before any is solved. Its callers then find that it calls nothing."""
        self.refuse_method(body.method, str(cause))
        self.bodies.remove(body)
        body.calls.clear()
        body.sites.clear()

    def roots(self) -> list[Provider]:
        """All that a certificate needs a signature for."""
        links = [link for each in self.references.values() for link in each.links.values()]
        return [*self.bodies, *self.services.values(), *links]

    def needs(self, provider: Provider) -> Iterable[Provider]:
        """What a signature is computed from."""
        if isinstance(provider, Link):
            return dict.fromkeys(each.provider for each in provider.implementations)
        if not isinstance(provider, Body):
            return ()
        needed = dict.fromkeys(call.link for call in provider.calls.values() if call.link)
        if provider.sites:  # The ordinary links are claimed too, even where no call uses them.
            needed |= dict.fromkeys(provider.links.values())
        groups, done = 0, 0
        for link in needed:
            groups |= self._groups(link)
        while groups != done:
            group = (groups ^ done).bit_length() - 1
            link = self.linker.callback(group, provider.domain)
            needed[link], done, groups = None, done | 1 << group, groups | self._groups(link)
        return needed

    def _add_methods(self, cls: Class) -> None:
        claimed = self.published.get(cls)
        for position, member in enumerate(cls.methods.values()):
            routine = member.routine() if not claimed or member.name == INITIALISER else None
            if (
                routine
                and member.name == INITIALISER
                and not (cls.file and is_inert(cls.file, routine))
            ):
                cls.flags |= Is.ACTIVE
            if claimed:
                _, has_effects, callbacks = claimed.methods[position]
                if has_effects or not member.access & ACC_ABSTRACT:
                    published = Published(member, callbacks, library=cls, where=position)
                    self.providers[member] = published
            elif routine:
                self.providers[member] = body = Body(
                    member,
                    method=member,
                    routine=routine,
                    domain=self.domains.of(cls),
                    released=self.roles.is_released(member),
                    ports=self.roles.ports(member),
                )
                self.bodies.append(body)
            elif member.access & ACC_NATIVE:
                self.providers[member] = Native(member)

    def _link_class(self, references: References) -> None:
        """The checker links every field that a class names, and each lambda that it can make,
        whether or not any code uses it."""
        cls = references.cls
        try:
            for symbol in cls.symbols():
                if isinstance(symbol, FieldSymbol):
                    references.field(symbol)
                elif isinstance(symbol, CallSite) and symbol.makes:
                    link, wrapping = references.link_lambda(symbol, symbol.makes)
                    self._offer_lambda(cls, symbol.makes, link, wrapping)
                    is_entry = self.entries.add_lambda(link, cls, symbol.makes)
                    references.lambdas[symbol.number] = is_entry
                elif isinstance(symbol, CallSite) and symbol.is_pure:
                    references.link_pure(symbol, self._is_secret)
        except Unresolved as cause:
            self.refuse(cls.name, None, str(cause))

    def _is_secret(self, field: FieldUse) -> bool:
        if field.declaring and field.declaring in self.published:
            position = field.declaring.fields[field.symbol.key]
            return position in self.published[field.declaring].secret_fields
        return field.key in self._secret_fields

    def _link_published(self, cls: Class, claimed: Claims) -> None:
        """A library's lambdas can be called by the new classes."""
        symbols = cls.symbols().by_number
        for claim in claimed.assumptions:
            site = symbols.get(claim.symbol)
            if (
                isinstance(site, CallSite)
                and site.makes
                and not (claim.is_contract or claim.caller)
            ):
                made = site.makes
                initialises = made.may_initialise and made.target.owner.number not in claimed.inert
                dispatches = claim.mode is Mode.VIRTUAL
                wrapping = Wrapping(made.captured, made.constructs, dispatches, initialises)
                target = Published(None, claim.callbacks, library=cls, where=claim)
                self._offer_lambda(cls, made, target, wrapping)
                self.entries.add_lambda(target, cls, made, is_entry=claim.released)

    def _offer_lambda(self, cls: Class, made: Lambda, target: Provider, wrapping: Wrapping) -> None:
        offer = Offer(Implementation(target, self.domains.of(cls), wrapping=wrapping), cls)
        self.linker.offer(made.key, offer, self.linker.groups_of(made.key), loose=True)

    def _link_services(self) -> dict[Member, Link]:
        """A Shareable interface publishes, for each method, what its implementations do."""
        return {
            member: self.linker.link(cls, key, Mode.VIRTUAL, self.domains.of(cls))
            for cls in self.inputs
            if cls.flags & Is.INTERFACE and cls.flags & Is.SHAREABLE
            for key, member in cls.methods.items()
            if member.access & ACC_ABSTRACT
        }

    def _assumed(self, cls: Class, claimed: Claims) -> Iterator[Assumed]:
        """Only a virtual call can come to run a new class's code."""
        for claim in (_with_symbol(cls, each) for each in claimed.assumptions):
            link = self._link_claim(cls, claim) if claim.mode is Mode.VIRTUAL else None
            if link and link.resolved and (link.resolved.contract or not claim.is_contract):
                yield Assumed(cls, link, claim)
        for group in claimed.groups:
            yield Assumed(cls, self.linker.callback(group, claimed.domain), None)

    def _link_claim(self, cls: Class, claim: Claim) -> Link | None:
        symbol, released = cls.symbols().by_number.get(claim.symbol), claim.released
        if isinstance(symbol, CallSite) and symbol.makes:
            symbol, released = symbol.makes.target, False
        if not isinstance(symbol, MethodSymbol):
            return None
        try:
            named = self.hierarchy.find(symbol.owner.name)
        except Unresolved:
            return None  # No class at hand can extend it.
        return self.linker.link(named, symbol.key, Mode.VIRTUAL, self.domains.of(cls), released)


def _with_symbol(cls: Class, claim: Claim) -> Claim:
    """A claim about one call names its offset, and the code there names the callee."""
    if claim.caller is None or claim.offset is None:
        return claim
    routine = list(cls.methods.values())[claim.caller[0]].routine()
    for at in routine.instructions if routine else ():
        if at.offset == claim.offset and isinstance(at, ir.Invoke):
            return claim._replace(symbol=at.method.number)
    return claim


def _groups(link: Link) -> int:
    """The callbacks that a call may lead to. A method of the program has none: it applies those of
    its callees itself. A lambda passes on its target's."""
    groups = 0
    for provider, *_ in link.implementations:
        inner = provider.implementations if isinstance(provider, Link) else ()
        if any(each.wrapping or each.provider.callbacks for each in inner):
            return _ALL_GROUPS
        groups |= provider.callbacks
    return groups
