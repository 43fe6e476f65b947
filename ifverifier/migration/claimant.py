"""A class beside its old certificate: what it uses, and what it assumed of each use."""

from collections.abc import Iterator
from typing import NamedTuple

from ifverifier.analyses.flow import section
from ifverifier.analyses.flow.section.model import Assumption
from ifverifier.analyses.flow.signature import Signature
from ifverifier.containers.classfile import ClassFile, Method, lower, symbols_of
from ifverifier.program import ir
from ifverifier.program.actions import Operator
from ifverifier.program.symbols import CallSite, Key, Lambda, MethodSymbol


class AssumedCall(NamedTuple):
    callee: MethodSymbol
    dispatch: Operator
    assumption: Assumption
    caller: Method | None
    """None for the target of a lambda."""


class Claimant:
    """Raises InputError if the certificate or the code is malformed."""

    def __init__(self, cls: ClassFile) -> None:
        certificate = section.read(cls)
        assert certificate is not None
        self.cls, self.certificate, self.symbols = cls, certificate, symbols_of(cls)
        self.lambdas: list[tuple[CallSite, Lambda, Assumption]] = [
            (site, site.makes, certificate.assumptions[site.number])
            for site in self.symbols.of_kind(CallSite)
            if site.makes and site.number in certificate.assumptions
        ]
        # In a lambda's claim, `released` says that it is an entry.
        self.calls = [
            AssumedCall(made.target, made.dispatch, claim._replace(released=False), None)
            for _, made, claim in self.lambdas
        ]
        self.static_fields: set[int] = set()
        for method, own in zip(cls.methods, certificate.methods, strict=True):
            for at in lower(cls, method.code).instructions if method.code else ():
                if isinstance(at, ir.FieldAccess) and at.is_static:
                    self.static_fields.add(at.field.number)
                elif isinstance(at, ir.Invoke):
                    local = own.assumptions.get((at.method.number, at.dispatch is Operator.SPECIAL))
                    if claim := local or certificate.assumptions.get(at.method.number):
                        self.calls.append(AssumedCall(at.method, at.dispatch, claim, method))

    def implementations(self) -> Iterator[tuple[Key, int, Signature]]:
        """The key, roles and signature of each method that has code, and of each lambda."""
        for method, own in zip(self.cls.methods, self.certificate.methods, strict=True):
            if method.code:
                yield (method.name, method.descriptor), own.roles, own.signature
        for _, made, claim in self.lambdas:
            yield made.key, 0, claim.signature or Signature()
