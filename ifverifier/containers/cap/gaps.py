"""Works out what the notes leave unsaid: whose each member is, and its name and type.

None of this changes what a call may run, which the tokens have settled. It decides how a policy
and a finding spell a member.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from ifverifier.containers.descriptors import field_descriptor, method_type
from ifverifier.program.actions import Action, Operator
from ifverifier.program.names import CONSTRUCTOR, java_name
from ifverifier.program.symbols import Key
from ifverifier.program.types import ValueType

from .api import api_packages
from .cursor import Malformed
from .instructions import ARRAY_OF_CLASS, ARRAY_TYPES, Decoded
from .members import STATIC_BYTES, Callee, Shape, Variable
from .methods import MethodInfo
from .semantics import SIZES, Word
from .structure import ELEMENTS, EXTERNAL
from .unit import Unit

_INSTALL = ("install", "([BSB)V")
_APPLET = "javacard/framework/Applet"


def settle_methods(unit: Unit) -> None:
    """Once its imports are settled."""
    constructors = set() if unit.types else _constructors(unit)
    outlined = {each.offset: each for each in unit.outline.methods} if unit.outline else {}
    for offset, method in unit.methods.items():
        callee = unit.callees[offset].it
        if callee.is_static is None:
            has_this = not outlined[offset].is_static if outlined else callee in constructors
            callee.is_static = not has_this
        if not (callee.is_static or method.arguments):
            raise method.fault("has no room for `this`")
        callee.measure(method.arguments - (not callee.is_static))
        callee.references |= method.reference_locals >> (not callee.is_static)
        if outlined:
            callee.measure(result=outlined[offset].result)
        if callee in constructors and not (callee.is_static or callee.name):
            callee.name = CONSTRUCTOR
    _find_owners(unit)
    for offset in unit.structure.installs:
        callee = unit.callees[offset].it
        if not callee.fits(_INSTALL[1]):
            raise unit.methods[offset].fault("cannot install an applet, as its type is wrong")
        if not callee.name and not _has_key(unit, unit.owners[offset], _INSTALL):
            callee.describe(*_INSTALL)


def name_abstract_methods(unit: Unit) -> None:
    """The Debug component lists them in order, and an interface does not list those that it
    inherits, which come first. Where that order does not fit, a type that only one has decides."""
    for offset, note in unit.names.classes.items() if unit.names else ():
        shape, keys = unit.shapes[offset], list(note.abstract_methods)
        if shape.is_interface:
            above = map(unit.shape, unit.structure.classes[offset].interfaces)
            inherited = [each.key for face in above for each in _in_order(face)]
            keys = list(dict.fromkeys(inherited + keys))
            for token in range(len(keys) if shape.is_open else 0):
                shape.virtual_method(token, of_interface=True)
            callees = _in_order(shape)
        else:
            own = (at for at, each in unit.methods.items() if not each.bytecode)
            callees = [unit.callees[at].it for at in own if unit.owners[at] is shape]
        _name_in_order(callees, keys)


def settle_fields(unit: Unit) -> None:
    """A field with no type gets that of something that is stored in it."""
    for offset in range(0, 2 * unit.structure.statics.references, 2):
        if not (unit.carried and offset in unit.carried.statics):
            unit.static(offset)
    for position, (element, _) in enumerate(unit.structure.statics.arrays):
        if 2 * position in unit.statics:
            _guess(unit.statics[2 * position], ValueType(ELEMENTS[element], False, 1))
    for offset, method in unit.methods.items():
        for before, each in pairwise([None, *method.instructions]):
            if each and each.meaning.kind in (Action.GET, Action.PUT):
                variable = unit.targets[each.operand]
                assert isinstance(variable, Variable)
                variable.owner = variable.owner or unit.owners[offset]
                if before and each.meaning.kind is Action.PUT:
                    _guess(variable, _type_given(unit, before))
    for variable in unit.statics.values():
        variable.owner = variable.owner or list(unit.shapes.values())[-1]


def check_fields(unit: Unit) -> None:
    """Two fields that overlapped would be one place with two labels."""
    statics = unit.structure.statics
    _check_apart(unit.statics, statics.size, STATIC_BYTES)
    for offset, shape in unit.shapes.items():
        fields = shape.instance_fields
        for token in [at for at, each in fields.items() if each.word is Word.INT]:
            second = fields.get(token + 1)
            if second and not (second.word or second.is_reference or second in unit.targets):
                del fields[token + 1]
        _check_apart(fields, unit.structure.classes[offset].cells, SIZES)


def check_interfaces(unit: Unit, shapes: Mapping[str, Shape]) -> None:
    """A call through an interface for which a class has no table would run what was not analysed.
    The API's interfaces are excused a short one, since later versions add to them."""
    built_in = {cls.name for each in api_packages().values() for cls in each.classes.values()}
    for offset, info in unit.structure.classes.items():
        shape = unit.shapes[offset]
        for reference, tokens in () if info.is_interface else info.interfaces.items():
            face = unit.shape(reference)
            omitted = (
                shapes[name] for name in face.interfaces - shape.interfaces if name in shapes
            )
            is_short = max(face.virtual_methods, default=-1) >= len(tokens)
            if any(each.virtual_methods for each in omitted) or (
                is_short and face.name not in built_in
            ):
                names = java_name(shape.name), java_name(face.name)
                raise Malformed("{} does not implement all of {}".format(*names))


