"""Links one package by its tokens, as a card does, and holds the notes to what that shows."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ifverifier.containers import descriptors
from ifverifier.program.access import ACC_PUBLIC, ACC_STATIC
from ifverifier.program.actions import Action, Operator
from ifverifier.program.names import CONSTRUCTOR, java_name

from . import aids
from .carriers import Carrier, carried
from .components import Tag
from .cursor import Malformed
from .debug import Debug
from .descriptor import Descriptor
from .instructions import Decoded
from .members import Callee, Offer, Shape, Variable
from .methods import MethodInfo, read_methods
from .notes import Notes
from .outline import Outline
from .semantics import Word
from .structure import EXTERNAL, INHERITED, PACKAGE_TOKEN, ClassInfo, Constant, Kind, Structure

Target = Shape | Callee | Variable

_CALLED_BY = {
    Operator.VIRTUAL: (Kind.VIRTUAL_METHOD,),
    Operator.SPECIAL: (Kind.SUPER_METHOD, Kind.STATIC_METHOD),
    Operator.STATIC: (Kind.STATIC_METHOD,),
    Operator.INTERFACE: (Kind.CLASS,),
}


class Source(NamedTuple):
    """A package, as it was read."""

    structure: Structure
    origin: str
    outline: Outline | None = None
    """From its certificate."""
    names: Notes | None = None
    """From class files, if it has no Debug component."""


class Unit:
    """An int that is a key here is an offset in the component that holds such things."""

    def __init__(self, source: Source, imports: Sequence[Offer]) -> None:
        """Raises Malformed."""
        self.source, self.imports = source, imports
        self.structure = structure = source.structure
        present = structure.components.infos
        self.names = Debug(structure.components).notes if Tag.Debug in present else source.names
        self.name = self._package_name()
        self.shapes = {at: self._shape(number, at) for number, at in enumerate(structure.classes)}
        descriptor = Descriptor(structure) if Tag.Descriptor in present else None
        self.types = descriptor.notes(lambda each: self.shape(each).name) if descriptor else None
        self.notes = [each for each in (self.names, self.types) if each]
        self.outline = None if descriptor else source.outline
        listed = descriptor.method_offsets() if descriptor else self._outlined_offsets()
        self.methods = read_methods(structure, listed)
        self.callees: dict[int, Callee] = {}
        self.owners: dict[int, Shape] = {}
        """Of each method. Nothing in a load file says which class a static one is in."""
        self.statics: dict[int, Variable] = {}
        self.carried = carried(structure)
        self._link_interfaces()
        for offset, info in structure.classes.items():
            self._link_class(self.shapes[offset], info)
        self.virtual = set(self.callees)
        for position, offset in enumerate(self.methods):
            self.callees.setdefault(offset, Callee(f"method{position}", is_static=None))
        self.offer = self._offer()
        self.targets = list(map(self._resolve, structure.constants))
        """What each constant refers to."""
        for notes in self.notes:
            self._take_notes(notes)
        for offset in structure.installs:
            self._call_as(self.callees[offset], is_static=True)
        for method in self.methods.values():
            self._read_code(method)

    def shape(self, reference: int) -> Shape:
        if reference < EXTERNAL:
            return self.shapes[reference]
        package, token = divmod(reference - EXTERNAL, 0x100)
        return self.imports[package].cls(token)

    def callee(self, call: Decoded) -> Callee:
        target = self.targets[call.operand]
        if isinstance(target, Shape):
            return target.virtual_method(call.extra, of_interface=True).it
        assert isinstance(target, Callee)
        return target.it

    def calls(self, method: MethodInfo) -> Iterator[tuple[Decoded, Callee]]:
        calls = (each for each in method.instructions if each.meaning.kind is Action.INVOKE)
        return ((each, self.callee(each)) for each in calls)

    def static(self, offset: int) -> Variable:
        statics = self.structure.statics
        is_reference = offset < 2 * statics.references
        if offset >= statics.size or (is_reference and offset % 2):
            raise Malformed("it refers to a static field that is not there")
        # An embedded certificate moves the fields, and their names must not move with them.
        shift = 2 * bool(self.carried and self.carried.carrier is Carrier.ARRAY)
        name = f"static{offset - shift}" if offset >= shift else "certificate"
        new = Variable(None, name, access=ACC_STATIC, is_reference=is_reference)
        return self.statics.setdefault(offset, new)

    def _package_name(self) -> str:
        structure = self.structure
        noted = self.names.package if self.names else None
        said = (noted, structure.name, structure.components.folder)
        name = next(filter(None, said), "").replace(".", "/")
        is_valid = descriptors.is_class_or_array(name) and not descriptors.is_array(name)
        return name if is_valid and not aids.aid_of(name) else aids.name_of(structure.aid)

    def _shape(self, number: int, offset: int) -> Shape:
        info, note = self.structure.classes[offset], self.names and self.names.classes.get(offset)
        simple = note.name.rpartition("/")[2] if note else f"Class{number}"
        return Shape(f"{self.name}/{simple}", info.is_interface, info.is_shareable)

    def _outlined_offsets(self) -> list[int]:
        return [each.offset for each in self.outline.methods if each.offset] if self.outline else []

    def _link_interfaces(self) -> None:
        """A load file does not say what methods an interface has, unless its certificate does."""
        faces = {at: each for at, each in self.shapes.items() if each.is_interface}
        counts = self.outline.interfaces if self.outline else ()
        outlined = (
            iter(each for each in self.outline.methods if not each.offset)
            if self.outline
            else iter(())
        )
        for number, (offset, shape) in enumerate(faces.items()):
            shape.is_open = True
            for owner, token in self.types.interface_methods if self.types else ():
                if owner == offset:
                    shape.virtual_method(token, of_interface=True)
            count = counts[number] if number < len(counts) else 0
            for token, each in zip(range(count), outlined, strict=False):
                callee = shape.virtual_method(token, of_interface=True)
                callee.measure(each.words, each.result)
                callee.references = ~each.numbers
            shape.is_open = not (self.types or self.outline)

    def _link_class(self, shape: Shape, info: ClassInfo) -> None:
        above = [*map(self.shape, info.interfaces)]
        if any(each.is_interface is False for each in above):
            raise Malformed(f"{java_name(shape.name)} implements what is not an interface")
        # A card lets other applets call through this bit, and entries are found by supertypes.
        is_shared = any(each.is_shareable or each.is_interface is None for each in above)
        if info.is_interface and info.is_shareable and not is_shared:
            raise Malformed(f"{java_name(shape.name)} is marked as Shareable, and is not")
        shape.interfaces = {each.name for each in above}
        if info.superclass is None:
            shape.is_shareable |= any(each.is_shareable for each in above)
            shape.interfaces.update(*(each.interfaces for each in above))
            return
        shape.interfaces |= self.shape(info.superclass).interfaces
        self._link_methods(shape, info, info.superclass)
        for interface, tokens in zip(above, info.interfaces.values(), strict=True):
            for token, virtual in enumerate(tokens):
                implemented = shape.virtual_method(virtual, of_interface=False)
                interface.virtual_method(token, of_interface=True).merge(implemented)
        shape.is_open = False
        for token in range(info.cells):
            variable = Variable(shape, f"field{token}", is_reference=token in info.references)
            shape.instance_fields[token] = variable

    def _link_methods(self, shape: Shape, info: ClassInfo, reference: int) -> None:
        superclass, is_own = self.shape(reference), reference < EXTERNAL
        if superclass.is_interface:
            raise Malformed(f"{java_name(shape.name)} extends an interface")
        seen = range(0x100 if is_own else PACKAGE_TOKEN)
        shape.virtual_methods = {t: m for t, m in superclass.virtual_methods.items() if t in seen}
        shape.has_abstract = superclass.has_abstract.intersection(seen)
        shape.is_open = superclass.is_interface is None
        for token, offset in info.methods.items():
            if offset in (INHERITED, self._selected(reference, token)):
                continue
            if offset in self.callees:
                raise self.methods[offset].fault("is in the tables under two tokens or classes")
            callee = shape.virtual_methods.setdefault(token, Callee(f"virtual{token}"))
            self.callees[offset], self.owners[offset] = callee, shape
            shape.has_abstract -= {token}
            shape.has_abstract |= set() if self.methods[offset].bytecode else {token}

    def _selected(self, reference: int | None, token: int) -> int:
        """The offset of the method that a class has for a token."""
        while reference is not None and reference < EXTERNAL:
            info = self.structure.classes[reference]
            if info.methods.get(token, INHERITED) != INHERITED:
                return info.methods[token]
            reference = info.superclass
        return INHERITED

    def _offer(self) -> Offer:
        structure = self.structure
        for cls, fields, methods in structure.exported:
            shape = self.shapes[cls]
            shape.static_fields = dict(enumerate(map(self.static, fields)))
            shape.static_methods = {token: self.callees[at] for token, at in enumerate(methods)}
            for variable in shape.static_fields.values():
                variable.owner = shape
                variable.access |= ACC_PUBLIC
            for offset in methods:
                self.owners.setdefault(offset, shape)
        shapes = {token: self.shapes[each.cls] for token, each in enumerate(structure.exported)}
        return Offer(self.name, structure.aid, structure.major, shapes)

    def _resolve(self, constant: Constant) -> Target:
        kind, reference, item = constant
        if reference is None:
            return self.static(item) if kind is Kind.STATIC_FIELD else self.callees[item]
        shape = self.shape(reference)
        match kind:
            case Kind.INSTANCE_FIELD:
                return shape.instance_field(item)
            case Kind.STATIC_FIELD:
                return shape.static_field(item)
            case Kind.STATIC_METHOD:
                return shape.static_method(item)
            case Kind.VIRTUAL_METHOD if reference < EXTERNAL or item < PACKAGE_TOKEN:
                return shape.virtual_method(item, of_interface=False)
            case Kind.SUPER_METHOD if reference < EXTERNAL:
                return self.superclass(reference).virtual_method(item, of_interface=False)
            case Kind.CLASS:
                return shape
        raise Malformed(f"it calls a method of {java_name(shape.name)} that it may not call")

    def superclass(self, offset: int) -> Shape:
        reference = self.structure.classes[offset].superclass
        if reference is None:
            raise Malformed("it calls a method of an interface's superclass")
        return self.shape(reference)

    def _take_notes(self, notes: Notes) -> None:
        owners = (each.owner for each in (*notes.methods.values(), *notes.statics.values()))
        if not self.shapes.keys() >= {*notes.classes, *owners, *(at for at, _ in notes.fields)}:
            raise Malformed("it describes a class that is not there")
        if not self.methods.keys() >= notes.methods.keys():
            raise Malformed("it describes a method that is not there")
        for offset in notes.abstract:
            self.shapes[offset].is_declared_abstract = True
        for offset, (owner, name, descriptor, access, *_) in notes.methods.items():
            if self.owners.setdefault(offset, self.shapes[owner]) is not self.shapes[owner]:
                raise self.methods[offset].fault("is described as one of another class")
            self.callees[offset].describe(name, descriptor)
            self._call_as(self.callees[offset], is_static=bool(access & ACC_STATIC))
        for (owner, token), note in notes.interface_methods.items():
            if note.name == CONSTRUCTOR:
                raise Malformed("it describes a constructor of an interface")
            self.shapes[owner].virtual_methods[token].describe(note.name, note.descriptor)
        described = [(self.shapes[at].instance_field(t), n) for (at, t), n in notes.fields.items()]
        hidden = self.carried.statics if self.carried else ()
        described += ((self.static(at), n) for at, n in notes.statics.items() if at not in hidden)
        for variable, note in described:
            variable.owner, variable.access = self.shapes[note.owner], note.access
            variable.describe(note.name, note.descriptor)
        for index, descriptor in notes.constants.items():
            target = self.targets[index]
            if not isinstance(target, Shape):
                target.describe(None, descriptor)

    def _call_as(self, callee: Callee, *, is_static: bool) -> None:
        callee = callee.it
        if callee.is_static not in (None, is_static):
            raise Malformed(f"method {callee.key[0]} is taken to be static, and not to be")
        callee.is_static = is_static

    def _read_code(self, method: MethodInfo) -> None:
        for each in method.instructions:
            kind, operator, *_, word, _ = each.meaning
            if kind is Action.RETURN:
                self.callees[method.offset].measure(result=word)
            elif kind is Action.INVOKE:
                self._use(method, each.operand, *_CALLED_BY[operator])
                self._call_as(self.callee(each), is_static=operator is Operator.STATIC)
                if operator is Operator.INTERFACE:
                    self.callee(each).measure(each.arguments - 1)
            elif kind in (Action.GET, Action.PUT):
                wanted = Kind.STATIC_FIELD if operator is Operator.STATIC else Kind.INSTANCE_FIELD
                variable = self._use(method, each.operand, wanted)
                assert isinstance(variable, Variable) and word is not Word.NONE
                variable.used_as(word)
            elif each.constant is not None:
                shape = self._use(method, each.constant, Kind.CLASS)
                if kind is Action.NEW and isinstance(shape, Shape) and shape.is_abstract:
                    raise method.fault(
                        f"makes an object of {java_name(shape.name)}, which is abstract"
                    )
        for handler in method.handlers:
            if handler.constant:
                self._use(method, handler.constant, Kind.CLASS)

    def _use(self, method: MethodInfo, index: int, *kinds: Kind) -> Target:
        if index >= len(self.targets) or self.structure.constants[index].kind not in kinds:
            raise method.fault(f"uses constant {index} as what it is not")
        return self.targets[index]
