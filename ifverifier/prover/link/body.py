"""A method's code, with its references resolved, and the best solution found for it so far."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.section.model import Proof
from ifverifier.certificate.format import HOST, RESULT_SEEN, Type
from ifverifier.containers.classfile import (
    ACC_STATIC,
    Code,
    Instruction,
    Tag,
    decode,
    parameters,
    returns,
)
from ifverifier.images.opcodes import EFFECTS, Op, Rule
from ifverifier.images.records import Name
from ifverifier.program.hierarchy import Member, Unresolved
from ifverifier.prover.link.constants import Call, Constants, size_of
from ifverifier.prover.link.links import Link, Provider, type_of
from ifverifier.prover.solve.exact import Agreed, agreed_constants, exact_throws, uses_of_this

Operation = tuple[int, int, Any, Any]
"""Its rule, its offset, and two operands whose meaning `_operands` gives."""


_MOST_COVERED = 1_000_000
_SMALL = {*range(Op.ICONST_0, Op.ICONST_5 + 1), Op.BIPUSH.value}


class Handler(NamedTuple):
    start: int
    end: int
    target: int
    catches_errors: bool
    catches_faults: bool
    stops_faults: bool
    stops_all: bool
    type: str | None


@dataclass(eq=False)
class Body(Provider):
    """Made by `Body.of`."""

    constants: Constants = field(init=False, repr=False)
    method: Member = field(init=False)
    code: Code = field(init=False, repr=False)
    operations: list[Operation] = field(default_factory=list, repr=False)
    calls: dict[int, Call] = field(default_factory=dict, repr=False)
    """By offset."""
    own_links: dict[tuple[int, bool], Link] = field(default_factory=dict, repr=False)
    """By constant, and whether the call is special."""
    handlers: list[Handler] = field(default_factory=list, repr=False)
    targets: set[int] = field(default_factory=set, repr=False)
    entry_slots: list[int] = field(default_factory=list, repr=False)
    arity: int = 0
    result_type: Type = Type.VALUE
    has_this: bool = False
    """Whether `this` is told from other instances: only in a strict class."""
    released: bool = False
    ports: int = 0
    agreed: dict[int, list[Agreed]] = field(default_factory=dict, repr=False)
    throws: dict[int, tuple[int, str]] = field(default_factory=dict, repr=False)
    """For a throw of an object that has just been made: where it was made, and its class."""
    on_this: dict[int, int] = field(default_factory=dict, repr=False)
    """For a call or a field's use whose receiver is `this`: where that was loaded."""

    placement: dict[int, int] = field(default_factory=dict, repr=False)
    """By offset: the visible node of the objects made there, or below 0 a shared private one."""
    region_ends: tuple[object, dict[int, int], dict[int, int]] | None = field(
        default=None, repr=False
    )
    proof: Proof = field(default_factory=Proof, repr=False)
    solved: int = 0
    interpreted: int = 0

    @staticmethod
    def of(constants: Constants, method: Member) -> Body:
        assert method.declaration is not None
        assert method.declaration.code is not None
        body = Body(member=method)
        body.constants, body.method, body.code = constants, method, method.declaration.code
        return body

    def prepare(self) -> None:
        """Raises Unresolved if the method cannot be analysed."""
        program, code = self.constants.program, self.code
        if code.max_locals + code.max_stack > HOST.slots:
            raise Unresolved(f"it has over {HOST.slots} locals and stack slots")
        if len(code.handlers) > HOST.handlers:
            raise Unresolved(f"it has over {HOST.handlers} exception handlers")
        self.released = program.roles.is_released(self.method)
        self.ports = program.roles.ports(self.method)
        self._take_parameters(program.domains.is_strict(self.method.owner))
        instructions = decode(code)
        for instruction in instructions:
            rule, _, takes, gives = EFFECTS[instruction.opcode]
            if rule is Rule.COMPUTE:
                self.operations.append((1, instruction.offset, takes, gives))
            else:
                rule, first, second = self._operands(instruction, rule, takes, gives)
                self.operations.append((rule.value, instruction.offset, first, second))
        for start, end, target, name in code.handlers:
            everything = name in (None, Name.THROWABLE.value)
            stops = everything or name in (Name.EXCEPTION.value, Name.RUNTIME.value)
            errors = name is None or program.hierarchy.is_platform(name)
            faults = errors and name != Name.STATUS_WORD.value
            self.handlers.append(
                Handler(start, end, target, errors, faults, stops, everything, name)
            )
            self.targets.add(target)
        if sum(each.end - each.start for each in self.handlers) > _MOST_COVERED:
            raise Unresolved(f"its handlers together cover over {_MOST_COVERED:,} bytes of code")
        if self.targets:
            pushed = {
                each.offset: each.operand & 0xFF for each in instructions if each.opcode in _SMALL
            }
            handlers = {each.target for each in self.handlers}
            self.agreed = agreed_constants(self.operations, self.targets, pushed, handlers)
        if self.handlers:
            self.throws = exact_throws(self.operations, self.targets)
        if not self.method.access & ACC_STATIC:
            self.on_this = uses_of_this(self.operations, self.targets)
            self.constants.keeps_this &= not any(
                rule in (Rule.STORE, Rule.INCREMENT) and not local
                for rule, _, local, _ in self.operations
            )

    def _take_parameters(self, strict: bool) -> None:
        method = self.method
        shapes = [(type_of(each), size_of(each)) for each in parameters(method.descriptor)]
        if not method.access & ACC_STATIC:
            self.has_this = strict
            shapes.insert(0, (Type.FLAT if strict else Type.DEEP, 1))
        self.arity, self.result_type = len(shapes), type_of(returns(method.descriptor))
        if self.arity > nodes.MAX_PARAMETERS:
            raise Unresolved(f"it has over {nodes.MAX_PARAMETERS} parameters")
        for position, (kind, size) in enumerate(shapes):
            value = nodes.explicit(nodes.value_node(position))
            if (self.ports & ~RESULT_SEEN) >> position & 1:
                value |= nodes.explicit(nodes.SEC)
            if kind is not Type.VALUE:
                value |= nodes.pointer(nodes.public_node(position))
            self.entry_slots += [value | nodes.IS_DEEP * (kind is Type.DEEP)] * size
        if len(self.entry_slots) > self.code.max_locals:
            raise Unresolved("its parameters do not fit in its locals")
        self.entry_slots += [0] * (self.code.max_locals - len(self.entry_slots))

    def _operands(
        self, at: Instruction, rule: Rule, takes: int, gives: int
    ) -> tuple[Rule, Any, Any]:
        constants, opcode, operand = self.constants, at.opcode, at.operand
        match rule:
            case Rule.LOAD | Rule.STORE | Rule.INCREMENT:
                return rule, operand, gives
            case Rule.GET | Rule.PUT:
                return rule, constants.field(operand, not takes), None
            case Rule.INVOKE:
                call = constants.call(operand, opcode, self.method)
                assert call.link is not None
                self.own_links[operand, opcode == Op.SPECIAL] = call.link
                return self._call(at, call)
            case Rule.ARRAY_LOAD | Rule.ARRAY_STORE:
                return rule, gives, opcode in (Op.AALOAD, Op.AASTORE)
            case Rule.BRANCH | Rule.GOTO | Rule.SWITCH:
                self.targets.update(at.targets)
                return rule, takes, tuple(dict.fromkeys(at.targets))
            case Rule.CONSTANT | Rule.DYNAMIC:
                tag = constants.pool.tag(operand)
                if tag in (Tag.DYNAMIC, Tag.INVOKE_DYNAMIC):
                    return self._call(at, constants.dynamic(operand))
                is_value = tag <= Tag.DOUBLE or tag == Tag.STRING
                return Rule.COMPUTE if is_value else rule, 0, gives
            case Rule.NEW:
                return rule, constants.initialises(operand), constants.pool.class_name(operand)
            case Rule.NEW_ARRAY:
                dimensions = at.extra if opcode == Op.MULTIANEWARRAY else 1
                return rule, dimensions, opcode != Op.NEWARRAY
            case Rule.CAST:
                name = constants.pool.class_name(operand)
                return rule, len(name) == 2 and name[0] == "[", None
            case Rule.UNSUPPORTED:
                raise Unresolved("it uses jsr and ret; compile it for Java 6 or later")
        return rule, takes, gives

    def _call(self, at: Instruction, call: Call) -> tuple[Rule, Call, None]:
        if len(call.positions) > nodes.MAX_PARAMETERS and not call.folds:
            raise Unresolved(f"it makes a call with over {nodes.MAX_PARAMETERS} arguments")
        self.calls[at.offset] = call
        return Rule.INVOKE, call, None
