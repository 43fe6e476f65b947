"""Makes the classes of a package whose names and types are settled."""

from collections.abc import Iterator, Mapping

from ifverifier.containers.descriptors import field_descriptor, field_type, method_type
from ifverifier.program import ir
from ifverifier.program.access import (
    ACC_ABSTRACT,
    ACC_BRIDGE,
    ACC_INTERFACE,
    ACC_PRIVATE,
    ACC_PROTECTED,
    ACC_PUBLIC,
    ACC_STATIC,
    ACC_SYNTHETIC,
)
from ifverifier.program.actions import Action, Operator
from ifverifier.program.names import CONSTRUCTOR, OBJECT, java_name
from ifverifier.program.symbols import ClassSymbol, FieldSymbol, Key, MethodSymbol, Symbol, Symbols
from ifverifier.program.types import CardType, ValueType

from . import aids
from .cursor import Malformed
from .gaps import class_type
from .heights import check_heights, is_measured
from .instructions import Decoded
from .members import STATIC_BYTES, Callee, Shape, Variable, word_of
from .methods import MethodInfo
from .model import CapClass, CapCode, CapField, CapMethod, Package
from .outline import NUMBER_BITS, MethodOutline
from .semantics import Word
from .structure import EXTERNAL, PACKAGE_TOKEN, Kind
from .unit import Unit

_VISIBILITY = ACC_PUBLIC | ACC_PROTECTED | ACC_PRIVATE
_BRIDGING = (Action.LOAD, Action.CAST, Action.INVOKE, Action.RETURN)


def package_of(unit: Unit, known: Mapping[bytes, str]) -> Package:
    """Raises Malformed."""
    return _Builder(unit, known).build()


