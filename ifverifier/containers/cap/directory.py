"""The Directory component, which repeats the size of every other."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from .components import FIRST_CUSTOM, OFF_CARD, Components, Tag
from .cursor import Malformed

_LAST_TAG = {1: Tag.Descriptor, 2: Tag.Debug, 3: Tag.StaticResources}
"""By the format's minor version."""


class Custom(NamedTuple):
    size: int
    aid: bytes


@dataclass
class Directory:
    sizes: dict[Tag, int]
    statics: tuple[int, ...]
    """The size of the image, the number of arrays that are initialised, and their bytes."""
    imports: int
    applets: int
    customs: dict[int, Custom]
    """By tag."""

    @staticmethod
    def read(components: Components, minor: int) -> "Directory":
        cursor = components.cursor(Tag.Directory)
        tags = [tag for tag in sorted(Tag) if tag <= _LAST_TAG[minor]]
        sizes = {tag: int.from_bytes(cursor.take(_width(tag))) for tag in tags}
        directory = Directory(sizes, cursor.many(3, cursor.u2), cursor.u1(), cursor.u1(), {})
        for _ in range(cursor.u1()):
            tag = cursor.u1()
            if tag < FIRST_CUSTOM or tag in directory.customs:
                raise cursor.fault(f"lists a custom component with the tag {tag}")
            directory.customs[tag] = Custom(cursor.u2(), cursor.aid())
        cursor.finish()
        return directory

    def copy(self) -> "Directory":
        return replace(self, sizes=dict(self.sizes), customs=dict(self.customs))

    def check(self, components: Components) -> None:
        """A loader may have left out what a card does not need, but nothing else."""
        listed: dict[int, int] = {tag: each.size for tag, each in self.customs.items()}
        listed |= {int(tag): size for tag, size in self.sizes.items()}
        for tag in sorted({*listed, *components.infos}):
            info, is_custom = components.infos.get(tag), tag >= FIRST_CUSTOM
            name = f"custom component {tag}" if is_custom else f"the {Tag(tag).name} component"
            if info is None and listed[tag] and not is_custom and tag not in OFF_CARD:
                raise Malformed(f"{name} is missing, though the Directory component lists it")
            if info is not None and len(info) != listed.get(tag):
                raise Malformed(f"{name} does not have the size that the Directory component gives")

    def encoded(self) -> bytes:
        data = b"".join(size.to_bytes(_width(tag)) for tag, size in self.sizes.items())
        data += b"".join(each.to_bytes(2) for each in self.statics)
        data += bytes((self.imports, self.applets, len(self.customs)))
        for tag, (size, aid) in self.customs.items():
            data += bytes((tag,)) + size.to_bytes(2) + bytes((len(aid),)) + aid
        return data


def _width(tag: Tag) -> int:
    return 4 if tag is Tag.StaticResources else 2
