"""Parses a class file, and refuses one that breaks the format."""

from collections import Counter
from collections.abc import Iterable

from ifverifier.containers import descriptors
from ifverifier.errors import InputError
from ifverifier.program.access import ACC_ABSTRACT, ACC_NATIVE, ACC_STATIC
from ifverifier.program.ir import Handler

from . import limits
from .enums import ACC_MODULE, LOADABLE, MAGIC, VERSIONS, Tag
from .layouts import (
    ATTRIBUTE_HEAD,
    CODE_HEAD,
    CUT_SHORT,
    HANDLER,
    MAX_U2,
    U2,
    U2X2,
    U2X3,
    Attribute,
    refusal,
    u2_list,
)
from .model import Bootstrap, JvmClass, JvmCode, JvmField, JvmMethod
from .pool import Pool

_OBJECT = "java/lang/Object"


def parse(data: bytes, origin: str) -> JvmClass:
    """Read a class. Any fault is an InputError that starts with `origin`."""
    if not data:
        raise refusal(origin, "the file is empty")
    if not MAGIC.startswith(data[:4]):
        raise refusal(origin, "not a class file")
    if len(data) > limits.CLASS_BYTES:
        raise refusal(origin, limits.too_large(limits.CLASS_BYTES))
    try:
        return _Reader(bytes(data), origin).read_class()
    except CUT_SHORT:
        raise refusal(origin, "the class file is cut short") from None


