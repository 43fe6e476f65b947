"""The instructions' semantics, in the form that the contracts' image holds them."""

from enum import IntEnum
from typing import NamedTuple

from ifverifier.containers.classfile.semantics import SEMANTICS, Semantics
from ifverifier.program.actions import Action


class Rule(IntEnum):
    UNSUPPORTED = 0
    COMPUTE = 1
    DIVIDE = 2
    LENGTH = 3
    TEST = 4
    CONSTANT = 5
    LOAD = 6
    STORE = 7
    INCREMENT = 8
    ARRAY_LOAD = 9
    ARRAY_STORE = 10
    DUPLICATE = 11
    SWAP = 12
    BRANCH = 13
    GOTO = 14
    SWITCH = 15
    RETURN = 16
    GET = 17
    PUT = 18
    INVOKE = 19
    DYNAMIC = 20
    NEW = 21
    NEW_ARRAY = 22
    THROW = 23
    CAST = 24
    MONITOR = 25
    WIDE = 26


class Effect(NamedTuple):
    rule: Rule
    length: int
    """In bytes; 0 if it varies."""
    takes: int = 0
    """Stack slots taken. For LOAD and STORE, the local that a one-byte form names."""
    gives: int = 0
    """Slots given. For a store, the value's size; for DUPLICATE, the slots skipped."""


class Op(IntEnum):
    """The instructions that a rule has to tell from their neighbours."""

    NULL = 1
    ICONST_0 = 3
    ICONST_5 = 8
    BIPUSH = 16
    SIPUSH = 17
    LDC = 18
    LDC2 = 20
    AALOAD = 50
    AASTORE = 83
    DUP = 89
    TABLESWITCH = 170
    RETURN = 177
    GETSTATIC = 178
    PUTSTATIC = 179
    VIRTUAL = 182
    SPECIAL = 183
    STATIC = 184
    INTERFACE = 185
    NEWARRAY = 188
    MULTIANEWARRAY = 197


def _effect(of: Semantics) -> Effect:
    if of.kind in (Action.SUBROUTINE, Action.RESUME):
        return Effect(Rule.UNSUPPORTED, of.length)
    rule = Rule.COMPUTE if of.kind is Action.NUMBER else Rule[of.kind.name]
    takes = of.implied if rule in (Rule.LOAD, Rule.STORE) else of.takes
    return Effect(rule, of.length, takes, of.gives)


EFFECTS = tuple(map(_effect, SEMANTICS))
