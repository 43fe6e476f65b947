"""Holds the new classes to what the libraries that are proved already assumed of their overrides.

The checker does so when the classes load, so `prove` must not pass what breaks an assumption.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from ifverifier.analyses.flow.families import Family, FamilyKind
from ifverifier.analyses.flow.section.model import Assumption, Certificate
from ifverifier.analyses.flow.signature import Signature
from ifverifier.certificate.format import Mode
from ifverifier.containers.classfile import Tag, java_name
from ifverifier.program.flags import Is
from ifverifier.program.hierarchy import Class, Unresolved
from ifverifier.prover.link import lambdas
from ifverifier.prover.link.body import Body
from ifverifier.prover.link.entries import Judged, Manner
from ifverifier.prover.link.links import Link, Source

if TYPE_CHECKING:
    from ifverifier.prover.link.program import Program


class _Bound(NamedTuple):
    library: Class
    link: Link
    signature: Signature


class Assumed:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._bounds = [
            bound
            for cls, claims in program.published.items()
            for bound in self._bounds_of(cls, claims)
        ]

    def judge(self) -> None:
        """Once the program is solved. What an override gives its library may go anywhere, so one
        that does not fit is judged as an entry. It is refused if that shows no leak."""
        program = self._program
        causes: dict[tuple[Class, str | None], str] = {
            (cls, None): "it was proved with no applet to own its secrets, and there are several"
            for cls in program.published
            if len(program.domains.names) > 1 and program.domains.has_ownerless_secret(cls)
        }
        for library, link, signature in self._bounds:
            for source in link.sources:
                if not (cause := self._misfit(library, link, signature, source)):
                    continue
                if body := _code_of(source):
                    judged = Judged(source.provider, body.method.owner, Manner.PLAIN)
                    program.entries.misfits[judged] = None
                    causes.setdefault((body.method.owner, body.method.name), cause)
                elif (cls := link.origins.get(source)) in program.constants:
                    # A new class inherits the method, or makes a lambda of it.
                    name = link.resolved.name if link.group is None else None
                    causes.setdefault((cls, name), cause)
        if causes and not any(program.entries.leaks()):
            for (cls, name), cause in causes.items():
                program.refuse(cls.name, name, f"{cause}; prove the two together")

    def _misfit(self, library: Class, link: Link, bound: Signature, source: Source) -> str | None:
        domains, name = self._program.domains, java_name(library.name)
        known = self._program.published[library].families
        is_stranger = Family.of(source.domain, FamilyKind.CODE) not in known
        if link.domain is None and source.domain is not None and is_stranger:
            has_firewall = link.group is None and link.named.flags & Is.APPLET
            if len(domains.names) > 1 and not (
                has_firewall and all(map(_is_package, domains.names))
            ):
                return f"{name} was proved without it, and another applet could call it there"
            source = source._replace(domain=None)
        if bound.allows(link.adapted(source, source.provider.signature, domains)):
            return None
        return f"it does more than {name} assumed when that was proved"

    def _bounds_of(self, cls: Class, claims: Certificate) -> Iterator[_Bound]:
        program = self._program
        local = (
            (index, each) for own in claims.methods for (index, _), each in own.assumptions.items()
        )
        for index, assumption in (*claims.assumptions.items(), *local):
            if assumption.mode is Mode.VIRTUAL and (link := self._link(cls, index, assumption)):
                if assumption.signature is not None:
                    yield _Bound(cls, link, program.domains.imported(cls, assumption.signature))
                elif link.resolved.contract:
                    yield _Bound(cls, link, link.resolved.contract)
        for group, signature in claims.callbacks.items():
            link = program.linker.callback(group, claims.domain)
            yield _Bound(cls, link, program.domains.imported(cls, signature))

    def _link(self, cls: Class, index: int, assumption: Assumption) -> Link | None:
        assert cls.file is not None
        program, released = self._program, assumption.released
        if cls.file.pool.tag(index) == Tag.INVOKE_DYNAMIC:
            site = lambdas.site_at(cls.file, index)
            if site is None:
                return None
            index, released = site.target, False
        owner, name, descriptor = cls.file.pool.member(index)
        try:
            named = program.hierarchy.find(owner)
        except Unresolved:
            return None  # No class at hand can extend it.
        domain = program.domains.of(cls)
        return program.linker.link(named, (name, descriptor), Mode.VIRTUAL, domain, released)


def _is_package(domain: str) -> bool:
    return not domain or domain.endswith("/")


def _code_of(source: Source) -> Body | None:
    """The new code that a source runs: a method, or a lambda's target."""
    provider = source.provider
    targets = [each.provider for each in provider.sources] if isinstance(provider, Link) else []
    return next((each for each in (provider, *targets) if isinstance(each, Body)), None)
