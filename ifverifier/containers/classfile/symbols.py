"""The one walk over a class's constants: turns those that are linked into symbols."""

from weakref import WeakKeyDictionary

from ifverifier.containers.descriptors import class_type, field_type, method_type
from ifverifier.containers.model import symbols_of
from ifverifier.program.actions import Operator
from ifverifier.program.names import CONSTRUCTOR
from ifverifier.program.symbols import (
    CallSite,
    ClassSymbol,
    FieldSymbol,
    Lambda,
    MethodSymbol,
    Symbol,
    Symbols,
)

from .enums import CALLABLE, Tag
from .model import JvmClass
from .pool import Pool

LAMBDA_FACTORY = ("java/lang/invoke/LambdaMetafactory", "metafactory")
PURE_FACTORIES = ("java/lang/invoke/StringConcatFactory", "java/lang/runtime/ObjectMethods")
SWITCH_FACTORIES = tuple(
    ("java/lang/runtime/SwitchBootstraps", name) for name in ("typeSwitch", "enumSwitch")
)
CONSTANT_FACTORY = ("java/lang/invoke/ConstantBootstraps", "invoke")
ENUM_DESCRIPTION = ("java/lang/Enum$EnumDesc", "of")
CLASS_DESCRIPTION = ("java/lang/constant/ClassDesc", "of")

# The kinds of method handle (JVMS 5.4.3.5).
_GET_FIELD, _STATIC, _NEW = 1, 6, 8
_DISPATCH = {
    5: Operator.VIRTUAL,
    _STATIC: Operator.STATIC,
    7: Operator.SPECIAL,
    _NEW: Operator.SPECIAL,
    9: Operator.INTERFACE,
}

_known: WeakKeyDictionary[JvmClass, Symbols] = WeakKeyDictionary()


@symbols_of.register
def jvm_symbols(cls: JvmClass) -> Symbols:
    if cls not in _known:
        _known[cls] = Symbols(dict(sorted(_read(cls).items())))
    return _known[cls]


def _read(cls: JvmClass) -> dict[int, Symbol]:
    pool = cls.pool
    classes = {
        at: ClassSymbol(at, name := pool.class_name(at), class_type(name))
        for at in pool.having({Tag.CLASS})
    }
    fields, methods = {}, {}
    for at in pool.having({Tag.FIELD}):
        (_, name, descriptor), owner = pool.member(at), classes[pool.member_class(at)]
        fields[at] = FieldSymbol(at, owner, name, descriptor, field_type(descriptor))
    for at in pool.having(CALLABLE):
        (_, name, descriptor), owner = pool.member(at), classes[pool.member_class(at)]
        of_interface = pool.tag(at) == Tag.INTERFACE_METHOD
        methods[at] = MethodSymbol(
            at, owner, name, descriptor, method_type(descriptor), of_interface
        )
    sites = {at: _call_site(cls, at, fields, methods) for at in pool.having({Tag.INVOKE_DYNAMIC})}
    return {**classes, **fields, **methods, **sites}


def _call_site(
    cls: JvmClass, at: int, fields: dict[int, FieldSymbol], methods: dict[int, MethodSymbol]
) -> CallSite:
    """Recognises only the forms that javac writes. Any other stays a call of unknown code."""
    pool = cls.pool
    bootstrap, name, descriptor = pool.dynamic(at)
    handle, arguments = cls.bootstraps[bootstrap]
    site, factory = CallSite(at, method_type(descriptor)), pool.handle(handle)[1]
    if pool.tag(factory) != Tag.METHOD:
        return site
    called = pool.member(factory)[:2]
    if called == LAMBDA_FACTORY:  # Rule [lambda].
        if _tags(pool, arguments) != [Tag.METHOD_TYPE, Tag.HANDLE, Tag.METHOD_TYPE]:
            return site
        (kind, target), implemented = pool.handle(arguments[1]), pool.method_type(arguments[0])
        if kind not in _DISPATCH or (kind == _NEW and methods[target].name != CONSTRUCTOR):
            return site
        key, captured = (name, implemented), len(site.type.parameters)
        made = Lambda(
            key, method_type(implemented), methods[target], _DISPATCH[kind], kind == _NEW, captured
        )
        return site._replace(makes=made)
    is_known = called[0] in PURE_FACTORIES or called in SWITCH_FACTORIES  # Rule [pure-call-site].
    if not (is_known and all(_runs_no_code(cls, each) for each in arguments)):
        return site
    handles = (pool.handle(each) for each in arguments if pool.tag(each) == Tag.HANDLE)
    return site._replace(is_pure=True, reads=tuple(fields[field] for _, field in handles))


def _runs_no_code(cls: JvmClass, argument: int) -> bool:
    """A method handle, or a computed constant, would let the factory call any method."""
    tag = cls.pool.tag(argument)
    if tag == Tag.HANDLE:
        return cls.pool.handle(argument)[0] == _GET_FIELD
    return tag != Tag.DYNAMIC or _is_enum_label(cls, argument)


def _is_enum_label(cls: JvmClass, constant: int) -> bool:
    """Whether a computed constant is `EnumDesc.of(ClassDesc.of("E"), "A")`, as in a switch."""
    pool = cls.pool

    def calls(handle: int, method: tuple[str, str]) -> bool:
        kind, target = pool.handle(handle)
        return kind == _STATIC and pool.member(target)[:2] == method

    for maker, middle in ((ENUM_DESCRIPTION, [Tag.DYNAMIC]), (CLASS_DESCRIPTION, [])):
        factory, arguments = cls.bootstraps[pool.dynamic(constant)[0]]
        if _tags(pool, arguments) != [Tag.HANDLE, *middle, Tag.STRING]:
            return False
        if not (calls(factory, CONSTANT_FACTORY) and calls(arguments[0], maker)):
            return False
        constant = arguments[1]
    return True


def _tags(pool: Pool, constants: tuple[int, ...]) -> list[int]:
    return [pool.tag(each) for each in constants]
