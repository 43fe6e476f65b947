"""The call sites that make lambdas."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ifverifier.analyses.flow.section.model import Assumption, Certificate
from ifverifier.certificate.format import Init, Mode
from ifverifier.containers.classfile import ClassFile, Tag, parameters
from ifverifier.images.records import Name
from ifverifier.program.hierarchy import Key
from ifverifier.prover.link.links import Lambda

GET_FIELD, VIRTUAL, STATIC, SPECIAL, NEW, INTERFACE = 1, 5, 6, 7, 8, 9
"""The kinds of method handle."""


class Site(NamedTuple):
    kind: int
    target: int
    """The constant of the method that the lambda calls."""
    key: Key
    """Of the method that it implements."""
    captured: int

    @property
    def may_initialise(self) -> bool:
        return self.kind in (STATIC, NEW)

    def shape(self, mode: Mode, initialises: bool) -> Lambda:
        return Lambda(self.captured, self.kind == NEW, mode is Mode.VIRTUAL, initialises)


def factory_of(file: ClassFile, index: int) -> tuple[str, str] | None:
    """The class and the name of a call site's bootstrap method."""
    handle, _ = file.bootstraps[file.pool.dynamic(index)[0]]
    factory = file.pool.handle(handle)[1]
    return file.pool.member(factory)[:2] if file.pool.tag(factory) == Tag.METHOD else None


def is_enum_label(file: ClassFile, constant: int) -> bool:
    """Whether a computed constant is `EnumDesc.of(ClassDesc.of("E"), "A")`, as in a switch."""
    pool = file.pool

    def calls(handle: int, owner: Name, name: Name) -> bool:
        kind, method = pool.handle(handle)
        return kind == STATIC and pool.member(method)[:2] == (owner.value, name.value)

    for maker, middle in ((Name.ENUM_DESCRIPTION, [Tag.DYNAMIC]), (Name.CLASS_DESCRIPTION, [])):
        factory, arguments = file.bootstraps[pool.dynamic(constant)[0]]
        if [pool.tag(each) for each in arguments] != [Tag.HANDLE, *middle, Tag.STRING]:
            return False
        if not (
            calls(factory, Name.CONSTANTS, Name.INVOKE) and calls(arguments[0], maker, Name.OF)
        ):
            return False
        constant = arguments[1]
    return True


def site_at(file: ClassFile, index: int) -> Site | None:
    """None unless the call site makes a lambda in the one way that the checker knows."""
    pool = file.pool
    number, name, descriptor = pool.dynamic(index)
    _, arguments = file.bootstraps[number]
    if factory_of(file, index) != (Name.LAMBDAS.value, Name.METAFACTORY.value):
        return None
    if [pool.tag(each) for each in arguments] != [Tag.METHOD_TYPE, Tag.HANDLE, Tag.METHOD_TYPE]:
        return None
    kind, target = pool.handle(arguments[1])
    if kind < VIRTUAL or (kind == NEW and pool.member(target).name != "<init>"):
        return None
    return Site(kind, target, (name, pool.method_type(arguments[0])), len(parameters(descriptor)))


def published(file: ClassFile, claims: Certificate) -> Iterator[tuple[Key, Lambda, Assumption]]:
    """The lambdas of a class that is proved already, and what it says of their targets."""
    for index, assumption in claims.assumptions.items():
        if file.pool.tag(index) == Tag.INVOKE_DYNAMIC and (site := site_at(file, index)):
            is_inert = claims.initialisers.get(file.pool.member_class(site.target)) is Init.INERT
            shape = site.shape(assumption.mode, site.may_initialise and not is_inert)
            yield site.key, shape, assumption
