"""Puts one attribute into a class file and leaves every other byte as it is."""

from .enums import Tag
from .layouts import ATTRIBUTE_HEAD, MAX_U2, POOL_COUNT_OFFSET, U2, refusal
from .model import JvmClass
from .mutf8 import encode_name


def with_attribute(cls: JvmClass, name: str, body: bytes) -> bytes:
    """The class with exactly one class-level attribute of this name, which holds `body`.

    It takes the place of the first old one, or else goes last. Its name is added to the end of the
    pool if it is not there, so no constant changes its index.
    """
    data, pool = cls.data, cls.pool
    pool_count, constant = len(pool), b""
    index = pool.find_utf8(name)
    if index is None:
        if pool_count == MAX_U2:
            raise refusal(cls.origin, f"the constant pool is full, so {name} cannot be added")
        text = encode_name(name)
        constant = bytes([Tag.UTF8]) + U2.pack(len(text)) + text
        index, pool_count = pool_count, pool_count + 1

    attributes = [
        data[each.offset - ATTRIBUTE_HEAD.size : each.offset + len(each.data)]
        for each in cls.attributes
        if each.name != name
    ]
    if len(attributes) == MAX_U2:
        raise refusal(cls.origin, f"the attribute table is full, so {name} cannot be added")
    names = [*(each.name for each in cls.attributes), name]
    attributes.insert(names.index(name), ATTRIBUTE_HEAD.pack(index, len(body)) + body)

    return b"".join(
        [
            data[:POOL_COUNT_OFFSET],
            U2.pack(pool_count),
            data[POOL_COUNT_OFFSET + U2.size : pool.end],
            constant,
            data[pool.end : cls.attributes_offset],
            U2.pack(len(attributes)),
            *attributes,
        ]
    )
