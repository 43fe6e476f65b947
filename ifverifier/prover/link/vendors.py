"""Finds the methods of a card's own APIs that may read a key, though their names do not say so.

    ((VendorKey) key).export(buffer);    // VendorKey extends ECPrivateKey
    Vendor.export(key, buffer);          // export(Object, byte[])

Taken for the ordinary outside world, these would see only public data, and the buffer would pass.
"""

from collections.abc import Iterable, Mapping
from functools import cached_property

from ifverifier.containers.classfile import ClassFile, method_type
from ifverifier.platform import Platform
from ifverifier.program.hierarchy import Class
from ifverifier.program.names import OBJECT, SECURITY_PACKAGE, THROWABLE
from ifverifier.program.supertypes import Direct, search_order
from ifverifier.program.symbols import Key


class Vendors:
    def __init__(
        self, program: Iterable[ClassFile], stubs: Mapping[str, Direct[str]], platform: Platform
    ) -> None:
        """`stubs` has the supertypes of classes with no contract."""
        self._program, self._stubs, self._platform = program, stubs, platform

    def may_read_keys(self, cls: Class, key: Key) -> bool:
        """Rule [key-reader], for a method with no contract that is called on this class."""
        owners = [each for each in cls.supertypes if not (each.file or _is_javas(each.name))]
        given = [each.element for each in method_type(key[1]).parameters if each.is_class]
        if any(map(self._is_keyed, given)):
            return True
        if any(self._is_keyed(each.name) or each.name in self._above_keys for each in owners):
            return True
        may_be_key = (each == OBJECT or each in self._above_keys for each in given)
        return bool(owners) and any(may_be_key) and self._has_keys

    def _lineage(self, name: str) -> list[str]:
        return search_order(name, self._direct, for_field=False)

    def _direct(self, name: str) -> Direct[str]:
        known = self._platform.get(name)
        return (known.super_name, known.interfaces) if known else self._stubs.get(name, (None, ()))

    def _is_keyed(self, name: str) -> bool:
        lineage, platform = self._lineage(name), self._platform
        keyed = (platform.is_keyed(each) or platform.is_key(each) for each in lineage)
        return any(keyed) and THROWABLE not in lineage

    @cached_property
    def _above_keys(self) -> set[str]:
        """The vendors' types that their types of key extend."""
        keys = filter(self._is_keyed, self._stubs)
        above = {each for name in keys for each in self._lineage(name)}
        return above & self._stubs.keys()

    @cached_property
    def _has_keys(self) -> bool:
        pins = (name for name in self._platform.names() if self._platform.is_key(name))
        names = (SECURITY_PACKAGE, *pins, *filter(self._is_keyed, self._stubs))
        return any(cls.mentions(name) for cls in self._program for name in names)


def _is_javas(name: str) -> bool:
    return name.startswith("java/")