class _Builder:
    def __init__(self, unit: Unit, known: Mapping[bytes, str]) -> None:
        self._unit, self._structure = unit, unit.structure
        certificate = unit.carried.certificate if unit.carried else None
        load_file = unit.structure.components.load_file()
        self._package = Package(unit.source, unit.name, load_file, certificate, known)
        self._package.missing = [each.aid for each in unit.imports if each.is_open]
        self._classes: dict[ValueType, ClassSymbol] = {}
        self._tokens = {each.cls: token for token, each in enumerate(unit.structure.exported)}
        self._exported = {at for each in unit.structure.exported for at in each.static_methods}

    def build(self) -> Package:
        unit, package = self._unit, self._package
        self._number_symbols()
        methods = {offset: self._method(each) for offset, each in unit.methods.items()}
        for offset, shape in unit.shapes.items():
            own = [each for at, each in methods.items() if unit.owners[at] is shape]
            if shape.name in package.classes:
                raise Malformed(f"it has two classes named {java_name(shape.name)}")
            package.classes[shape.name] = self._class(offset, own or _interface_methods(shape))
        classes = package.classes
        package.members = [(classes[unit.owners[at].name], each) for at, each in methods.items()]
        faces = (cls for cls in classes.values() if cls.is_interface)
        package.members += ((cls, each) for cls in faces for each in cls.methods)
        self._give_symbols()
        for offset in unit.shapes:
            self._name_places(offset)
        return package

    # Symbols

    def _number_symbols(self) -> None:
        unit, package = self._unit, self._package
        for index, target in enumerate(unit.targets):
            if isinstance(target, Shape):
                symbol = ClassSymbol(index + 1, target.name, CardType(target.name, True))
                package.symbols[index + 1] = self._classes[symbol.type] = symbol
        for index, target in enumerate(unit.targets):
            if isinstance(target, Variable):
                declared = CardType(*field_type(target.key[1]))
                package.symbols[index + 1] = FieldSymbol(
                    index + 1, self._owner(index), *target.key, declared
                )
            elif isinstance(target, Callee):
                package.symbols[index + 1] = _called(index + 1, self._owner(index), target, False)
        calls = {
            (at.operand, at.extra): callee
            for method in unit.methods.values()
            for at, callee in unit.calls(method)
            if at.meaning.operator is Operator.INTERFACE
        }
        package.calls = sorted(calls)
        for number, call in enumerate(package.calls, len(unit.targets) + 1):
            owner = package.symbols[call[0] + 1]
            assert isinstance(owner, ClassSymbol)
            package.symbols[number] = _called(number, owner, calls[call], True)
        self._calls = {call: at for at, call in enumerate(package.calls, len(unit.targets) + 1)}
        package.symbols = dict(sorted(package.symbols.items()))

    def _owner(self, index: int) -> ClassSymbol:
        unit, (kind, reference, item) = self._unit, self._structure.constants[index]
        if reference is None:
            shape = unit.owners[item] if kind is Kind.STATIC_METHOD else unit.statics[item].owner
        elif kind is Kind.SUPER_METHOD:
            shape = unit.superclass(reference)
        else:
            shape = unit.shape(reference)
        assert shape is not None
        return self._class_symbol(ValueType(shape.name, True))

    def _class_symbol(self, named: ValueType) -> ClassSymbol:
        name = field_descriptor(named) if named.dimensions else named.element
        new = ClassSymbol(-1 - len(self._classes), name, CardType(*named))
        return self._classes.setdefault(named, new)

    def _symbol(self, at: Decoded) -> Symbol | None:
        kind, operator, *_ = at.meaning
        if operator is Operator.INTERFACE:
            return self._package.symbols[self._calls[at.operand, at.extra]]
        if kind in (Action.CAST, Action.TEST):
            return self._class_symbol(class_type(self._unit, at))
        return None if at.constant is None else self._package.symbols[at.constant + 1]

    def _give_symbols(self) -> None:
        """The checker links every constant, so the first class has those that no code uses."""
        package = self._package
        used = {
            cls: {
                s.number: s for each in cls.methods if each.code for s in each.code.symbols.values()
            }
            for cls in package.classes.values()
        }
        spare = package.symbols.keys() - {number for each in used.values() for number in each}
        next(iter(used.values())).update((number, package.symbols[number]) for number in spare)
        for cls, symbols in used.items():
            members = [s for s in symbols.values() if isinstance(s, FieldSymbol | MethodSymbol)]
            symbols |= {each.owner.number: each.owner for each in members}
            cls.symbols = Symbols(dict(sorted(symbols.items())))

    # Classes and members

    def _class(self, offset: int, methods: list[CapMethod]) -> CapClass:
        """Nothing is final, since a checker could not hold it to that."""
        unit, shape, info = self._unit, self._unit.shapes[offset], self._structure.classes[offset]
        note = unit.names.classes.get(offset) if unit.names else None
        fields = list(self._fields(offset))
        for each in note.constants if note else ():
            fields.append(CapField(each.access, each.name or "", each.descriptor, None))
        keys = [each.key for each in shape.virtual_methods.values()]
        keys += (_key(each) for each in methods if each.outline.offset not in (0, *unit.virtual))
        if len(set(keys)) < len(keys) or len(set(map(_key, fields))) < len(fields):
            raise Malformed(f"{java_name(shape.name)} has two members of one name and type")
        return CapClass(
            access=ACC_PUBLIC
            | ACC_INTERFACE * info.is_interface
            | ACC_ABSTRACT * shape.is_abstract,
            name=shape.name,
            data=self._package.load_file,
            origin=unit.source.origin,
            super_name=OBJECT if info.superclass is None else unit.shape(info.superclass).name,
            interfaces=tuple(unit.shape(each).name for each in info.interfaces),
            fields=tuple(fields),
            methods=tuple(methods),
            source_file=note.source_file if note else None,
            package=self._package,
            symbols=Symbols({}),
        )

    def _fields(self, offset: int) -> Iterator[CapField]:
        shape = self._unit.shapes[offset]
        for token, variable in shape.instance_fields.items():
            yield _field(variable, _place(Kind.INSTANCE_FIELD, offset, token))
        for at, variable in sorted(self._unit.statics.items()):
            if variable.owner is shape:
                initial = self._structure.statics.initial(
                    at, STATIC_BYTES[word_of(field_type(variable.key[1]))]
                )
                yield _field(variable, bytes((Kind.STATIC_FIELD,)) + at.to_bytes(3), initial)

    def _method(self, info: MethodInfo) -> CapMethod:
        unit, offset = self._unit, info.offset
        callee, is_static = unit.callees[offset].it, bool(unit.callees[offset].it.is_static)
        outline = _outline(callee, offset, info.reference_locals >> (not is_static))
        access = self._visibility(offset) | ACC_STATIC * is_static
        if callee.key[0].startswith("<") and (is_static or offset in unit.virtual):
            raise info.fault("is described as a constructor or an initialiser, and is none")
        if not info.bytecode:
            if offset not in unit.virtual:
                raise info.fault("is abstract, and in no table")
            return CapMethod(access | ACC_ABSTRACT, *callee.key, None, outline)
        code = self._code(info, outline.numbers)
        access |= self._made_by_compiler(info, callee)
        return CapMethod(access, *callee.key, code, outline, offset in self._structure.installs)

    def _made_by_compiler(self, info: MethodInfo, callee: Callee) -> int:
        """A CAP file does not mark these. A rule about a method's calls must see through them."""
        if callee.key[0].startswith("access$"):
            return ACC_SYNTHETIC
        calls = [each for _, each in self._unit.calls(info)]
        passes_on = len(calls) == 1 and all(
            at.meaning.kind in _BRIDGING for at in info.instructions
        )
        if not (passes_on and info.offset in self._unit.virtual):
            return 0
        is_twin = (calls[0].name, calls[0].words) == (callee.key[0], callee.words)
        return (ACC_BRIDGE | ACC_SYNTHETIC) * (is_twin and calls[0].key != callee.key)

    def _visibility(self, offset: int) -> int:
        """Whatever another package can reach is public, whichever word the source had."""
        unit, callee = self._unit, self._unit.callees[offset].it
        if offset in unit.virtual:
            tokens = unit.owners[offset].virtual_methods.items()
            return ACC_PUBLIC * any(at < PACKAGE_TOKEN and m.it is callee for at, m in tokens)
        if offset in self._exported:
            return ACC_PUBLIC
        noted = (notes.methods[offset].access for notes in unit.notes if offset in notes.methods)
        is_private = not callee.is_static and callee.name != CONSTRUCTOR
        return ACC_PRIVATE if is_private else next(noted, 0) & _VISIBILITY

    def _code(self, info: MethodInfo, numbers: int) -> CapCode:
        unit, package, lacks = self._unit, self._package, None
        if is_measured(unit, info) and not (package.missing and self._lacks_results(info)):
            check_heights(unit, info)
        else:
            missing = " or ".join(map(aids.spelt, package.missing))
            lacks = f"{package.origin}: it calls package {missing}; give that CAP or export file"
        symbols = {at.offset: s for at in info.instructions if (s := self._symbol(at))}
        handlers = []
        for start, end, target, constant, _ in info.handlers:
            caught = package.symbols[constant + 1] if constant else None
            assert caught is None or isinstance(caught, ClassSymbol)
            handlers.append(ir.Handler(start, end, target, caught.name if caught else None))
        note = unit.names.methods.get(info.offset) if unit.names else None
        return CapCode(
            max_stack=info.max_stack + 1,  # For the object of `putfield_this`.
            max_locals=info.max_locals,
            bytecode=info.bytecode,
            handlers=tuple(handlers),
            info=info,
            symbols=symbols,
            number_bits=numbers,
            lines=note.lines if note else (),
            locals=note.locals if note else (),
            lacks=lacks,
        )

    def _lacks_results(self, info: MethodInfo) -> bool:
        return any(callee.result is None for _, callee in self._unit.calls(info))

    def _name_places(self, offset: int) -> None:
        shape, package = self._unit.shapes[offset], self._package
        cls, token = package.classes[shape.name], self._tokens.get(offset)
        outer = offset if token is None else EXTERNAL | token
        places = {_key(each): each.place for each in cls.fields if each.place}
        for method in cls.methods:
            position = package.position(cls.name, _key(method))
            places[_key(method)] = bytes((Kind.STATIC_METHOD,)) + position.to_bytes(3)
        for at, callee in shape.virtual_methods.items():
            places[callee.key] = _place(
                Kind.VIRTUAL_METHOD, outer if at < PACKAGE_TOKEN else offset, at
            )
        for at, variable in shape.instance_fields.items():
            if variable.access & (ACC_PUBLIC | ACC_PROTECTED):
                places[variable.key] = _place(Kind.INSTANCE_FIELD, outer, at)
        places |= {
            v.key: _place(Kind.STATIC_FIELD, outer, at) for at, v in shape.static_fields.items()
        }
        places |= {
            m.key: _place(Kind.STATIC_METHOD, outer, at) for at, m in shape.static_methods.items()
        }
        package.places |= {(cls.name, key): place for key, place in places.items()}


