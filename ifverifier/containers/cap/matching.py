"""Takes the names for a CAP file with no Debug component from the class files that it was made of.

A converter may reorder methods and fields, but it keeps the order of the calls, the uses of fields
and the branches within a method. So methods are matched by those, and each match tells the names of
all that the method uses. What stays ambiguous keeps the name of its token. The class files lend
names and lines only: their code is never analysed.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from ifverifier.containers.model import ClassFile, Field, Method, lower
from ifverifier.program import ir
from ifverifier.program.access import ACC_ABSTRACT, ACC_INTERFACE, ACC_STATIC
from ifverifier.program.actions import Operator
from ifverifier.program.names import CONSTRUCTOR, INITIALISER, java_name, package_of
from ifverifier.program.symbols import ClassSymbol, Key

from .members import word_of
from .model import CapClass, CapField, Package
from .notes import ClassNote, Note, Notes
from .structure import Kind

_LANDMARKS = (
    ir.Invoke | ir.FieldAccess | ir.New | ir.NewArray | ir.ArrayLoad | ir.ArrayStore | ir.Length
    | ir.Branch | ir.Switch | ir.Throw | ir.Return
)  # fmt: skip
_is_token_name = re.compile(r"(method|virtual|field|static)\d+|.*_\d+_*").fullmatch

_Member = tuple[str, Key]
"""With its class, as some code names it."""


class OtherCode(Exception):
    """The class files are not those that the package was converted from."""


class _Routine(NamedTuple):
    cls: ClassFile
    method: Method
    landmarks: list[ir.Instruction]
    numbers: set[int]

    @property
    def member(self) -> _Member:
        return self.cls.name, (self.method.name, self.method.descriptor)


def names_from(package: Package, files: Mapping[str, ClassFile]) -> Notes:
    """`files` are the classes of one Java package. Raises OtherCode."""
    return _Matcher(package, files).notes()


class _Matcher:
    def __init__(self, package: Package, files: Mapping[str, ClassFile]) -> None:
        self._package, self._files = package, files
        self._has_owners = package.source.structure.has_descriptor
        self._classes: dict[str, str] = {}
        self._members: dict[_Member, _Member] = {}
        """Each maps a name in the package to the one in the class files."""
        self._pairs: list[tuple[_Routine, _Routine]] = []
        free: dict[Hashable, list[_Routine]] = defaultdict(list)
        for routine in _routines(files):
            free[_outline(routine)].append(routine)
        waiting = [(each, free[_outline(each)]) for each in _routines(package.classes)]
        while len(left := [each for each in waiting if not self._match(*each)]) < len(waiting):
            waiting = left
        self._match_classes()

    def notes(self) -> Notes:
        package, offsets = self._package, self._package.source.structure.classes
        notes = Notes(package_of(next(iter(self._files))).removesuffix("/"))
        placed = zip(offsets, package.classes.values(), strict=True)
        pairs = [
            (at, cls, self._files[n]) for at, cls in placed if (n := self._classes.get(cls.name))
        ]
        owners = {file.name: at for at, _, file in pairs}
        notes.abstract = tuple(at for at, _, file in pairs if file.access & ACC_ABSTRACT)
        for offset, _, file in pairs:
            abstract = ((each.name, each.descriptor) for each in file.methods if not each.code)
            constants = (_note(offset, each) for each in file.fields if each.is_constant)
            notes.classes[offset] = ClassNote(
                file.name, file.source_file, tuple(abstract), tuple(constants)
            )
        for cls in package.classes.values():
            for field in cls.fields:
                self._note_field(notes, owners, cls, field)
        positions = {
            (cls.name, (m.name, m.descriptor)): m.outline.offset for cls, m in package.members
        }
        for ours, theirs in self._pairs:
            if theirs.cls.name in owners:
                note = _note(owners[theirs.cls.name], theirs.method)
                notes.methods[positions[ours.member]] = note._replace(lines=_lines(ours, theirs))
        return notes

    def _match(self, ours: _Routine, candidates: list[_Routine]) -> bool:
        fitting = [each for each in candidates if self._agrees(ours, each)]
        if not fitting:
            name = f"{java_name(ours.cls.name)}.{ours.method.name}"
            raise OtherCode(f"none has the code of {name}")
        if len(fitting) > 1:
            fitting = [each for each in fitting if each.numbers >= ours.numbers]
        if len(fitting) != 1:
            return False
        (theirs,) = fitting
        candidates.remove(theirs)
        self._pairs.append((ours, theirs))
        for table, one, other in self._implied(ours, theirs):
            table[one] = other
        return True

    def _agrees(self, ours: _Routine, theirs: _Routine) -> bool:
        for table, one, other in self._implied(ours, theirs):
            if table.get(one, other) != other:
                return False
        names = [(ours.method.name, theirs.method.name)]
        names += ((a[1][0], b[1][0]) for a, b in _used(ours, theirs))
        return all(map(_may_be, *zip(*names, strict=True)))

    def _implied(self, ours: _Routine, theirs: _Routine) -> Iterator[tuple[dict, object, object]]:  # type: ignore[type-arg]
        """What else must be the same, if these two are."""
        yield self._members, ours.member, theirs.member
        place = self._package.symbol(*ours.member)
        if self._has_owners or (place and place[0] == Kind.VIRTUAL_METHOD):
            yield self._classes, ours.cls.name, theirs.cls.name
        for one, other in _used(ours, theirs):
            one, other = _declared(self._package.classes, one), _declared(self._files, other)
            if one[0] in self._package.classes and other[0] in self._files:
                yield self._members, one, other
                place = self._package.symbol(*one)
                owned = (Kind.INSTANCE_FIELD, *[Kind.STATIC_FIELD] * self._has_owners)
                if place and place[0] in owned:
                    yield self._classes, one[0], other[0]
        for one_at, other_at in zip(ours.landmarks, theirs.landmarks, strict=True):
            if isinstance(one_at, ir.New) and isinstance(other_at, ir.New):
                if one_at.cls.name in self._package.classes and other_at.cls.name in self._files:
                    yield self._classes, one_at.cls.name, other_at.cls.name
            elif isinstance(one_at, ir.Invoke) and isinstance(other_at, ir.Invoke):
                faces = one_at.method.owner.name, other_at.method.owner.name
                if one_at.method.of_interface and faces[0] in self._package.classes:
                    yield self._classes, *faces

    def _match_classes(self) -> None:
        """Those that no method has shown, if only one of the files can be each."""
        for is_last in (False, False, True):  # One that is matched may leave only one for another.
            for cls in self._package.classes.values():
                free = (
                    each for each in self._files.values() if each.name not in self._classes.values()
                )
                fitting = [each.name for each in free if self._could_be(cls, each)]
                if is_last and not self._has_owners and self._is_blank(cls):
                    fitting = [each for each in fitting if _holds_statics(self._files[each])][:1]
                if cls.name not in self._classes and len(fitting) == 1:
                    self._classes[cls.name] = fitting[0]
        names = list(self._classes.values())
        if len(set(names)) < len(names) or not self._files.keys() >= set(names):
            raise OtherCode("their classes do not correspond")

    def _is_blank(self, cls: CapClass) -> bool:
        """Nothing in a load file tells two such classes apart, so either may have either name."""
        places = (self._package.symbol(cls.name, (m.name, m.descriptor)) for m in cls.methods)
        is_named = any(each.name == cls.name for each in self._used_classes())
        return not is_named and all(each and each[0] != Kind.VIRTUAL_METHOD for each in places)

    def _used_classes(self) -> Iterator[ClassSymbol]:
        return (each for each in self._package.symbols.values() if isinstance(each, ClassSymbol))

    def _could_be(self, cls: CapClass, file: ClassFile) -> bool:
        def fields(of: ClassFile) -> int:
            return sum(not each.access & ACC_STATIC for each in of.fields)

        above = {self._classes.get(each, each) for each in (cls.super_name or "", *cls.interfaces)}
        is_settled = above.isdisjoint(self._package.classes.keys() - self._classes.keys())
        users = (
            self._classes.get(c.name)
            for c in self._package.classes.values()
            if cls.name in c.interfaces
        )
        return (
            not (cls.access ^ file.access) & ACC_INTERFACE
            and fields(cls) == fields(file)
            and (not is_settled or above >= {file.super_name, *file.interfaces})
            and (
                not cls.is_interface
                or not self._has_owners
                or len(cls.methods) >= len(file.methods)
            )
            and all(file.name in _supertypes(self._files, each) for each in users if each)
        )

    def _note_field(
        self, notes: Notes, owners: dict[str, int], cls: CapClass, field: CapField
    ) -> None:
        found = self._members.get((cls.name, (field.name, field.descriptor))) or self._spare(
            cls, field
        )
        if found and found[0] in owners and field.place:
            declared = (each for each in self._files[found[0]].fields)
            note = next(
                _note(owners[found[0]], f) for f in declared if (f.name, f.descriptor) == found[1]
            )
            if field.access & ACC_STATIC:
                notes.statics[int.from_bytes(field.place[1:])] = note
            else:
                notes.fields[note.owner, field.place[3]] = note

    def _spare(self, cls: CapClass, field: CapField) -> _Member | None:
        """A field that no code uses, if it is the only one of its kind in its class."""

        def alike(of: ClassFile, known: object) -> list[_Member]:
            same = (
                f
                for f in of.fields
                if not f.is_constant and not (f.access ^ field.access) & ACC_STATIC
            )
            members = [
                (of.name, (f.name, f.descriptor))
                for f in same
                if word_of(f.type) is word_of(field.type)
            ]
            return [each for each in members if each not in known]  # type: ignore[operator]

        file = self._files.get(self._classes.get(cls.name, ""))
        theirs = alike(file, set(self._members.values())) if file and self._has_owners else []
        return theirs[0] if len(theirs) == len(alike(cls, self._members)) == 1 else None


def _holds_statics(file: ClassFile) -> bool:
    return all(each.access & ACC_STATIC or each.name == CONSTRUCTOR for each in file.methods)


def _routines(classes: Mapping[str, ClassFile]) -> Iterator[_Routine]:
    for cls in classes.values():
        for method in cls.methods:
            if method.code and method.name != INITIALISER:
                code = lower(cls, method.code).instructions
                numbers = {each.value for each in code if isinstance(each, ir.Number)}
                yield _Routine(
                    cls, method, [at for at in code if isinstance(at, _LANDMARKS)], numbers
                )


def _outline(routine: _Routine) -> Hashable:
    """What both containers agree on without any name."""

    def mark(at: ir.Instruction) -> object:
        if isinstance(at, ir.Invoke):
            return at.dispatch is Operator.STATIC, len(at.method.type.by_words().parameters)
        if isinstance(at, ir.FieldAccess):
            return type(at), at.is_static, word_of(at.field.type)
        return type(at)

    method = routine.method
    words = len(method.type.by_words().parameters) + (not method.access & ACC_STATIC)
    return words, *map(mark, routine.landmarks)


def _used(ours: _Routine, theirs: _Routine) -> Iterator[tuple[_Member, _Member]]:
    def member(at: ir.Invoke | ir.FieldAccess) -> _Member:
        symbol = at.method if isinstance(at, ir.Invoke) else at.field
        return symbol.owner.name, symbol.key

    for one, other in zip(ours.landmarks, theirs.landmarks, strict=True):
        if isinstance(one, ir.Invoke | ir.FieldAccess) and isinstance(
            other, ir.Invoke | ir.FieldAccess
        ):
            yield member(one), member(other)


def _declared(classes: Mapping[str, ClassFile], member: _Member) -> _Member:
    """Code may name a member by a class that only inherits it."""
    name, key = member
    while (cls := classes.get(name)) and cls.super_name:
        declarations: tuple[Field | Method, ...] = (*cls.fields, *cls.methods)
        if any((each.name, each.descriptor) == key for each in declarations):
            break
        name = cls.super_name
    return name, key


def _supertypes(files: Mapping[str, ClassFile], name: str) -> set[str]:
    names = [name]
    for each in names:  # The list grows.
        above = (files[each].super_name, *files[each].interfaces) if each in files else ()
        names += [other for other in above if other and other not in names]
    return set(names)


def _may_be(ours: str, theirs: str) -> bool:
    if ours.startswith("<") or theirs == CONSTRUCTOR:
        return ours.startswith("<") and theirs == CONSTRUCTOR
    return ours == theirs or bool(_is_token_name(ours))


def _note(owner: int, member: Field | Method) -> Note:
    return Note(owner, member.name, member.descriptor, member.access)


def _lines(ours: _Routine, theirs: _Routine) -> tuple[tuple[int, int], ...]:
    """The code that leads up to a landmark has its line."""
    code = theirs.method.code
    assert code is not None
    starts = [0, *(each.offset + 1 for each, _ in pairwise(ours.landmarks))]
    lines = (code.line_at(each.offset) for each in theirs.landmarks)
    return tuple((at, line) for at, line in zip(starts, lines, strict=False) if line)
