"""The constant pool: reading it, checking its cross references, and looking constants up."""

from collections.abc import Container
from typing import Any, NamedTuple

from ifverifier.containers import descriptors
from ifverifier.errors import InputError

from .enums import HANDLE_TARGETS, MEMBERS, NEW_INVOKE_SPECIAL, TAG_SINCE, Tag
from .layouts import HANDLE, POOL_COUNT_OFFSET, U2, U2X2, refusal
from .mutf8 import decode_name

# Plain ints, because looking up an enum member costs more than reading a constant.
_UTF8, _CLASS, _FIELD, _NAME_AND_TYPE = map(
    int, (Tag.UTF8, Tag.CLASS, Tag.FIELD, Tag.NAME_AND_TYPE)
)
_DYNAMIC = frozenset({Tag.DYNAMIC, Tag.INVOKE_DYNAMIC})
_ONE_INDEX = frozenset({Tag.CLASS, Tag.STRING, Tag.METHOD_TYPE, Tag.MODULE, Tag.PACKAGE})
_TWO_INDICES = MEMBERS | _DYNAMIC | {Tag.NAME_AND_TYPE}
_NUMBER_SIZES: dict[int, int] = {Tag.INTEGER: 4, Tag.FLOAT: 4, Tag.LONG: 8, Tag.DOUBLE: 8}


class MemberName(NamedTuple):
    """A field or method as an instruction names it. `owner` may be an array descriptor."""

    owner: str
    name: str
    descriptor: str


