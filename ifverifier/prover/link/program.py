"""The classes to analyse, linked to each other: everything that the fixpoint starts from."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property

from ifverifier.analyses.flow import section
from ifverifier.analyses.flow.lattice import Label
from ifverifier.analyses.flow.section.model import Certificate
from ifverifier.analyses.flow.signature import HANDLES_SECRETS, NATIVE
from ifverifier.certificate.format import Mode
from ifverifier.containers.classfile import ACC_ABSTRACT, ACC_NATIVE, ClassFile, Tag, java_name
from ifverifier.images.records import Name
from ifverifier.platform import platform
from ifverifier.policy import FieldKey, Rules
from ifverifier.program.flags import Is
from ifverifier.program.hierarchy import Class, Hierarchy, Key, Member, Unresolved
from ifverifier.prover.findings import Refusal
from ifverifier.prover.link import lambdas
from ifverifier.prover.link.assumed import Assumed
from ifverifier.prover.link.body import Body
from ifverifier.prover.link.constants import Constants
from ifverifier.prover.link.domains import Domains, Readers, referenced
from ifverifier.prover.link.entries import Entries
from ifverifier.prover.link.initialisers import is_inert
from ifverifier.prover.link.linker import Linker, Offer
from ifverifier.prover.link.links import Lambda, Link, Provider, Source
from ifverifier.prover.link.roles import Roles


class Program:
    """A library that has a certificate is taken at its word, since the checker will test it. Any
    other is analysed as far as the inputs refer to it."""

    def __init__(
        self,
        inputs: Mapping[str, ClassFile],
        libraries: Mapping[str, ClassFile],
        rules: Rules,
        labels: Mapping[FieldKey, Label],
        readers: Readers,
    ) -> None:
        self.rules, self.labels = rules, labels
        self.refusals: dict[Refusal, None] = {}
        self.hierarchy = Hierarchy({**libraries, **inputs}, platform().with_outside(rules.outside))
        self.published: dict[Class, Certificate] = {}
        self.inputs = [cls for cls in map(self._admit, inputs) if cls]
        self.classes = self._with_libraries(libraries)
        self.domains = Domains(self.classes, self.published, rules, labels, readers)
        self.roles = Roles(self.classes, self.published, rules)
        self.constants = {
            cls: Constants(self, cls) for cls in self.classes if cls not in self.published
        }
        self.bodies: list[Body] = []
        self.providers: dict[Member, Provider] = {}
        for cls in self.classes:
            self._add_methods(cls)
        self.linker = Linker(self.hierarchy, self.domains, self.roles, self.providers)
        self.entries = Entries(self)
        for constants in self.constants.values():
            self._link_class(constants)
        for cls, claims in self.published.items():
            self._link_published(cls, claims)
        self.services = self._link_services()
        self.bodies = [body for body in self.bodies if self._prepare(body)]
        for body in self.bodies:
            if not body.constants.keeps_this:
                body.on_this = {}
        self.assumed = Assumed(self)
        self.linker.close()
        self.callbacks: dict[Class, dict[int, Link]] = {}

    def refuse(self, class_name: str, method: str | None, reason: str) -> None:
        self.refusals[Refusal(java_name(class_name), method, reason)] = None

    @cached_property
    def has_secrets(self) -> bool:
        contracts = (member.contract for member in self.linker.contracts if member.contract)
        handled = any(contract.flags & HANDLES_SECRETS for contract in contracts)
        return handled or self.domains.has_secret_fields() or self.roles.has_sources

    @cached_property
    def exposes_keys(self) -> bool:
        """Whether a key or a PIN may be read where no contract keeps what it holds secret."""
        own = any(cls.flags & (Is.KEY | Is.LOOSE) for cls in self.classes)
        return own or bool(self.linker.uncontracted)

    @cached_property
    def callback_groups(self) -> dict[Key, int]:
        return self.hierarchy.callback_groups()

    def roots(self) -> list[Provider]:
        links = [link for each in self.constants.values() for link in each.links.values()]
        return [*self.bodies, *self.services.values(), *links]

    def callback(self, group: int, body: Body) -> Link:
        link = self.linker.callback(group, body.constants.domain)
        self.callbacks.setdefault(body.method.owner, {})[group] = link
        return link

    def needs(self, provider: Provider) -> Iterable[Provider]:
        """What a signature is computed from. Each of those learns that it has this user."""
        needed: dict[Provider, None] = {}
        if isinstance(provider, Link):
            needed = dict.fromkeys(source.provider for source in provider.sources)
        elif isinstance(provider, Body):
            links = dict.fromkeys(call.link for call in provider.calls.values() if call.link)
            needed = dict.fromkeys(links)
            groups, done = 0, 0
            for link in links:
                groups |= _groups(link)
            while groups != done:
                group = (groups ^ done).bit_length() - 1
                link = self.linker.callback(group, provider.constants.domain)
                needed[link], done, groups = None, done | 1 << group, groups | _groups(link)
        for each in needed:
            each.users[provider] = None
        return needed

    def _admit(self, name: str) -> Class | None:
        try:
            if self.hierarchy.is_platform(name):
                raise Unresolved("its name belongs to the platform")
            return self.hierarchy.find(name)
        except Unresolved as cause:
            self.refuse(name, None, str(cause))
            return None

    def _with_libraries(self, libraries: Mapping[str, ClassFile]) -> list[Class]:
        classes = list(self.inputs)
        for name, file in libraries.items():
            if found := section.read(file):
                try:
                    self.published[self.hierarchy.find(name)] = found
                except Unresolved:
                    continue  # It matters only if an input uses it, and then that is refused.
        known = {cls.name for cls in (*classes, *self.published)}
        for cls in classes:
            names = (*(each.name for each in cls.supertypes), *referenced(cls))
            wanted = [each for each in names if each in libraries and each not in known]
            known.update(wanted)
            classes += filter(None, map(self._admit, dict.fromkeys(wanted)))
        above = (each for cls in self.published for each in cls.supertypes if each.file)
        return list(dict.fromkeys((*classes, *self.published, *above)))

    def _add_methods(self, cls: Class) -> None:
        for position, member in enumerate(cls.methods.values()):
            assert member.declaration is not None
            code = member.declaration.code
            if code and member.name == Name.INITIALISER.value and not is_inert(cls, code):
                cls.flags |= Is.ACTIVE
            if cls in self.published:
                signature = self.published[cls].methods[position].signature
                self.providers[member] = Provider(self.domains.imported(cls, signature), member)
            elif code:
                self.providers[member] = body = Body.of(self.constants[cls], member)
                self.bodies.append(body)
            elif member.access & ACC_NATIVE:
                released = self.roles.is_released(member)
                self.providers[member] = Provider(NATIVE.released() if released else NATIVE, member)

    def _link_class(self, constants: Constants) -> None:
        """The checker links every field that a class names, and each lambda that it can make."""
        pool, cls = constants.pool, constants.cls
        try:
            for index in range(len(pool)):
                tag = pool.tag(index)
                if tag == Tag.FIELD:
                    constants.label(index)
                elif tag == Tag.INVOKE_DYNAMIC and (made := constants.link_call_site(index)):
                    link, shape, key = made
                    self._offer_lambda(cls, key, link, shape)
                    constants.lambdas[index] = self.entries.add_lambda(link, cls, key)
        except Unresolved as cause:
            self.refuse(cls.name, None, str(cause))

    def _link_published(self, cls: Class, claims: Certificate) -> None:
        assert cls.file is not None
        for key, shape, assumption in lambdas.published(cls.file, claims):
            if assumption.signature is not None:
                target = Provider(self.domains.imported(cls, assumption.signature))
                self._offer_lambda(cls, key, target, shape)
                # In a lambda's claim, the bit for a release says that it is an entry.
                self.entries.add_lambda(target, cls, key, is_entry=assumption.released)

    def _offer_lambda(self, cls: Class, key: Key, target: Provider, shape: Lambda) -> None:
        offer = Offer(Source(target, self.domains.of(cls), made_by=shape), cls)
        self.linker.offer(key, offer, self.callback_groups.get(key, 0), loose=True)

    def _link_services(self) -> dict[Member, Link]:
        """A Shareable interface publishes, for each method, what its implementations do."""
        return {
            member: self.linker.link(cls, key, Mode.VIRTUAL, self.domains.of(cls))
            for cls in self.inputs
            if cls.flags & Is.INTERFACE and cls.flags & Is.SHAREABLE
            for key, member in cls.methods.items()
            if member.access & ACC_ABSTRACT
        }

    def _prepare(self, body: Body) -> bool:
        try:
            body.prepare()
        except Unresolved as cause:
            self.refuse(body.method.owner.name, body.method.name, str(cause))
            body.operations, body.calls = [], {}
            return False
        return True


def _groups(link: Link) -> int:
    """The callbacks that a link's signature can come to have. Only a contract has any."""
    groups = link.signature.callbacks
    for source in link.sources:
        if isinstance(source.provider, Link):
            inner = source.provider.sources
            groups |= 0xFF * any(
                each.made_by or each.provider.signature.callbacks for each in inner
            )
        groups |= source.provider.signature.callbacks
    return groups
