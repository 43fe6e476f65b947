"""Classes as the checker sees them: the program's, the platform's, and those with no contract."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.signature import KEY_READER, OUTSIDE, REFLECTION, Group, Signature
from ifverifier.analyses.flow.words import by_words
from ifverifier.certificate.format import HOST
from ifverifier.containers.classfile import (
    ARRAY,
    ClassFile,
    Method,
    is_array,
    lower,
    method_descriptor,
    method_type,
    symbols_of,
)
from ifverifier.platform import Platform, PlatformClass, PlatformMethod, Trait
from ifverifier.platform.ranges import Ranges, ranges_of
from ifverifier.program import ir
from ifverifier.program.access import (
    ACC_ABSTRACT,
    ACC_FINAL,
    ACC_INTERFACE,
    ACC_PRIVATE,
    ACC_PUBLIC,
    ACC_STATIC,
)
from ifverifier.program.flags import Is
from ifverifier.program.names import OBJECT, SECURITY_PACKAGE, THROWABLE, java_name
from ifverifier.program.refusal import Unresolved
from ifverifier.program.supertypes import search_order
from ifverifier.program.symbols import ClassSymbol, Key, Symbols
from ifverifier.program.types import OBJECT_TYPE, CardType, MethodType

NOT_SELECTED = ACC_STATIC | ACC_PRIVATE
_MARKED = {
    "javacard/framework/Applet": Is.APPLET,
    "javacard/framework/Shareable": Is.SHAREABLE,
    THROWABLE: Is.THROWABLE,
    "java/lang/Enum": Is.ENUM,
}
_INHERITED = -Is.STRICT


@dataclass(eq=False, slots=True)
class Member:
    """A method of a class. The program's have a declaration, and the platform's a contract."""

    owner: Class
    name: str
    descriptor: str
    access: int
    declaration: Method | None = None
    contract: Signature | None = None
    groups: int = 0
    """One bit for each group of callbacks that its overrides are in."""
    is_entry: bool = False
    """Whether the platform calls its overrides unasked."""
    release: str | None = None
    """What its contract releases, in words."""

    @property
    def key(self) -> Key:
        return self.name, self.descriptor

    @property
    def type(self) -> MethodType:
        declared = method_type(self.descriptor)
        return declared.by_words() if self.owner.by_words else declared

    @property
    def is_static(self) -> bool:
        return bool(self.access & ACC_STATIC)

    @property
    def arity(self) -> int:
        """With `this`."""
        return len(self.type.parameters) + (not self.is_static)

    @property
    def callbacks(self) -> int:
        """One bit for each group of overrides that its contract calls back."""
        return self.contract.callbacks if self.contract else 0

    @property
    def ranges(self) -> Ranges:
        """What its contract says of the cells that it touches."""
        assert self.contract is not None
        return ranges_of(self.owner.name, self.name, self.descriptor, self.contract)

    @property
    def is_outside(self) -> bool:
        """Whether it is the platform's, and nothing is known of what it does."""
        return self.contract in (OUTSIDE, KEY_READER, REFLECTION)

    def line_at(self, offset: int) -> int | None:
        """The source line of an instruction; None without debug data."""
        code = self.declaration and self.declaration.code
        return code.line_at(offset) if code else None

    def local_name(self, local: int, offset: int) -> str | None:
        code = self.declaration and self.declaration.code
        return code.local_name(local, offset) if code else None

    def routine(self) -> ir.Routine | None:
        """Its code, if it has any. Raises InputError if that is malformed."""
        code = self.declaration and self.declaration.code
        return lower(self.owner.file, code) if code and self.owner.file else None

    def __str__(self) -> str:
        return f"{java_name(self.owner.name)}.{self.name}"