class Pool:
    """A class's constants. Asking for a constant of the wrong kind raises InputError."""

    __slots__ = ("_tags", "_values", "end", "origin")

    def __init__(self, data: bytes, origin: str, major: int) -> None:
        self.origin = origin
        (count,) = U2.unpack_from(data, POOL_COUNT_OFFSET)
        self._tags = bytearray(count)
        self._values: list[Any] = [None] * count
        self.end = self._read(data)  # the offset of the first byte after the pool
        self._check(major)

    def __len__(self) -> int:
        """One more than the last index, as the class file counts."""
        return len(self._tags)

    def tag(self, index: int) -> int:
        """A constant's Tag, or 0 where there is no constant."""
        return self._tags[index] if 0 <= index < len(self._tags) else 0

    def having(self, tags: Container[int]) -> list[int]:
        """The indices of the constants of some kinds."""
        return [index for index, tag in enumerate(self._tags) if tag in tags]

    def utf8(self, index: int) -> str:
        if not 0 < index < len(self._tags) or self._tags[index] != _UTF8:
            raise self._not(index, "text")
        text: str = self._values[index]
        return text

    def find_utf8(self, text: str) -> int | None:
        """The first index of a text constant."""
        return self._values.index(text) if text in self._values else None

    def class_name(self, index: int) -> str:
        if not 0 < index < len(self._tags) or self._tags[index] != _CLASS:
            raise self._not(index, "a class")
        return self.utf8(self._values[index])

    def member(self, index: int) -> MemberName:
        owner, name_and_type = self._get(index, MEMBERS, "a field or method")
        values = self._values
        name, descriptor = values[name_and_type]
        return MemberName(values[values[owner]], values[name], values[descriptor])

    def member_class(self, index: int) -> int:
        """The index of the Class constant of a field or method constant."""
        return int(self._get(index, MEMBERS, "a field or method")[0])

    def dynamic(self, index: int) -> tuple[int, str, str]:
        """The bootstrap index, name and descriptor of a call site or dynamic constant."""
        bootstrap, name_and_type = self._get(index, _DYNAMIC, "dynamic")
        return bootstrap, *self._name_and_type(name_and_type)

    def handle(self, index: int) -> tuple[int, int]:
        """The kind of a method handle and the index of its field or method."""
        kind, reference = self._get(index, (Tag.HANDLE,), "a method handle")
        return kind, reference

    def method_type(self, index: int) -> str:
        return self.utf8(self._get(index, (Tag.METHOD_TYPE,), "a method type"))

    def string(self, index: int) -> str:
        return self.utf8(self._get(index, (Tag.STRING,), "a string"))

    def integer(self, index: int) -> int:
        return int.from_bytes(self.number_bytes(index, Tag.INTEGER), signed=True)

    def number_bytes(self, index: int, tag: Tag) -> bytes:
        """The big-endian bytes of an integer, float, long or double."""
        return bytes(self._get(index, (tag,), f"of type {tag.name.lower()}"))

    def bootstraps_needed(self) -> int:
        """How many bootstrap methods the dynamic constants refer to."""
        if not any(tag in self._tags for tag in _DYNAMIC):
            return 0
        pairs = zip(self._tags, self._values, strict=True)
        return 1 + max(int(value[0]) for tag, value in pairs if tag in _DYNAMIC)

    def _get(self, index: int, tags: Container[int], what: str) -> Any:
        if not 0 < index < len(self._tags) or self._tags[index] not in tags:
            raise self._not(index, what)
        return self._values[index]

    def _not(self, index: int, what: str) -> InputError:
        return refusal(self.origin, f"constant {index} is not {what}")

    def _name_and_type(self, index: int) -> tuple[str, str]:
        name, descriptor = self._get(index, (_NAME_AND_TYPE,), "a name and type")
        return self.utf8(name), self.utf8(descriptor)

    def _read(self, data: bytes) -> int:
        tags, values = self._tags, self._values
        count = len(tags)
        at, index = POOL_COUNT_OFFSET + 2, 1
        while index < count:
            tags[index] = tag = data[at]
            if tag == _UTF8:
                start = at + 3
                at = start + (data[at + 1] << 8 | data[at + 2])
                if at > len(data):
                    raise IndexError
                try:
                    values[index] = decode_name(data[start:at])
                except ValueError:
                    raise self._not(index, "valid modified UTF-8") from None
            elif tag in _TWO_INDICES:
                values[index] = U2X2.unpack_from(data, at + 1)
                at += 5
            elif tag in _ONE_INDEX:
                values[index] = data[at + 1] << 8 | data[at + 2]
                at += 3
            elif size := _NUMBER_SIZES.get(tag):
                values[index] = data[at + 1 : at + 1 + size]
                at += 1 + size
                index += size == 8
            elif tag == Tag.HANDLE:
                values[index] = HANDLE.unpack_from(data, at + 1)
                at += 4
            else:
                raise refusal(self.origin, f"constant {index} has the unknown tag {tag}")
            index += 1
        if index != count:
            raise refusal(self.origin, "the constant pool has the wrong count")
        return at

    def _check(self, major: int) -> None:
        for late, since in TAG_SINCE.items():
            if major < since and late in self._tags:
                raise self._not(self._tags.index(late), f"allowed in a class of version {major}")
        # A handle looks into its member, so members are checked before handles.
        handles = []
        for index, (tag, value) in enumerate(zip(self._tags, self._values, strict=True)):
            if tag in MEMBERS:
                self.class_name(value[0])
                self._check_typed(index, tag == _FIELD, value[1])
            elif tag == _NAME_AND_TYPE:
                self._name_and_type(index)
            elif tag in _ONE_INDEX:
                self._check_text(index, tag, self.utf8(value))
            elif tag in _DYNAMIC:
                self._check_typed(index, tag == Tag.DYNAMIC, value[1])
            elif tag > _NAME_AND_TYPE:
                handles.append(index)
        for index in handles:
            self._check_handle(index)

    def _check_text(self, index: int, tag: int, text: str) -> None:
        if tag == _CLASS:
            if not descriptors.is_class_or_array(text):
                raise self._not(index, "a valid class name")
        elif tag == Tag.METHOD_TYPE and not descriptors.is_method_descriptor(text):
            raise self._not(index, "a valid method type")

    def _check_typed(self, index: int, is_field: bool, name_and_type: int) -> None:
        name, descriptor = self._name_and_type(name_and_type)
        if is_field:
            if not descriptors.is_field(name, descriptor):
                raise self._not(index, "a valid field name and type")
        elif not descriptors.is_method(name, descriptor) or name == "<clinit>":
            raise self._not(index, "a valid method name and type")

    def _check_handle(self, index: int) -> None:
        kind, reference = self._values[index]
        target = self.tag(reference)
        if target not in HANDLE_TARGETS.get(kind, ()) or (
            target != _FIELD
            and (self.member(reference).name == "<init>") != (kind == NEW_INVOKE_SPECIAL)
        ):
            raise self._not(index, "a valid method handle")