def keep_names_apart(callees: Iterable[Callee]) -> None:
    """Two interfaces of one simple name may meet in a class, where their methods must differ."""
    seen = Counter[str]()
    for callee in dict.fromkeys(each.it for each in callees):
        if callee.of_interface and not callee.name:
            seen[callee.token_name] += 1
            callee.token_name += "_" * (seen[callee.token_name] - 1)


def keep_constructors_apart(unit: Unit) -> None:
    """With no Descriptor component, two of a class may seem to have the same type."""
    described = (pair for pair in unit.callees.items() if pair[1].descriptor)
    seen = Counter((unit.owners[offset], callee.key) for offset, callee in described)
    for offset, callee in unit.callees.items():
        if callee.name == CONSTRUCTOR and not callee.descriptor:
            seen[unit.owners[offset], callee.key] += 1
            if (count := seen[unit.owners[offset], callee.key]) > 1:
                callee.name = f"<init{count}>"


def class_type(unit: Unit, at: Decoded) -> ValueType:
    """What `checkcast` and its like name."""
    if at.extra in ARRAY_TYPES:
        return ValueType(ARRAY_TYPES[at.extra], False, 1)
    shape = unit.targets[at.operand]
    assert isinstance(shape, Shape)
    is_array = at.extra == ARRAY_OF_CLASS or at.meaning.kind is Action.NEW_ARRAY
    return ValueType(shape.name, True, int(is_array))


def _check_apart(fields: dict[int, Variable], end: int, sizes: dict[Word, int]) -> None:
    for at, following in pairwise([*sorted(fields), end]):
        word = fields[at].word
        if at + (sizes[word] if word else 1) > following:
            raise Malformed(f"field {fields[at].name or fields[at].token_name} overlaps another")


def _constructors(unit: Unit) -> set[Callee]:
    """A constructor calls one more of them than it makes objects."""
    found: set[Callee] = set()
    candidates = [each for at, each in unit.methods.items() if at not in unit.virtual]
    while new := [each for each in candidates if _constructs(unit, each, found)]:
        found.update(unit.callees[each.offset] for each in new)
        candidates = [each for each in candidates if each not in new]
    return found


def _constructs(unit: Unit, method: MethodInfo, found: set[Callee]) -> bool:
    calls = sum(callee in found or callee.name == CONSTRUCTOR for _, callee in unit.calls(method))
    return calls > sum(each.meaning.kind is Action.NEW for each in method.instructions)


def _find_owners(unit: Unit) -> None:
    """A converter keeps a class's methods together, so one with no other sign joins the last."""
    if not any(shape.is_interface is False for shape in unit.shapes.values()) and unit.methods:
        raise Malformed("it has methods, but no class")
    offsets = {callee.it: at for at, callee in unit.callees.items() if at not in unit.virtual}
    own = set(unit.shapes.values())
    for offset, method in unit.methods.items():
        made: list[Shape] = []
        for each in method.instructions:
            target = unit.targets[each.constant] if each.constant is not None else None
            if each.meaning.kind is Action.NEW and isinstance(target, Shape):
                made.append(target)
                if offset in unit.structure.installs and _is_applet(unit, target):
                    unit.owners.setdefault(offset, target)
            elif made and isinstance(target, Callee) and target.name == CONSTRUCTOR:
                shape = made.pop()
                if shape in own and target in offsets:
                    unit.owners.setdefault(offsets[target], shape)
    classes = [each for each in unit.shapes.values() if not each.is_interface]
    last = next((unit.owners[at] for at in unit.methods if at in unit.owners), None)
    for offset in unit.methods:
        last = unit.owners.setdefault(offset, last or classes[0])
        if offset not in unit.virtual:
            unit.callees[offset].owner = last


def _is_applet(unit: Unit, shape: Shape) -> bool:
    reference = next((at for at, each in unit.shapes.items() if each is shape), None)
    while reference is not None and reference < EXTERNAL:
        reference = unit.structure.classes[reference].superclass
    return reference is not None and unit.shape(reference).name == _APPLET


def _has_key(unit: Unit, shape: Shape, key: Key) -> bool:
    return any(unit.callees[at].key == key for at, each in unit.owners.items() if each is shape)


def _in_order(interface: Shape) -> list[Callee]:
    return [callee.it for _, callee in sorted(interface.virtual_methods.items())]


def _name_in_order(callees: Sequence[Callee], keys: Sequence[Key]) -> None:
    def suits(callee: Callee, key: Key) -> bool:
        return callee.it.name in (None, key[0]) and callee.fits(key[1])

    if len(callees) == len(keys) and all(map(suits, callees, keys)):
        for callee, key in zip(callees, keys, strict=True):
            callee.describe(*key)
        return
    free = [key for key in keys if all(each.key != key for each in callees)]
    nameless = [each for each in callees if not each.name]
    for callee in nameless:
        suited = [key for key in free if suits(callee, key)]
        if len(suited) == 1 and sum(suits(each, suited[0]) for each in nameless) == 1:
            callee.describe(*suited[0])


def _guess(variable: Variable, stored: ValueType | None) -> None:
    if stored and stored.is_reference and variable.is_reference and not variable.descriptor:
        variable.descriptor = field_descriptor(stored)


def _type_given(unit: Unit, at: Decoded) -> ValueType | None:
    kind, operator, *_ = at.meaning
    if kind in (Action.NEW_ARRAY, Action.CAST):
        return class_type(unit, at)
    if kind is not Action.INVOKE:
        return None
    callee = unit.callee(at)
    if callee.name == CONSTRUCTOR and callee.owner and operator is Operator.SPECIAL:
        return ValueType(callee.owner.name, True)
    return method_type(callee.descriptor).result if callee.descriptor else None