def _key(member: CapField | CapMethod) -> Key:
    return member.name, member.descriptor


def _place(kind: Kind, reference: int, token: int) -> bytes:
    return bytes((kind,)) + reference.to_bytes(2) + bytes((token,))


def _field(variable: Variable, place: bytes, initial: bytes | None = None) -> CapField:
    return CapField(variable.access, *variable.key, place, initial)


def _called(number: int, owner: ClassSymbol, callee: Callee, of_interface: bool) -> MethodSymbol:
    declared = method_type(callee.key[1]).by_words()
    return MethodSymbol(number, owner, *callee.key, declared, of_interface)


def _outline(callee: Callee, offset: int, references: int) -> MethodOutline:
    """`references` has a bit for each parameter whose local the code reads as one."""
    parameters = method_type(callee.key[1]).by_words().parameters
    numbers = sum((not each.is_reference) << at for at, each in enumerate(parameters[:NUMBER_BITS]))
    result, is_static = callee.result or Word.NONE, bool(callee.is_static)
    return MethodOutline(offset, result, is_static, len(parameters), numbers & ~references)


def _interface_methods(shape: Shape) -> list[CapMethod]:
    """With those that it inherits, since they have new tokens here."""
    count = max(shape.virtual_methods, default=-1) + 1 if shape.is_interface else 0
    callees = (shape.virtual_method(token, of_interface=True).it for token in range(count))
    return [
        CapMethod(ACC_PUBLIC | ACC_ABSTRACT, *each.key, None, _outline(each, 0, 0))
        for each in callees
    ]