class _Reader:
    def __init__(self, data: bytes, origin: str) -> None:
        self.data, self.origin = data, origin
        minor, self.major = U2X2.unpack_from(data, len(MAGIC))
        if self.major == 45 and minor < 3:
            raise self.fault(f"class-file version 45.{minor} is not supported (45.3 is the first)")
        if self.major not in VERSIONS:
            raise self.fault(
                f"class-file version {self.major} is not supported"
                f" (only {VERSIONS[0]} to {VERSIONS[-1]} are)"
            )
        self.pool = Pool(data, origin, self.major)
        self.at = self.pool.end

    def fault(self, cause: str) -> InputError:
        return refusal(self.origin, cause)

    def count(self) -> range:
        self.at += 2
        return range(U2.unpack_from(self.data, self.at - 2)[0])

    def read_class(self) -> JvmClass:
        access, this, parent = U2X3.unpack_from(self.data, self.at)
        name = self.plain_class(this)
        super_name = self.plain_class(parent) if parent else None
        is_root = name == _OBJECT or (name == "module-info" and bool(access & ACC_MODULE))
        if is_root != (super_name is None):
            raise self.fault(f"{name} {'cannot have a' if is_root else 'has no'} superclass")
        indices, self.at = u2_list(self.data, self.at + U2X3.size)
        interfaces = tuple(map(self.plain_class, indices))
        fields = tuple([self.field() for _ in self.count()])
        methods = tuple([self.method() for _ in self.count()])
        self.once("interface", [(each,) for each in interfaces])
        self.once("field", [(each.name, each.descriptor) for each in fields])
        self.once("method", [(each.name, each.descriptor) for each in methods])
        attributes_offset = self.at
        attributes = self.attributes()
        if self.at != len(self.data):
            raise self.fault(f"{len(self.data) - self.at} stray bytes follow the class")
        return JvmClass(
            access=access,
            name=name,
            attributes=attributes,
            pool=self.pool,
            data=self.data,
            origin=self.origin,
            major=self.major,
            super_name=super_name,
            interfaces=interfaces,
            fields=fields,
            methods=methods,
            source_file=self.source_file(attributes),
            bootstraps=self.bootstraps(attributes),
            attributes_offset=attributes_offset,
        )

    def plain_class(self, index: int) -> str:
        name = self.pool.class_name(index)
        if name[0] == "[":
            raise self.fault(f"the array type {name} stands where a class must")
        return name

    def once(self, what: str, keys: list[tuple[str, ...]]) -> None:
        if len(set(keys)) != len(keys):
            [(key, _)] = Counter(keys).most_common(1)
            raise self.fault(f"{what} {' '.join(key)} is declared twice")

    def member_head(self) -> tuple[int, str, str]:
        access, name, descriptor = U2X3.unpack_from(self.data, self.at)
        self.at += U2X3.size
        return access, self.pool.utf8(name), self.pool.utf8(descriptor)

    def field(self) -> JvmField:
        access, name, descriptor = self.member_head()
        if not descriptors.is_field(name, descriptor):
            raise self.fault(f"field {name} {descriptor} has an invalid name or descriptor")
        return JvmField(access, name, descriptor, self.attributes(), self.pool)

    def method(self) -> JvmMethod:
        access, name, descriptor = self.member_head()
        if not descriptors.is_method(name, descriptor):
            raise self.fault(f"method {name}{descriptor} has an invalid name or descriptor")
        # Old JVMs run <clinit> whatever its flags say, so they must say what it does.
        if name[0] == "<" and (name == "<clinit>") != bool(access & ACC_STATIC):
            raise self.fault(f"{name} {'cannot' if access & ACC_STATIC else 'must'} be static")
        attributes = self.attributes()
        body = self.only("Code", attributes)
        if (body is None) != bool(access & (ACC_ABSTRACT | ACC_NATIVE)):
            cause = "is abstract or native, yet has code" if body else "has no code"
            raise self.fault(f"method {name}{descriptor} {cause}")
        if body is None:
            return JvmMethod(access, name, descriptor, None, attributes, self.pool)
        code = self.code(body, name, descriptor)
        if descriptors.slots(descriptor) + (not access & ACC_STATIC) > code.max_locals:
            raise code.fault("the parameters do not fit in the locals")
        others = tuple([each for each in attributes if each is not body])
        return JvmMethod(access, name, descriptor, code, others, self.pool)

    def code(self, body: Attribute, name: str, descriptor: str) -> JvmCode:
        resume, end = self.at, body.offset + len(body.data)
        max_stack, max_locals, length = CODE_HEAD.unpack_from(self.data, body.offset)
        start = body.offset + CODE_HEAD.size
        self.at = start + length
        if not 0 < length <= MAX_U2 or self.at > end:
            raise self.fault(f"{name}{descriptor}: the code has the invalid length {length}")
        bytecode = self.data[start : self.at]
        handlers = tuple([self.handler() for _ in self.count()])
        if not all(h.start < h.end <= length and h.target < length for h in handlers):
            raise self.fault(f"{name}{descriptor}: an exception handler lies outside the code")
        attributes = self.attributes()
        if self.at != end:
            raise self.fault(f"{name}{descriptor}: the Code attribute has the wrong length")
        self.at = resume
        return JvmCode(
            max_stack, max_locals, bytecode, handlers, attributes, self.pool, name, descriptor
        )

    def handler(self) -> Handler:
        start, end, target, caught = HANDLER.unpack_from(self.data, self.at)
        self.at += HANDLER.size
        return Handler(start, end, target, self.plain_class(caught) if caught else None)

    def attributes(self) -> tuple[Attribute, ...]:
        data, found = self.data, []
        for _ in self.count():
            name, length = ATTRIBUTE_HEAD.unpack_from(data, self.at)
            start = self.at + ATTRIBUTE_HEAD.size
            self.at = start + length
            if self.at > len(data):
                raise IndexError
            found.append(Attribute(self.pool.utf8(name), data[start : self.at], start))
        return tuple(found)

    def only(self, name: str, attributes: Iterable[Attribute]) -> Attribute | None:
        found = [each for each in attributes if each.name == name]
        if len(found) > 1:
            raise self.fault(f"the {name} attribute appears twice")
        return found[0] if found else None

    def source_file(self, attributes: Iterable[Attribute]) -> str | None:
        attribute = self.only("SourceFile", attributes)
        if attribute is None:
            return None
        if len(attribute.data) != U2.size:
            raise self.fault("the SourceFile attribute has the wrong length")
        return self.pool.utf8(int.from_bytes(attribute.data))

    def bootstraps(self, attributes: Iterable[Attribute]) -> tuple[Bootstrap, ...]:
        found: list[Bootstrap] = []
        if attribute := self.only("BootstrapMethods", attributes):
            self.at = attribute.offset
            found = [self.bootstrap() for _ in self.count()]
            if self.at != attribute.offset + len(attribute.data):
                raise self.fault("the BootstrapMethods attribute has the wrong length")
        if len(found) < self.pool.bootstraps_needed():
            raise self.fault("a dynamic constant names a bootstrap method that is not there")
        return tuple(found)

    def bootstrap(self) -> Bootstrap:
        (handle,) = U2.unpack_from(self.data, self.at)
        arguments, self.at = u2_list(self.data, self.at + U2.size)
        tag = self.pool.tag
        if tag(handle) != Tag.HANDLE or not LOADABLE.issuperset(map(tag, arguments)):
            raise self.fault("a bootstrap method refers to the wrong kind of constant")
        return Bootstrap(handle, arguments)