@dataclass(eq=False, slots=True)
class Class:
    name: str
    flags: int
    file: ClassFile | None = None
    superclass: Class | None = None
    interfaces: list[Class] = field(default_factory=list, repr=False)
    supertypes: list[Class] = field(default_factory=list, repr=False)
    """Itself first, then the order in which the JVM looks for a field."""
    subtypes: list[Class] = field(default_factory=list, repr=False)
    """Those of the program, without itself."""
    methods: dict[Key, Member] = field(default_factory=dict, repr=False)
    fields: dict[Key, int] = field(default_factory=dict, repr=False)
    """The position of each."""
    by_words: bool = False
    """Whether the program is made of CAP files, which count parameters in words."""

    @property
    def unit(self) -> object:
        """What has one certificate: its file, or its package."""
        return self.file.unit if self.file else self

    def symbols(self) -> Symbols:
        return symbols_of(self.file) if self.file else Symbols({})

    def referenced(self) -> list[str]:
        """The names of the classes that it refers to."""
        return [each.name for each in self.symbols().of_kind(ClassSymbol)]

    def field_access(self, key: Key) -> int:
        assert self.file is not None
        return self.file.fields[self.fields[key]].access

    def chain(self) -> Iterator[Class]:
        at: Class | None = self
        while at:
            yield at
            at = at.superclass

    def inherited(self) -> Iterator[Member]:
        """The program's methods in its supertypes, but for those that a nearer class replaces."""
        chain = [each for each in self.chain() if each.file]
        for supertype in (each for each in self.supertypes[1:] if each.file):
            nearer = chain[: chain.index(supertype)] if supertype in chain else chain
            for key, member in supertype.methods.items():
                others = (at.methods[key] for at in nearer if key in at.methods)
                replaced = any(
                    member.access & NOT_SELECTED or not other.access & NOT_SELECTED
                    for other in others
                )
                if not (replaced or member.name.startswith("<")):
                    yield member

    def declaring(self, key: Key) -> Class | None:
        """The class of the program that declares a field, if one does."""
        return next((each for each in self.supertypes if key in each.fields), None)


