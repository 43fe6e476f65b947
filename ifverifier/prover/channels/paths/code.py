"""What the interpreters need to know of a method's code, worked out once."""

from functools import cached_property
from itertools import accumulate

from ifverifier.certificate.format import Mode
from ifverifier.program import ir
from ifverifier.program.access import ACC_PRIVATE, ACC_PROTECTED, ACC_PUBLIC
from ifverifier.program.actions import Operator
from ifverifier.program.control import live_locals
from ifverifier.program.hierarchy import Class, Hierarchy, Member
from ifverifier.program.names import package_of
from ifverifier.program.symbols import Key
from ifverifier.prover.link.body import Body
from ifverifier.prover.link.graph import Link, Provider


class Undecided(Exception):
    """The program does what the analysis does not follow, or takes too long. It says which."""


def is_constant(cls: Class, key: Key) -> bool:
    """Whether a static field has a first value that no code gives it, and that is not known."""
    assert cls.file is not None
    return cls.file.fields[cls.fields[key]].is_constant


def is_released(link: Link, target: Member, callee: Provider | None) -> bool:
    """Whether the policy releases a call that runs this method."""
    here = (each.released for each in link.implementations if each.provider.member is target)
    return link.released or any(here) or (isinstance(callee, Body) and callee.released)


def targets_of(
    hierarchy: Hierarchy, caller: Member, at: ir.Invoke, link: Link, cls: Class | None
) -> list[Member]:
    """What a call runs on an object of exactly that class; None is one that the platform made."""
    resolved = link.resolved
    assert resolved is not None
    if at.dispatch is Operator.SPECIAL:
        cls = caller.owner.superclass
    if link.mode is not Mode.VIRTUAL or cls is None or not cls.file:
        return [resolved]
    found = hierarchy.select(cls, resolved.key, named=False)[0]
    nearest = next((each for each in found if not each.access & ACC_PRIVATE), resolved)
    is_inherited = resolved.access & (ACC_PUBLIC | ACC_PROTECTED) or not resolved.declaration
    if is_inherited or package_of(nearest.owner.name) == package_of(resolved.owner.name):
        return [nearest]
    # A method of another package need not override one that only its own package can see.
    return [each.methods[resolved.key] for each in cls.chain() if resolved.key in each.methods]


class Code:
    """A position is an instruction's place in the list. A container may lower one offset to
    several instructions."""

    def __init__(self, body: Body) -> None:
        self.body, self.instructions = body, body.routine.instructions
        self.position: dict[int, int] = {}
        for position, each in enumerate(self.instructions):
            self.position.setdefault(each.offset, position)
        self.leaders = {self.position[each] for each in body.routine.targets}
        jumps = (each for each in self.instructions if isinstance(each, ir.Jump))
        edges = [(each.offset, target) for each in jumps for target in each.targets]
        edges += ((each.end - 1, each.target) for each in body.catches)
        self._loops = [(head, end) for end, head in edges if head <= end]
        self.loop_heads = {self.position[head] for head, _ in self._loops}

    def may_repeat(self, offset: int) -> bool:
        """A way back to an instruction has to cross it backwards."""
        return any(head <= offset <= end for head, end in self._loops)

    @cached_property
    def dead(self) -> dict[int, list[int]]:
        """At each leader, the locals that are not read again."""
        routine = self.body.routine
        return {
            self.position[offset]: [at for at in range(routine.max_locals) if not live >> at & 1]
            for offset, live in live_locals(routine, routine.targets).items()
        }

    @cached_property
    def compared(self) -> dict[int, list[int | None]]:
        """For each branch, by offset, the local that each of its operands is a copy of."""
        found, stack = {}, list[int | None]()
        for position, each in enumerate(self.instructions):
            if position in self.leaders or isinstance(each, ir.Store | ir.Increment):
                stack = []
            taken = [stack.pop() if stack else None for _ in range(each.takes)][::-1]
            if isinstance(each, ir.Branch):
                found[each.offset] = taken
            is_copy = isinstance(each, ir.Load) and each.gives == 1
            stack += [each.local] if isinstance(each, ir.Load) and is_copy else [None] * each.gives
        return found

    @cached_property
    def stores(self) -> dict[int, list[int]]:
        """The positions at which each local is stored to."""
        found: dict[int, list[int]] = {}
        for position, each in enumerate(self.instructions):
            if isinstance(each, ir.Store):
                found.setdefault(each.local, []).append(position)
        return found

    def statement_start(self, position: int) -> int:
        """The last position, up to this one, at which the stack is empty."""
        while position > 0 and self._heights.get(position, 0):
            position -= 1
        return position

    def choosing(self, position: int) -> list[int]:
        """If the second half of a `? :` starts here: the end of its first, and its tests."""
        if not position or not isinstance(self.instructions[position - 1], ir.Goto):
            return []
        offset, before = self.instructions[position].offset, self.instructions[:position]
        tests = (
            at for at, e in enumerate(before) if isinstance(e, ir.Branch) and offset in e.targets
        )
        return [position - 1, *tests] if self._heights.get(position - 1) else []

    @cached_property
    def _heights(self) -> dict[int, int]:
        heights = {0: 0, **{self.position[each.target]: 1 for each in self.body.catches}}
        for position, each in enumerate(self.instructions):
            after = heights.get(position, 0) - each.takes + each.gives
            targets = map(self.position.get, each.targets) if isinstance(each, ir.Jump) else ()
            for following in (*targets, position + 1 if each.falls_through else None):
                if following is not None:
                    heights.setdefault(following, after)
        return heights

    @cached_property
    def counting(self) -> set[int]:
        """The reads that serve only to change the field that they read, as in `count++;`."""
        found = set()
        for position, read in enumerate(self.instructions):
            if not isinstance(read, ir.Get):
                continue
            for each in self.instructions[position + 1 :]:
                if isinstance(each, ir.Number) or (type(each) is ir.Compute and each.gives):
                    continue
                if isinstance(each, ir.Put) and self._is_same_cell(position, read, each):
                    found.add(read.offset)
                break
        return found

    def _is_same_cell(self, position: int, read: ir.Get, write: ir.Put) -> bool:
        before = self.instructions[position - 1]
        is_same_object = read.is_static or (isinstance(before, ir.Duplicate) and before.takes == 1)
        between = self.instructions[position : self.instructions.index(write, position)]
        is_straight = self.leaders.isdisjoint(range(position + 1, position + len(between) + 1))
        depths = list(accumulate(each.gives - each.takes for each in between[1:]))
        is_balanced = min(depths, default=0) >= 0 and not any(depths[-1:])
        is_same_field = self.body.fields[read.offset].key == self.body.fields[write.offset].key
        return is_same_object and is_same_field and is_straight and is_balanced


class Codes(dict[Body, Code]):
    def __missing__(self, body: Body) -> Code:
        return self.setdefault(body, Code(body))
