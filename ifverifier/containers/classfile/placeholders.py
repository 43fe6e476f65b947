"""Tells a method that works from one whose body only stands in for it, by its spelling."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import singledispatch

from ifverifier.containers.model import Code, Method
from ifverifier.program.access import ACC_STATIC, ACC_SYNTHETIC

from .instructions import decode
from .model import JvmCode
from .semantics import MNEMONICS

_LONGEST = 40
"""No placeholder has more bytes of code, so longer methods need not be decoded."""
_ZERO = r"(?:aconst_null|.const_0) "
_CONSTANT = r"(?:.const_\w+|.ipush|ldc\w*) "
_THROWS = rf"(?:new dup (?:{_CONSTANT})*invokespecial |aconst_null )athrow "
_RETURNS = rf"(?:{_CONSTANT}|new dup invokespecial |{_ZERO}a?newarray )?.?return "
_THROW_IT = rf"{_CONSTANT}throwIt "
_is_placeholder = re.compile(rf"{_THROWS}|(?:{_THROW_IT})?{_RETURNS}").fullmatch
_gives_a_value = re.compile(rf"(?!{_ZERO})(?:{_CONSTANT}|new dup invokespecial ).return ").fullmatch
_calls_super = re.compile(rf"aload_0 ((?:{_CONSTANT}|.load\w* |checkcast )*)invokespecial ").match


class Content(Enum):
    WORKING = auto()
    PLACEHOLDER = auto()
    NEUTRAL = auto()
    """Looks the same in a stub and in a real class."""


def content_of(method: Method) -> Content:
    if not method.code or method.name == "<clinit>" or method.access & ACC_SYNTHETIC:
        return Content.NEUTRAL
    if method.name in ("values", "valueOf") and method.access & ACC_STATIC:  # Any enum has these.
        return Content.NEUTRAL
    if len(method.code.bytecode) > _LONGEST:
        return Content.WORKING
    code, takes_nothing = _spelling(method), method.descriptor.startswith("()")
    if method.name == "<init>" and (call := _calls_super(code)):
        code = code[call.end() :]
        if _is_placeholder(code) and (takes_nothing or "load" in call[1]):
            return Content.NEUTRAL
    if takes_nothing and _gives_a_value(code):  # Such as `version() { return 3; }`.
        return Content.NEUTRAL
    return Content.PLACEHOLDER if _is_placeholder(code) else Content.WORKING


def throws(method: Method) -> bool:
    return "athrow" in _spelling(method)


def fails(method: Method) -> bool:
    """Whether it throws, in Java's way or in a card's."""
    return throws(method) or "throwIt" in _spelling(method)


def _spelling(method: Method) -> str:
    return "".join(f"{word} " for word in words_of(method.code)) if method.code else ""


@singledispatch
def words_of(code: Code) -> Iterator[str]:
    """The JVM's mnemonics. A card's way to throw is spelt `throwIt`."""
    raise NotImplementedError(type(code))


@words_of.register
def _jvm_words(code: JvmCode) -> Iterator[str]:
    for instruction in decode(code):
        word = MNEMONICS[instruction.opcode]
        is_throw = (
            word == "invokestatic" and code.pool.member(instruction.operand).name == "throwIt"
        )
        yield "throwIt" if is_throw else word
