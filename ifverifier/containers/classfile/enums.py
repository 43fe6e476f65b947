"""The numbers that the class-file format gives names to (JVMS chapter 4)."""

from enum import IntEnum

MAGIC = b"\xca\xfe\xba\xbe"
VERSIONS = range(45, 70)

ACC_MODULE = 0x8000


class Tag(IntEnum):
    """The kind of a constant."""

    UTF8 = 1
    INTEGER = 3
    FLOAT = 4
    LONG = 5
    DOUBLE = 6
    CLASS = 7
    STRING = 8
    FIELD = 9
    METHOD = 10
    INTERFACE_METHOD = 11
    NAME_AND_TYPE = 12
    HANDLE = 15
    METHOD_TYPE = 16
    DYNAMIC = 17
    INVOKE_DYNAMIC = 18
    MODULE = 19
    PACKAGE = 20


# The first version that has each of the later tags.
TAG_SINCE = {
    Tag.HANDLE: 51,
    Tag.METHOD_TYPE: 51,
    Tag.INVOKE_DYNAMIC: 51,
    Tag.MODULE: 53,
    Tag.PACKAGE: 53,
    Tag.DYNAMIC: 55,
}

MEMBERS = frozenset({Tag.FIELD, Tag.METHOD, Tag.INTERFACE_METHOD})
CALLABLE = frozenset({Tag.METHOD, Tag.INTERFACE_METHOD})
LOADABLE = frozenset(
    {
        *(Tag.INTEGER, Tag.FLOAT, Tag.LONG, Tag.DOUBLE, Tag.CLASS, Tag.STRING),
        *(Tag.HANDLE, Tag.METHOD_TYPE, Tag.DYNAMIC),
    }
)

# What a method handle of each kind may point at.
HANDLE_TARGETS = {
    **dict.fromkeys((1, 2, 3, 4), frozenset({Tag.FIELD})),
    **dict.fromkeys((5, 8), frozenset({Tag.METHOD})),
    **dict.fromkeys((6, 7), CALLABLE),
    9: frozenset({Tag.INTERFACE_METHOD}),
}
NEW_INVOKE_SPECIAL = 8
