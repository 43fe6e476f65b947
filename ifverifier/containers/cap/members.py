"""Classes and members as tokens refer to them, while their names and types are being found."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TypeVar

from ifverifier.containers.descriptors import (
    field_descriptor,
    field_type,
    method_descriptor,
    method_type,
)
from ifverifier.program.names import OBJECT, java_name
from ifverifier.program.symbols import Key
from ifverifier.program.types import INT, OBJECT_TYPE, VOID, MethodType, ValueType

from .cursor import Malformed
from .exports import ExportedClass, Exports
from .semantics import Word

PLAIN_TYPES = {
    Word.NONE: VOID,
    Word.REFERENCE: OBJECT_TYPE,
    Word.BYTE: ValueType("byte"),
    Word.SHORT: ValueType("short"),
    Word.INT: INT,
}
"""What stands for a type of which only the instructions tell."""
STATIC_BYTES = {Word.REFERENCE: 2, Word.BYTE: 1, Word.SHORT: 2, Word.INT: 4}
_SHAREABLE = "javacard/framework/Shareable"
_WORDS = {each.element: word for word, each in PLAIN_TYPES.items()} | {"boolean": Word.BYTE}


def word_of(declared: ValueType) -> Word:
    """As in a field."""
    if not declared.is_reference and declared.element not in _WORDS:
        raise Malformed(f"it has the type {declared}, which no card has")
    return Word.REFERENCE if declared.is_reference else _WORDS[declared.element]


def result_of(declared: ValueType) -> Word:
    """As on the stack, where a byte is a short."""
    return Word.SHORT if (word := word_of(declared)) is Word.BYTE else word


@dataclass(eq=False)
class Variable:
    """A field."""

    owner: Shape | None
    token_name: str
    name: str | None = None
    descriptor: str | None = None
    access: int = 0
    word: Word | None = None
    is_reference: bool | None = None

    @property
    def key(self) -> Key:
        word = self.word or (Word.REFERENCE if self.is_reference else Word.SHORT)
        return self.name or self.token_name, self.descriptor or field_descriptor(PLAIN_TYPES[word])

    def used_as(self, word: Word) -> None:
        is_reference = word is Word.REFERENCE
        if self.word not in (None, word) or self.is_reference not in (None, is_reference):
            raise Malformed(f"field {self.name or self.token_name} is given two types")
        self.word, self.is_reference = word, is_reference

    def describe(self, name: str | None, descriptor: str | None) -> None:
        if descriptor:
            self.used_as(word_of(field_type(descriptor)))
        if not self.name and (name or not self.descriptor):
            self.name, self.descriptor = name, descriptor


@dataclass(eq=False)
class Callee:
    """A method as a call sees it. Those that override or implement each other are one."""

    token_name: str
    owner: Shape | None = None
    """Only for a static method, a constructor or a private method."""
    is_static: bool | None = False
    name: str | None = None
    descriptor: str | None = None
    words: int | None = None
    """Of its parameters, without `this`."""
    result: Word | None = None
    references: int = 0
    """A bit for each of those words that is known to be a reference."""
    of_interface: bool = False
    _merged: Callee | None = None

    @property
    def it(self) -> Callee:
        """The one that stands for all that were merged with this."""
        at = self
        while at._merged:
            at = at._merged
        return at

    @property
    def key(self) -> Key:
        it = self.it
        return it.name or it.token_name, it.descriptor or method_descriptor(it._plain_type())

    def fits(self, descriptor: str) -> bool:
        it, declared = self.it, method_type(descriptor).by_words()
        is_alike = it.words in (None, len(declared.parameters))
        if it.descriptor:
            is_alike &= _erased(it.descriptor) == _erased(descriptor)
        return is_alike and it.result in (None, result_of(declared.result))

    def measure(self, words: int | None = None, result: Word | None = None) -> None:
        it = self.it
        for known, found in ((it.words, words), (it.result, result)):
            if None not in (known, found) and known != found:
                raise it._conflict("types")
        it.words = it.words if words is None else words
        it.result = it.result if result is None else result

    def describe(self, name: str | None, descriptor: str | None) -> None:
        it = self.it
        if name and it.name not in (None, name):
            raise it._conflict("names")
        if descriptor:
            if not it.fits(descriptor):
                raise it._conflict("types")
            declared = method_type(descriptor).by_words()
            it.measure(len(declared.parameters), result_of(declared.result))
            if not it.descriptor or (name and not it.name):
                it.descriptor = descriptor
        it.name = it.name or name

    def merge(self, other: Callee) -> None:
        """The first interface method among them gives its name, if none has a real one."""
        it, other = self.it, other.it
        if it is not other:
            if other.of_interface and not it.of_interface:
                it, other = other, it
            it.describe(other.name, other.descriptor)
            it.measure(other.words, other.result)
            it.references |= other.references
            other._merged = it

    def _plain_type(self) -> MethodType:
        is_reference = (self.references >> word & 1 for word in range(self.words or 0))
        words = (Word.REFERENCE if each else Word.SHORT for each in is_reference)
        result = PLAIN_TYPES[self.result or Word.NONE]
        return MethodType(tuple(PLAIN_TYPES[each] for each in words), result)

    def _conflict(self, what: str) -> Malformed:
        return Malformed(f"method {self.name or self.token_name} is given two {what}")


_Member = TypeVar("_Member", Callee, Variable)


@dataclass(eq=False)
class Shape:
    """A class. Each of its tables is by token."""

    name: str
    is_interface: bool | None
    """None if its package is not at hand."""
    is_shareable: bool = False
    is_open: bool = False
    """Nothing lists its members, so it has whichever is asked of it."""
    virtual_methods: dict[int, Callee] = field(default_factory=dict)
    static_methods: dict[int, Callee] = field(default_factory=dict)
    instance_fields: dict[int, Variable] = field(default_factory=dict)
    static_fields: dict[int, Variable] = field(default_factory=dict)
    interfaces: set[str] = field(default_factory=set)
    """All those above it."""
    has_abstract: set[int] = field(default_factory=set)
    """The tokens of its virtual methods that are abstract."""
    is_declared_abstract: bool = False

    @property
    def is_abstract(self) -> bool:
        return bool(self.is_interface or self.has_abstract or self.is_declared_abstract)

    @staticmethod
    def of(exported: ExportedClass) -> Shape:
        is_shareable = _SHAREABLE in (exported.name, *exported.interfaces)
        shape = Shape(exported.name, exported.is_interface, is_shareable)
        shape.interfaces.update(exported.interfaces)
        for token, key in exported.virtual_methods.items():
            shape.virtual_methods[token] = Callee(key[0], of_interface=exported.is_interface)
            shape.virtual_methods[token].describe(*key)
        for token, key in exported.static_methods.items():
            shape.static_methods[token] = Callee(key[0], shape, not key[0].startswith("<"))
            shape.static_methods[token].describe(*key)
        for keys, variables in (
            (exported.instance_fields, shape.instance_fields),
            (exported.static_fields, shape.static_fields),
        ):
            for token, key in keys.items():
                variables[token] = Variable(shape, key[0])
                variables[token].describe(*key)
        return shape

    def virtual_method(self, token: int, *, of_interface: bool) -> Callee:
        if self.is_interface not in (None, of_interface):
            raise Malformed(f"it takes {java_name(self.name)} for what it is not")
        name = f"{self.name.rpartition('/')[2]}_{token}" if of_interface else f"virtual{token}"
        return self._member(self.virtual_methods, token, Callee(name, of_interface=of_interface))

    def static_method(self, token: int) -> Callee:
        return self._member(self.static_methods, token, Callee(f"method{token}", self, None))

    def instance_field(self, token: int) -> Variable:
        return self._member(self.instance_fields, token, Variable(self, f"field{token}"))

    def static_field(self, token: int) -> Variable:
        return self._member(self.static_fields, token, Variable(self, f"static{token}"))

    def _member(self, table: dict[int, _Member], token: int, new: _Member) -> _Member:
        may_have = self.is_open and (self.is_interface is None or table is self.virtual_methods)
        if token not in table and not may_have:
            raise Malformed(
                f"it uses {java_name(self.name)}.{new.token_name}, which is not there;"
                " was it converted against a later version?"
            )
        return table.setdefault(token, new)

    def exported(self) -> ExportedClass:
        def keys(members: dict[int, Callee] | dict[int, Variable]) -> dict[int, Key]:
            return {token: each.key for token, each in members.items()}

        methods = keys(self.virtual_methods), keys(self.static_methods)
        fields = keys(self.instance_fields), keys(self.static_fields)
        is_interface = any(each.it.of_interface for each in self.virtual_methods.values())
        return ExportedClass(self.name, is_interface, OBJECT, (), *methods, *fields)


@dataclass(eq=False)
class Offer:
    """The classes that a package lets others use, by token."""

    name: str
    aid: bytes
    major: int
    classes: dict[int, Shape]
    is_open: bool = False
    """Whether the package is not at hand."""

    @staticmethod
    def of(exports: Exports) -> Offer:
        shapes = {token: Shape.of(each) for token, each in exports.classes.items()}
        return Offer(exports.name, exports.aid, exports.major, shapes)

    def cls(self, token: int) -> Shape:
        if token not in self.classes and not self.is_open:
            raise Malformed(
                f"it uses class {token} of {java_name(self.name)}, which is not there;"
                " was it converted against a later version?"
            )
        return self.classes.setdefault(
            token, Shape(f"{self.name}/Class{token}", None, is_open=True)
        )

    def exports(self) -> Exports:
        classes = {token: each.exported() for token, each in self.classes.items()}
        return Exports(self.name, self.aid, self.major, classes)


def _erased(descriptor: str) -> list[tuple[str, int]]:
    """Without the names of classes, which two sources may spell differently."""
    parameters, result = method_type(descriptor)
    for each in parameters:
        word_of(each)
    return [
        ("" if each.is_class else each.element, each.dimensions) for each in (*parameters, result)
    ]
