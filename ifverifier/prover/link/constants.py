"""One class's references, resolved. The checker's side is native/src/constants.c."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from ifverifier.analyses.flow.nodes import IO
from ifverifier.analyses.flow.section.model import FieldLabel
from ifverifier.certificate.format import Init, Mode, Type
from ifverifier.containers.classfile import Tag, parameters, returns
from ifverifier.images.opcodes import Op
from ifverifier.images.records import Name
from ifverifier.program.flags import Is
from ifverifier.program.hierarchy import Class, Member
from ifverifier.prover.link import lambdas
from ifverifier.prover.link.links import Lambda, Link, type_of

if TYPE_CHECKING:
    from ifverifier.prover.link.program import Program

_HANDLE_OPCODES = {
    lambdas.STATIC: Op.STATIC,
    lambdas.NEW: Op.SPECIAL,
    lambdas.INTERFACE: Op.INTERFACE,
}
_SWITCHES = {(Name.SWITCHES.value, each.value) for each in (Name.TYPE_SWITCH, Name.ENUM_SWITCH)}


def size_of(descriptor: str) -> int:
    return {"V": 0, "J": 2, "D": 2}.get(descriptor, 1)


class FieldUse(NamedTuple):
    declaring: Class | None
    name: str
    descriptor: str
    label: FieldLabel
    type: Type
    size: int
    is_static: bool
    initialises: bool


@dataclass(eq=False, slots=True)
class Call:
    link: Link | None
    """None makes a lambda."""
    positions: tuple[int, ...]
    """Of each argument among the slots that the call takes."""
    strings: tuple[int, ...]
    """The arguments that are strings."""
    size: int
    result_type: Type
    result_size: int
    has_receiver: bool = False
    constructs: bool = False
    initialises: bool = False
    folds: bool = False

    @property
    def outputs(self) -> bool:
        return self.link is not None and self.link.signature.row(IO) is not None

    @staticmethod
    def of(link: Link | None, descriptor: str, has_receiver: bool = False) -> Call:
        types = ("L",) * has_receiver + parameters(descriptor)
        positions, size = [], 0
        for each in types:
            positions.append(size)
            size += size_of(each)
        strings = tuple(at for at, each in enumerate(types) if each == Name.STRING_TYPE.value)
        result = returns(descriptor)
        shape = (tuple(positions), strings, size, type_of(result), size_of(result))
        return Call(link, *shape, has_receiver)


class Constants:
    def __init__(self, program: Program, cls: Class) -> None:
        assert cls.file is not None
        self.program, self.cls, self.file, self.pool = program, cls, cls.file, cls.file.pool
        self.domain = program.domains.of(cls)
        self.keeps_this = True
        """Whether no instance method writes local 0."""
        self.initialisers: dict[int, Init] = {}
        self.links: dict[int, Link] = {}
        """What the class assumes of each method and call site."""
        self.lambdas: dict[int, bool] = {}
        """For each call site that makes one, whether it is an entry."""
        self._calls: dict[tuple[int, int], Call] = {}
        self._fields: dict[tuple[int, bool], FieldUse] = {}

    def initialises(self, index: int) -> bool:
        """Whether using a class may run an initialiser that matters."""
        if index not in self.initialisers:
            used = self.program.hierarchy.find(self.pool.class_name(index))
            is_running = used in self.cls.supertypes and not used.flags & Is.INTERFACE
            running = set(used.chain()) if is_running else set()
            active = any(each.flags & Is.ACTIVE and each not in running for each in used.supertypes)
            self.initialisers[index] = Init.ACTIVE if active else Init.INERT
        return self.initialisers[index] is Init.ACTIVE

    def label(self, index: int) -> tuple[Class | None, FieldLabel]:
        owner, name, descriptor = self.pool.member(index)
        declaring = self.program.hierarchy.find(owner).declaring((name, descriptor))
        return declaring, self.program.domains.label(declaring, (name, descriptor), self.domain)

    def field(self, index: int, is_static: bool) -> FieldUse:
        if (index, is_static) not in self._fields:
            _, name, descriptor = self.pool.member(index)
            declaring, label = self.label(index)
            initialises = is_static and self.initialises(self.pool.member_class(index))
            shape = (type_of(descriptor), size_of(descriptor), is_static, initialises)
            self._fields[index, is_static] = FieldUse(declaring, name, descriptor, label, *shape)
        return self._fields[index, is_static]

    def call(self, index: int, opcode: int, caller: Member) -> Call:
        if self.program.rules.releases and self._is_released(index, caller):
            return self._call(index, opcode, self._link(index, opcode, True))
        if (index, opcode) not in self._calls:
            link = self._link(index, opcode, self._is_released(index, None))
            if index not in self.links or opcode != Op.SPECIAL:
                self.links[index] = link
            self._calls[index, opcode] = self._call(index, opcode, link)
        return self._calls[index, opcode]

    def dynamic(self, index: int) -> Call:
        """A call site, or a constant that a bootstrap method computes."""
        _, _, descriptor = self.pool.dynamic(index)
        if self.pool.tag(index) == Tag.DYNAMIC:
            descriptor = f"(){descriptor}"
        link = self.links.get(index, self.program.linker.reflection)
        call = Call.of(None if index in self.lambdas else link, descriptor)
        call.folds = True
        return call

    def link_call_site(self, index: int) -> tuple[Link, Lambda, tuple[str, str]] | None:
        """Finds what a call site does. For a lambda: its target, its shape and its method."""
        site = lambdas.site_at(self.file, index)
        if site is None:
            self._link_pure(index)
            return None
        owner, name, descriptor = self.pool.member(site.target)
        if site.kind == lambdas.SPECIAL and owner != self.cls.name:
            cls = self.program.hierarchy.find(owner)
            link = self.program.linker.link(cls, (name, descriptor), Mode.VIRTUAL, self.domain)
        else:
            link = self._link(site.target, _HANDLE_OPCODES.get(site.kind, Op.VIRTUAL), False)
        initialises = site.may_initialise and self.initialises(self.pool.member_class(site.target))
        self.links[index] = link
        return link, site.shape(link.mode, initialises), site.key

    def _link_pure(self, index: int) -> None:
        factory = lambdas.factory_of(self.file, index)
        _, arguments = self.file.bootstraps[self.pool.dynamic(index)[0]]
        pure = factory and factory[0] in (Name.CONCATENATION.value, Name.RECORDS.value)
        if (pure or factory in _SWITCHES) and all(map(self._is_plain, arguments)):
            string = self.program.hierarchy.find(Name.STRING.value)
            key = (Name.VALUE_OF.value, Name.VALUE_OF_TYPE.value)
            self.links[index] = self.program.linker.link(string, key, Mode.EXACT, self.domain)

    def _is_plain(self, argument: int) -> bool:
        tag = self.pool.tag(argument)
        if tag != Tag.HANDLE:
            return tag != Tag.DYNAMIC or lambdas.is_enum_label(self.file, argument)
        kind, field = self.pool.handle(argument)
        return kind == lambdas.GET_FIELD and not self.label(field)[1].label

    def _is_released(self, index: int, caller: Member | None) -> bool:
        """A method of the program that is released at every call says so itself."""
        if not self.program.rules.releases:
            return False
        owner, name, descriptor = self.pool.member(index)
        cls = self.program.hierarchy.find(owner)
        return all(
            (caller or callee.contract) and self.program.roles.release(cls, callee, caller)
            for callee in self.program.linker.resolve(cls, (name, descriptor))
        )

    def _link(self, index: int, opcode: int, released: bool) -> Link:
        owner, name, descriptor = self.pool.member(index)
        cls, key = self.program.hierarchy.find(owner), (name, descriptor)
        exact = opcode == Op.STATIC
        if opcode == Op.SPECIAL:
            near = owner in (self.cls.name, self.file.super_name)
            exact = near or name == "<init>" or self.pool.tag(index) == Tag.INTERFACE_METHOD
        mode = Mode.EXACT if exact else Mode.VIRTUAL
        if opcode in (Op.VIRTUAL, Op.INTERFACE):
            mode = self.program.linker.dispatch(cls, key)
        return self.program.linker.link(cls, key, mode, self.domain, released)

    def _call(self, index: int, opcode: int, link: Link) -> Call:
        _, name, descriptor = self.pool.member(index)
        call = Call.of(link, descriptor, opcode != Op.STATIC)
        call.constructs = name.startswith("<")
        call.initialises = opcode == Op.STATIC and self.initialises(self.pool.member_class(index))
        return call