class Hierarchy:
    def __init__(
        self,
        files: Mapping[str, ClassFile],
        platform: Platform,
        may_read_keys: Callable[[Class, Key], bool] = lambda cls, key: False,
        *,
        by_words: bool = False,
    ) -> None:
        """`may_read_keys` adds to the methods with no contract that the checker knows to do so."""
        self._files, self.platform, self._may_read_keys = files, platform, may_read_keys
        self.by_words = by_words or any(each.by_words for each in files.values())
        self._classes: dict[str, Class] = {}
        self._unresolved: dict[str, str] = {}

    def is_platform(self, name: str) -> bool:
        return is_array(name) or self.platform.is_platform(name)

    def platform_flags(self, name: str) -> int:
        """What the start of a platform class's name says of it."""
        reflective, keyed = self.platform.is_reflective(name), self.platform.is_keyed(name)
        return Is.PLATFORM | Is.REFLECTIVE * reflective | Is.KEY * keyed

    def find(self, name: str) -> Class:
        if is_array(name):
            name = ARRAY
        try:
            return self._classes.get(name) or self._build(name)
        except Unresolved as cause:
            self._unresolved[name] = str(cause)
            raise

    def _build(self, name: str) -> Class:
        """Its supertypes first. A class fails for the cause that one of them did."""
        path = [name]
        while name not in self._classes:
            if path[-1] in self._unresolved:
                raise Unresolved(self._unresolved[path[-1]])
            file = None if self.is_platform(path[-1]) else self._files.get(path[-1])
            above = (*file.interfaces, file.super_name) if file else ()
            if missing := next(
                (each for each in above if each and each not in self._classes), None
            ):
                if len(path) >= HOST.supertypes:
                    raise Unresolved(f"its supertypes form a circle, or are over {len(path) - 1}")
                path.append(missing)
                continue
            last = path.pop()
            build = self._platform_class if self.is_platform(last) else self._program_class
            self._classes[last] = build(last)
        return self._classes[name]

    def _inherit(self, cls: Class, parent: str | None, faces: tuple[str, ...]) -> Class:
        cls.by_words = self.by_words
        cls.interfaces = list(map(self.find, faces))
        cls.superclass = self.find(parent) if parent else None
        cls.supertypes = search_order(
            cls, lambda at: (at.superclass, at.interfaces), for_field=True
        )
        if len(cls.supertypes) > HOST.supertypes:
            raise Unresolved(f"it has over {HOST.supertypes - 1} supertypes")
        for each in cls.supertypes:
            cls.flags |= each.flags & _INHERITED
        return cls

    def _program_class(self, name: str) -> Class:
        file = self._files.get(name)
        if file is None:
            raise Unresolved(f"it needs {java_name(name)}, which is not among the classes given")
        cls = Class(name, _access_flags(file.access), file)
        self._inherit(cls, file.super_name, file.interfaces)
        for each in cls.supertypes[1:]:
            each.subtypes.append(cls)
        cls.fields = {(each.name, each.descriptor): at for at, each in enumerate(file.fields)}
        for method in file.methods:
            key = (method.name, method.descriptor)
            cls.methods[key] = Member(cls, *key, method.access, method)
        return cls

    def _platform_class(self, name: str) -> Class:
        known = self._array() if name == ARRAY else self.platform.get(name)
        flags = self.platform_flags(name)
        if known is None:
            return self._inherit(
                Class(name, flags | Is.UNKNOWN | Is.INCOMPLETE | Is.LOOSE), OBJECT, ()
            )
        flags |= _access_flags(known.access) | _MARKED.get(name, 0)
        flags |= Is.KEY * self.platform.is_key(name)
        cls = Class(name, flags | Is.INCOMPLETE * (not known.complete))
        self._inherit(cls, known.super_name, known.interfaces)
        for key, method in known.methods.items():
            cls.methods[key] = _contracted(cls, key, method, self.platform)
        return cls

    def _array(self) -> PlatformClass:
        """Arrays are one final class, whose `clone` is Object's but never throws."""
        key = ("clone", method_descriptor(MethodType((), OBJECT_TYPE)))
        contract = self.find(OBJECT).methods[key].contract
        assert contract is not None
        rows = tuple(row for row in contract.rows if row[0] not in (nodes.EX, nodes.THROWN))
        clone = PlatformMethod(ACC_PUBLIC, contract._replace(rows=rows), None, False, None)
        return PlatformClass(ARRAY, OBJECT, (), ACC_FINAL, True, {key: clone})

    def outside(self, cls: Class, key: Key) -> Member:
        """Rules [outside] and [key-reader]: what stands for a platform method with no contract."""
        given = (each.element for each in method_type(key[1]).parameters)
        takes_key = any(each.startswith(SECURITY_PACKAGE) for each in given)
        is_getter = self.platform.has_trait(key, Trait.KEY_GETTER)
        contract = OUTSIDE
        if cls.flags & Is.REFLECTIVE:
            contract = REFLECTION
        elif cls.flags & Is.KEY or takes_key or is_getter or self._may_read_keys(cls, key):
            contract = KEY_READER
        return Member(self.find(OBJECT), *key, 0, contract=contract)

    def select(self, cls: Class, key: Key, *, named: bool) -> tuple[list[Member], int]:
        """What may run on an instance of a class, which is the one named or a subtype of it; and
        the access bits of the method, if it is found in a class."""
        incomplete, found = False, []
        for at in cls.chain():
            method = at.methods.get(key)
            if method and not named and method.access & ACC_STATIC:
                continue
            if method and (at is cls or not cls.flags & Is.INTERFACE or method.access & ACC_PUBLIC):
                found.append(method)
                # A special call selects a private method, and a virtual one passes it.
                if named or not method.access & ACC_PRIVATE:
                    return found, method.access
            if at.flags & Is.UNKNOWN or key[0].startswith("<"):
                return [*found, self.outside(cls, key)], 0
            incomplete |= bool(at.flags & Is.INCOMPLETE)
        passed, contracted = len(found), False
        for at in cls.supertypes[1:]:
            incomplete |= bool(at.flags & Is.INCOMPLETE)
            if not at.flags & Is.INTERFACE or (at.flags & Is.PLATFORM and contracted):
                continue
            method = at.methods.get(key)
            if method and not method.access & NOT_SELECTED:
                found.append(method)
                contracted |= bool(at.flags & Is.PLATFORM)
        if len(found) == passed or (incomplete and not contracted):
            found.append(self.outside(cls, key))
        return found, 0

    def callback_groups(self) -> dict[Key, int]:
        """The groups that a method of each name may be in, whatever its class."""
        groups: dict[Key, int] = {}
        for name in self.platform.names():
            for key, method in self.find(name).methods.items():
                if method.groups:
                    groups[key] = groups.get(key, 0) | method.groups
        return groups


def _access_flags(access: int) -> int:
    return (
        Is.FINAL * bool(access & ACC_FINAL)
        | Is.INTERFACE * bool(access & ACC_INTERFACE)
        | Is.ABSTRACT * bool(access & (ACC_ABSTRACT | ACC_INTERFACE))
    )


def _contracted(cls: Class, key: Key, method: PlatformMethod, platform: Platform) -> Member:
    """Finalisers, and what the VM asks of an exception, have rules apart from other entries'."""
    group, is_entry = method.group, method.entry and not platform.has_trait(key, Trait.FINALISER)
    if is_entry and cls.flags & Is.THROWABLE:
        group, is_entry = Group.THROWABLE if group is None else group, False
    groups = 0 if group is None else 1 << group
    access = method.access & ~ACC_ABSTRACT
    signature = method.signature
    if cls.by_words:
        sizes = [CardType(*each).size for each in method_type(key[1]).parameters]
        signature = by_words(signature, [1] * (not access & ACC_STATIC) + sizes)
    return Member(cls, *key, access, None, signature, groups, is_entry, method.release)
