"""What a source in the platform comes to. The platform calls its own methods unseen."""

from collections.abc import Iterator

from ifverifier.containers.classfile import ACC_FINAL, ACC_STATIC
from ifverifier.policy.program import Program
from ifverifier.policy.rules import MethodName

READERS = ("java/io/InputStream", "java/io/Reader", "java/io/DataInput")


def reached(program: Program, source: MethodName) -> list[MethodName]:
    """The other methods of the platform through which a source's result can come."""
    if not is_overridable(program, source):
        return []
    found = [] if program.knows(source.owner) else list(_declaring(program, source))
    owners = {above for each in (source, *found) for above in program.lineage(each.owner)}
    if source.name.startswith("read") and not owners.isdisjoint(READERS):
        found += _reads(program)
    return found


def is_overridable(program: Program, method: MethodName) -> bool:
    """Whether it is the platform's, and a class with no contract could inherit it."""
    if not program.is_platform(method.owner) or method.name.startswith("<"):
        return False
    cls = program.platform.get(method.owner)
    covered = (m for m in program.methods(method.owner) if method.covers(m.name, m.descriptor))
    is_static = all([each.access & ACC_STATIC for each in covered] or [False])
    return not (is_static or (cls and cls.access & ACC_FINAL))


def _declaring(program: Program, source: MethodName) -> Iterator[MethodName]:
    """A class with no contract may extend any that has the method, and be called through it."""
    for name in program.platform.names():
        cls = program.platform.get(name)
        other = source._replace(owner=name)
        if (
            cls
            and any(source.covers(*key) for key in cls.methods)
            and is_overridable(program, other)
        ):
            yield other


def _reads(program: Program) -> Iterator[MethodName]:
    """One stream reads another, and each way of reading may be made of another."""
    for name in program.platform.names():
        cls = program.platform.get(name) if name.startswith("java/io/") else None
        if cls and not set(program.lineage(name)).isdisjoint(READERS):
            reads = (key[0] for key in cls.methods if key[0].startswith(("read", "transferTo")))
            yield from (MethodName(name, method) for method in reads if method != "ready")
