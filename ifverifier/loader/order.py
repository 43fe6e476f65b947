"""The order in which classes load."""

from collections.abc import Iterable

from ifverifier.containers.classfile import ClassFile


def supertypes(cls: ClassFile) -> tuple[str, ...]:
    return (cls.super_name, *cls.interfaces) if cls.super_name else cls.interfaces


def supertypes_first(classes: Iterable[ClassFile]) -> list[ClassFile]:
    """Keeps the given order where it can.

    A cycle, or a second class of one name, is left for the checker to reject.
    """
    waiting: dict[str, ClassFile] = {}
    ordered, repeats = [], []
    for cls in classes:
        if waiting.setdefault(cls.name, cls) is not cls:
            repeats.append(cls)
    for first in list(waiting):
        path = [waiting.pop(first)] if first in waiting else []
        while path:
            needed = next((name for name in supertypes(path[-1]) if name in waiting), None)
            if needed is None:
                ordered.append(path.pop())
            else:
                path.append(waiting.pop(needed))
    return ordered + repeats
