"""Cover stories: certificates that are consistent throughout, but not for this program or policy.

The honest prover makes each one, for a program in which one instruction is blanked out, or under a
policy with one statement weakened. So its one lie is carried through every frame and caller.
"""

from dataclasses import replace
from itertools import pairwise

from ifverifier.analyses.flow.lattice import Label, Level
from ifverifier.containers.classfile import MNEMONICS, decode, parameters, returns
from ifverifier.containers.classfile.semantics import SEMANTICS
from ifverifier.policy import MethodName, Release
from ifverifier.program.actions import Action, Operator

POP, POP2, ZERO, LONG_ZERO, NOP = (
    bytes((MNEMONICS.index(name),)) for name in ("pop", "pop2", "iconst_0", "lconst_0", "nop")
)


def _size(descriptor):
    return {"V": 0, "J": 2, "D": 2}.get(descriptor, 1)


def _stack_effect(pool, instruction):
    """The slots that an instruction takes and gives, if it could be done without."""
    rule, operator, _, takes, gives, _ = SEMANTICS[instruction.opcode]
    if rule in (Action.GET, Action.PUT):
        size = _size(pool.member(instruction.operand).descriptor)
        return (takes, size) if rule is Action.GET else (takes + size, 0)
    if rule in (Action.INVOKE, Action.DYNAMIC):
        *_, descriptor = (pool.member if rule is Action.INVOKE else pool.dynamic)(
            instruction.operand
        )
        has_receiver = rule is Action.INVOKE and operator is not Operator.STATIC
        return has_receiver + sum(map(_size, parameters(descriptor))), _size(returns(descriptor))
    return {
        Action.LOAD: (0, gives),
        Action.STORE: (gives, 0),
        Action.INCREMENT: (0, 0),
        Action.ARRAY_LOAD: (2, 1) if gives == 1 else None,
        Action.DIVIDE: (gives, 0),
        Action.COMPUTE: (takes, gives) if takes > gives else None,
        Action.BRANCH: (takes, 0),
        Action.CAST: (0, 0),
        Action.MONITOR: (1, 0),
    }.get(rule)


def _stand_ins(pool, instruction):
    """Code with the same effect on the stack, which only drops slots or pushes a constant."""
    if effect := _stack_effect(pool, instruction):
        takes, gives = effect
        for dropped, pushed in {(takes, gives), (takes - gives, 0)}:
            if dropped >= 0:
                yield POP2 * (dropped // 2) + POP * (dropped % 2) + (b"", ZERO, LONG_ZERO)[pushed]


def blanked(classes):
    """Each way to blank out one instruction, as its description and the new classes."""
    for name, cls in classes.items():
        for method in (each for each in cls.methods if each.code):
            for instruction, following in pairwise(decode(method.code)):
                start, end = instruction.offset, following.offset
                what = f"{MNEMONICS[instruction.opcode]} at {start} of {name}.{method.name}"
                for code in sorted(_stand_ins(cls.pool, instruction)):
                    if len(code) <= end - start:
                        patched = _patched(cls, method, start, code.ljust(end - start, NOP))
                        yield what, {**classes, name: patched}


def _patched(cls, method, start, code):
    old = method.code.bytecode
    body = replace(method.code, bytecode=old[:start] + code + old[start + len(code) :])
    methods = (replace(each, code=body) if each is method else each for each in cls.methods)
    return replace(cls, methods=tuple(methods))


def weakened(classes, rules):
    """Each way to weaken one statement of the policy, as its description and the new rules."""
    for level in Level:
        if level < rules.level:
            yield f"flows {level.name.lower()}", replace(rules, level=level)
    for key, label in rules.labels.items():
        others = {other: each for other, each in rules.labels.items() if other != key}
        yield f"{key[1]} is public", replace(rules, labels=others)
        if label is Label.SECRET:
            hidden = others | {key: Label.CONTENTS}
            yield f"{key[1]} hides only its contents", replace(rules, labels=hidden)
    for kind in ("entries", "sources", "sinks", "shares", "strict"):
        for dropped in getattr(rules, kind):
            rest = [each for each in getattr(rules, kind) if each != dropped]
            yield f"{dropped} is not among the {kind}", replace(rules, **{kind: rest})
    domains = sorted({name[: name.rfind("/") + 1] for name in classes})
    for pair in ((a, b) for a in domains for b in domains if a != b):
        yield f"{pair} share", replace(rules, shares=[*rules.shares, pair])
    methods = [MethodName(name, m.name, "") for name, cls in classes.items() for m in cls.methods]
    for method in (each for each in methods if not each.name.startswith("<")):
        for within in (None, *rules.entries[:1]):
            releases = [*rules.releases, Release(method, within, "")]
            yield f"{method} is released in {within or 'all'}", replace(rules, releases=releases)
