"""Whether annotated classes fit a device. Only the checker knows how many values it must hold."""

from collections.abc import Iterable, Iterator

from ifverifier.containers.cap import Package, packages_of
from ifverifier.containers.classfile import ClassFile
from ifverifier.images.cap.contracts import cap_contracts
from ifverifier.images.statuses import Status
from ifverifier.loader.checker import CapChecker, HostChecker
from ifverifier.loader.order import supertypes_first


def crowded_methods(classes: Iterable[ClassFile]) -> Iterator[tuple[ClassFile, str, int]]:
    """The first method of each class that has too many values in flight, and the offset there."""
    classes = list(classes)
    if packages := packages_of(classes):
        yield from _in_packages(packages)
        return
    checker = HostChecker(small=True)
    for cls in supertypes_first(classes):
        status, method, offset, *_ = checker.load(cls.data)
        if status is Status.TOO_MANY_VALUES:
            assert method is not None and offset is not None
            yield cls, cls.methods[method].name, offset


def _in_packages(packages: list[Package]) -> Iterator[tuple[ClassFile, str, int]]:
    vendors = {each.aid: each for package in packages for each in package.vendors}
    checker = CapChecker(contracts=cap_contracts(vendors.values()), small=True)
    for package in packages:
        status, position, offset, *_ = checker.load(package.load_file)
        if status is Status.TOO_MANY_VALUES:
            assert position is not None and offset is not None
            cls, method = package.members[position]
            yield cls, method.name, offset
