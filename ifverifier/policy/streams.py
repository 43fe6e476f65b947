"""What a source in the platform comes to. The platform calls its own methods unseen."""

from collections.abc import Iterator

from ifverifier.policy.lookup import Lookup
from ifverifier.policy.rules import MethodName
from ifverifier.program.access import ACC_FINAL, ACC_STATIC

READERS = ("java/io/InputStream", "java/io/Reader", "java/io/DataInput")
_SAME_DATA = {
    "javacard/framework/APDU": ("getBuffer", "getCurrentAPDUBuffer"),
    "javacardx/crypto/Cipher": ("update", "doFinal"),
    "javacard/security/MessageDigest": ("doFinal", "doIntermediateMessageDigest"),
    "javacard/security/RandomData": ("generateData", "nextBytes"),
    "javacard/security/Signature": ("sign", "signPreComputedHash"),
    "javacardx/security/derivation/DerivationFunction": ("nextBytes", "lastBytes"),
    "javax/crypto/Cipher": ("update", "doFinal"),
}
"""For a class, the methods that give the same data in another way. Naming one names them all."""


def reached(lookup: Lookup, source: MethodName) -> list[MethodName]:
    """The other methods of the platform through which a source's result can come."""
    siblings = [
        MethodName(owner, name)
        for owner in lookup.lineage(source.owner)
        if lookup.is_platform(source.owner) and source.name in _SAME_DATA.get(owner, ())
        for name in _SAME_DATA[owner]
        if name != source.name
    ]
    if not is_overridable(lookup, source):
        return siblings
    found = [] if lookup.knows(source.owner) else list(_declaring(lookup, source))
    owners = {above for each in (source, *found) for above in lookup.lineage(each.owner)}
    if source.name.startswith("read") and not owners.isdisjoint(READERS):
        found += _reads(lookup)
    return siblings + found


def is_overridable(lookup: Lookup, method: MethodName) -> bool:
    """Whether it is the platform's, and a class with no contract could inherit it."""
    if not lookup.is_platform(method.owner) or method.name.startswith("<"):
        return False
    cls = lookup.platform.get(method.owner)
    covered = (m for m in lookup.methods(method.owner) if method.covers(m.name, m.descriptor))
    is_static = all([each.access & ACC_STATIC for each in covered] or [False])
    return not (is_static or (cls and cls.access & ACC_FINAL))


def _declaring(lookup: Lookup, source: MethodName) -> Iterator[MethodName]:
    """A class with no contract may extend any that has the method, and be called through it."""
    for name in lookup.platform.names():
        cls = lookup.platform.get(name)
        other = source._replace(owner=name)
        if (
            cls
            and any(source.covers(*key) for key in cls.methods)
            and is_overridable(lookup, other)
        ):
            yield other


def _reads(lookup: Lookup) -> Iterator[MethodName]:
    """One stream reads another, and each way of reading may be made of another."""
    for name in lookup.platform.names():
        cls = lookup.platform.get(name) if name.startswith("java/io/") else None
        if cls and not set(lookup.lineage(name)).isdisjoint(READERS):
            reads = (key[0] for key in cls.methods if key[0].startswith(("read", "transferTo")))
            yield from (MethodName(name, method) for method in reads if method != "ready")
    yield MethodName("java/io/BufferedReader", "lines")
