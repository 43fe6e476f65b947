"""Refuses a source that leaves its data where rule [source] does not mark it.

    static short read() { random.nextBytes(seed, 0, 16); return 16; }    // seed is static

The rule marks the result, the arguments and `this`. Here it would protect only the number 16.
"""

from collections.abc import Iterator

from ifverifier.analyses.flow.rules.plugin import Flows
from ifverifier.certificate.format import Role
from ifverifier.containers.classfile import field_type
from ifverifier.policy import FieldKey
from ifverifier.policy.streams import READERS
from ifverifier.program.access import ACC_FINAL, ACC_STATIC
from ifverifier.program.flags import Is
from ifverifier.program.names import STRING, java_name
from ifverifier.prover.infer.copies import BUFFER, CONSTANT, Copies
from ifverifier.prover.link.body import Body
from ifverifier.prover.link.program import Program

_GIVERS = {*READERS, "java/util/Random", "org/globalplatform/SecureChannel"}


def refuse_spills(flows: Flows) -> None:
    program = flows.program
    if program.refusals or not program.rules.stated_sources:
        return
    links = (call.link for body in program.bodies for call in body.calls.values() if call.link)
    sources = dict.fromkeys(link for link in links if link.roles & Role.SOURCE)
    called = {each.provider for link in sources for each in link.implementations}
    for body in program.bodies:
        is_source = program.entries.roles.get(body.method, 0) & Role.SOURCE
        if (is_source or (program.rules.site_sources and body in called)) and not body.released:
            for reason in _spills(flows, body):
                program.refuse_method(body.method, f"it is a source, and also writes {reason}")


def _spills(flows: Flows, source: Body) -> Iterator[str]:
    program, graph = flows.program, Copies(flows, every_write=True)
    bodies = graph.follow([source])
    filled = sum(place for place, sources in graph.sources.items() if sources)
    labelled = sum(bit for key, bit in graph.fields.items() if key in flows.labels)
    filled = graph.closure(filled & ~labelled, labelled, graph.held)
    if filled & BUFFER:
        yield "the APDU buffer, which is not marked; give it the buffer as an argument"
    for key in sorted(_global_fields(program, bodies) - {*flows.labels, *program.rules.public}):
        bit = graph.fields[key]
        declared = field_type(key[2])
        is_number = not (declared.is_class or declared.dimensions)
        is_counter = is_number and graph.sources[bit] == bit | CONSTANT
        is_written = graph.held[bit] or (bit & filled and not is_counter)
        if is_written and not _only_gives(program, key):
            name = f"{java_name(key[0])}.{key[1]}"
            yield f"{name}, which is not marked; label that `secret` or `public`"


def _global_fields(program: Program, bodies: list[Body]) -> set[FieldKey]:
    """The static fields that the code uses, and the fields of the objects in those."""
    found: list[FieldKey] = []
    for use in (use for body in bodies for use in body.fields.values()):
        access = use.declaring.field_access(use.symbol.key) if use.declaring else 0
        is_fixed = access & ACC_FINAL and use.symbol.type.class_name == STRING
        if use.key and access & ACC_STATIC and not is_fixed:
            found.append(use.key)
    classes, seen = {cls.name: cls for cls in program.classes}, set()
    for key in found:
        if (cls := classes.get(field_type(key[2]).element)) and cls not in seen:
            seen.add(cls)
            related = (*cls.supertypes, *cls.subtypes)
            found += ((each.name, *field) for each in related for field in each.fields)
    return set(found)


def _only_gives(program: Program, key: FieldKey) -> bool:
    """Whether a field holds a stream, a generator or a card's engine, which only moves on."""
    name, platform = field_type(key[2]).class_name, program.hierarchy.platform
    if name is None or not program.hierarchy.is_platform(name):
        return False
    cls = program.hierarchy.find(name)
    is_giver = any(each.name in _GIVERS for each in cls.supertypes)
    return is_giver or platform.is_keyed(name) or bool(cls.flags & (Is.KEY | Is.UNKNOWN))
