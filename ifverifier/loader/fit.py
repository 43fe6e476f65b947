"""Whether annotated classes fit a device. Only the checker knows how many values it must hold."""

from collections.abc import Iterable, Iterator

from ifverifier.containers.classfile import ClassFile
from ifverifier.images.statuses import Status
from ifverifier.loader.checker import HostChecker
from ifverifier.loader.order import supertypes_first


def crowded_methods(classes: Iterable[ClassFile]) -> Iterator[tuple[ClassFile, str, int]]:
    """The first method of each class that has too many values in flight, and the offset there."""
    checker = HostChecker(small=True)
    for cls in supertypes_first(classes):
        status, method, offset, *_ = checker.load(cls.data)
        if status is Status.TOO_MANY_VALUES:
            assert method is not None and offset is not None
            yield cls, cls.methods[method].name, offset
