"""Load files whose certificates are written out, so that they can say anything at all.

    Cap("a").cls("C").method("m", "(S)S", "sload_0; sreturn", "R <- v:p0")

A package's AID is its letter five times. Code has `;` between items, and signatures are as in
draft.py. In a type, `S` is a number and `L` a reference. An operand names:

    C   OwnerPIN   b.C      a class: the package's, the API's, or one of a package that it `uses`
    C.1   OwnerPIN.check    a member of that class, by its token or by its name in the API
    m   @2                  a method of the package by its offset, or a static field
    #7                      just that constant
"""

import struct
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache, cached_property
from types import SimpleNamespace

from native.draft import CONTRACT, family, node, proof_of, signature

from ifverifier.analyses.access.section import encoded as access_section
from ifverifier.analyses.flow.lattice import Label, Level
from ifverifier.analyses.flow.section import encoded
from ifverifier.analyses.flow.section.model import (
    Assumption,
    Certificate,
    FieldLabel,
    MethodCertificate,
)
from ifverifier.certificate.envelope import sealed
from ifverifier.certificate.format import Mode, Section
from ifverifier.certificate.symbols import Symbol
from ifverifier.certificate.symbols import SymbolKind as Kind
from ifverifier.containers.cap.api import api_packages
from ifverifier.containers.cap.components import MAGIC, Tag
from ifverifier.containers.cap.semantics import OPCODES, SEMANTICS, Operand
from ifverifier.containers.classfile import symbols_of

CERTIFICATE = 0xC9
INHERITED = 0xFFFF
STOP = 0x8000
_EXTERNAL = 0x8000
_KINDS = {
    "invokevirtual": Kind.VIRTUAL,
    "invokestatic": Kind.STATIC_METHOD,
    "invokespecial": Kind.STATIC_METHOD,
    "invokesuper": Kind.SUPER,
    "getfield": Kind.FIELD,
    "putfield": Kind.FIELD,
    "getstatic": Kind.STATIC_FIELD,
    "putstatic": Kind.STATIC_FIELD,
}


def u2(*numbers):
    return struct.pack(f">{len(numbers)}H", *(each & 0xFFFF for each in numbers))


def aid_of(letter):
    return letter.encode() * 5


def domain_of(letter):
    return f"{aid_of(letter).hex().upper()}/"


def payload(certificate):
    return b"IFVC" + len(certificate).to_bytes(4) + certificate


@cache
def _api():
    packages = sorted(api_packages().values(), key=lambda each: len(each.name), reverse=True)
    return {
        cls.name.rpartition("/")[2]: (package, token, cls)
        for package in packages
        for token, cls in package.classes.items()
    }


def api_symbol(text, kind=Kind.VIRTUAL):
    simple, name = text.split(".")
    package, token, cls = _api()[simple]
    table = cls.static_methods if kind == Kind.STATIC_METHOD else cls.virtual_methods
    member = int(name) if name.isdigit() else min(at for at in table if table[at][0] == name)
    return Symbol(package.aid, bytes((kind, 0x80, token, member)))


@dataclass
class _Class:
    flags: int
    extends: str | None
    interfaces: dict
    fields: int = 0
    export: bool = False
    methods: dict = field(default_factory=dict)
    """By token: a method's name, or an offset. For an interface, its outline and its claims."""
    statics: list = field(default_factory=list)
    static_fields: tuple = ()
    mapping: bytes = b""


class _Whole(SimpleNamespace):
    """What the section's encoder asks of a class."""


symbols_of.register(_Whole, lambda whole: [SimpleNamespace(number=n) for n in whole.numbers])


class Cap:
    """Unless told otherwise it assumes that a field is public, that the API keeps its contracts,
    and that any other method only returns. A package with an applet is a domain."""

    def __init__(self, letter="a", *uses, minor=1, level=Level.FAULTS, families=(), **claims):
        self.letter, self.aid, self.minor = letter, aid_of(letter), minor
        self.uses = {each.letter: each for each in uses}
        self.imports = {each.aid: 1 for each in uses}
        self.certificate = Certificate(level, families=list(map(family, families)), **claims)
        self.classes, self.methods, self.installs, self.labelled = {}, {}, [], []
        self.statics = u2(8, 0, 0, 8, 0)
        self._constants, self._calls, self._claims, self._parts = {}, {}, {}, []
        self._edits, self._whole_edits = defaultdict(list), []

    # What it declares

    def cls(self, name="C", extends="Object", implements=(), flags=0, **more):
        """`implements` maps each interface to the class's token for each of its own."""
        self.classes[name] = _Class(flags, extends, dict(implements), **more)
        return self

    def interface(self, name="I", *types, extends=(), export=True, roles=0):
        flags = 0x80 | 0x40 * ("Shareable" in extends)
        methods = {at: (each, roles) for at, each in enumerate(types)}
        self.classes[name] = _Class(flags, None, dict.fromkeys(extends), 0, export, methods)
        return self

    def method(self, name="m", type="()V", code="return", flows="R", *, at=None, **more):
        """`at` is a class and a virtual token, as in `C.1`. With no code it is abstract."""
        if at:
            owner, token = at.split(".")
            self.classes[owner].methods[int(token)] = name
        more.setdefault("static", not at)
        self.methods[name] = SimpleNamespace(type=type, code=code, flows=flows, more=more)
        return self

    def applet(self, code="return", flows="R", **more):
        self.certificate.domain = domain_of(self.letter)
        self.installs.append("install")
        return self.method("install", "(LSS)V", code, flows, **more)

    def secret(self, text="@0", label=Label.SECRET, held=None):
        self.labelled.append(text)
        self.certificate.labels.append(FieldLabel(label, node(held) if held else 0))
        return self.assumes_label(text, label, held)

    # What it assumes

    def assumes(self, text, flows="R", mode=None, released=False):
        self._claims[text] = (mode, signature(flows), released)
        return self

    def assumes_label(self, text, label, held=None):
        self._claims[text] = FieldLabel(label, node(held) if held else 0)
        return self

    def assumes_callback(self, group, flows):
        self.certificate.callbacks[group] = signature(flows)
        return self

    def with_access(self, part):
        """Its assumptions are by the operands' texts."""
        self._parts.append(part)
        return self

    def edited(self, what, edit):
        """`what` is a component's tag or a section. The edit takes its bytes; None drops it."""
        self._edits[type(what) is Section, what].append(edit)
        return self

    def setting(self, what, at, data):
        return self.edited(what, lambda old: old[:at] + data + old[at:][len(data) :])

    def whole(self, edit):
        self._whole_edits.append(edit)
        return self

    # References

    def symbol(self, text, kind=None):
        """As a floor or a book names a member of this package."""
        if text in self.methods:
            place = bytes((Kind.STATIC_METHOD, 0)) + u2([*self.methods].index(text))
            return Symbol(self.aid, place)
        return Symbol(self.aid, self._entry(kind or _field_kind(text), text))

    def _import(self, aid, major=1):
        self.imports.setdefault(aid, major)
        return _EXTERNAL | [*self.imports].index(aid) << 8

    def _reference(self, name):
        if name.isdigit():
            return int(name)
        if name in self.classes:
            earlier = [*self.classes.values()][: [*self.classes].index(name)]
            return 2 * (self.minor > 1) + sum(len(self._class(c, sized=True)) for c in earlier)
        if "." in name:
            letter, simple = name.split(".")
            exported = [n for n, cls in self.uses[letter].classes.items() if cls.export]
            return self._import(aid_of(letter)) | exported.index(simple)
        package, token, _ = _api()[name]
        return self._import(package.aid, package.major) | token

    def _entry(self, kind, text):
        if kind == Kind.CLASS:
            return bytes((kind,)) + u2(self._reference(text)) + b"\0"
        if text.startswith("@") or text in self.methods:
            offset = self._offsets[text] if text in self.methods else int(text[1:])
            return bytes((kind, 0)) + u2(offset)
        owner, _, member = text.rpartition(".")
        token = int(member) if member.isdigit() else api_symbol(text, kind).place[3]
        return bytes((kind,)) + u2(self._reference(owner)) + bytes((token,))

    def _constant(self, kind, text):
        if text.startswith("#"):
            return int(text[1:])
        return self._constants.setdefault((kind, text), len(self._constants))

    # The components

    def _class(self, cls, sized=False):
        reference = (lambda _: 0) if sized else self._reference
        data = bytes((cls.flags | len(cls.interfaces),))
        if cls.extends is None:
            return data + u2(*map(reference, cls.interfaces))
        data += u2(reference(cls.extends)) + bytes((cls.fields, 0xFF, 0))
        entries, count = [], 0
        for first in (0x80, 0):
            tokens = [at - first for at in cls.methods if (at >= 0x80) == bool(first)]
            span = range(min(tokens), max(tokens) + 1) if tokens else range(0)
            named = [cls.methods.get(at + first, INHERITED) for at in span]
            entries.insert(0, (bytes((span.start, len(span))), named))
            count = span.stop
        data += b"".join(head for head, _ in entries)
        data += u2(*(0 if sized else self._offsets.get(n, n) for _, each in entries for n in each))
        for name, tokens in cls.interfaces.items():
            data += u2(reference(name)) + bytes((len(tokens), *tokens))
        return data + ((cls.mapping or bytes(range(count))) + b"\0") * (self.minor == 3)

    def _instruction(self, item, labels, offset):
        name, *operands = item.split()
        if name == "bytes":
            return bytes.fromhex("".join(operands))
        opcode = OPCODES["invokespecial" if name == "invokesuper" else name]
        length, form = SEMANTICS[opcode].length, SEMANTICS[opcode].operand
        if form is Operand.INTERFACE_CALL:
            owner, _, member = operands[1].rpartition(".")
            token = int(member) if member.isdigit() else api_symbol(operands[1]).place[3]
            call = u2(self._constant(Kind.CLASS, owner)) + bytes((token,))
            self._calls[operands[1]] = call
            return bytes((opcode, int(operands[0]))) + call
        if form in (Operand.CONSTANT, Operand.THIS_CONSTANT):
            kind = _KINDS.get(name.partition("_")[0], Kind.CLASS)
            return bytes((opcode,)) + self._constant(kind, operands[0]).to_bytes(length - 1)
        numbers = [
            labels.get(each, offset) - offset if each.isalpha() else int(each, 0)
            for each in operands
        ]
        if form in (Operand.NUMBER, Operand.JUMP):
            return bytes((opcode,)) + numbers[0].to_bytes(length - 1, signed=True)
        return bytes((opcode,)) + (u2(*numbers) if form is Operand.CASES else bytes(numbers))

    @cached_property
    def _bodies(self):
        """Each method's header, code and labels."""
        bodies = {}
        for name, method in self.methods.items():
            labels, more = {}, method.more
            for _ in range(2):
                code = b""
                for item in filter(None, map(str.strip, (method.code or "").split(";"))):
                    if item.endswith(":"):
                        labels[item[:-1]] = len(code)
                    else:
                        code += self._instruction(item, labels, len(code))
            flags = more.get("flags", 0) | 0x40 * (method.code is None)
            stack, words, others = more.get("stack", 6), _arity(method), more.get("locals", 0)
            header = (
                (flags, stack, words, others)
                if flags & 0x80
                else (flags | stack, words << 4 | others)
            )
            bodies[name] = bytes(header), code, labels
        return bodies

    @cached_property
    def _offsets(self):
        at, offsets = (
            1 + 8 * sum(len(m.more.get("handlers", ())) for m in self.methods.values()),
            {},
        )
        for name, (header, code, _) in self._bodies.items():
            offsets[name], at = at, at + len(header) + len(code)
        return offsets

    def _method_component(self):
        """A handler is three labels or offsets, a class or None, and then STOP if it has that."""
        rows = []
        for name, (header, _, labels) in self._bodies.items():
            first = self._offsets[name] + len(header)
            for *places, caught, stop in (
                (*each, 0)[:5] for each in self.methods[name].more.get("handlers", ())
            ):
                start, end, target = (first + labels.get(each, each) for each in places)
                index = self._constant(Kind.CLASS, caught) if caught else 0
                rows.append(u2(start, end - start | stop, target, index))
        bodies = (header + code for header, code, _ in self._bodies.values())
        return bytes((len(rows),)) + b"".join((*rows, *bodies))

    def _export_component(self):
        rows = [
            u2(self._reference(name))
            + bytes((len(cls.static_fields), len(cls.statics)))
            + u2(*cls.static_fields, *(self._offsets.get(each, each) for each in cls.statics))
            for name, cls in self.classes.items()
            if cls.export
        ]
        return bytes((len(rows),)) + b"".join(rows) if rows else None

    # The certificate

    def _outline(self, abstract):
        def row(offset, type, static, numbers):
            parameters, _, result = type[1:].partition(")")
            said = sum((each == "S") << at for at, each in enumerate(parameters))
            head = bytes(("VSIL".index(result) | 4 * static, len(parameters)))
            return u2(offset) + head + u2(said if numbers is None else numbers)

        rows = [
            row(self._offsets[name], each.type, each.more["static"], each.more.get("numbers"))
            for name, each in self.methods.items()
        ]
        rows += (row(0, type, False, None) for type, _ in abstract)
        data = u2(len(self.methods), len(rows)) + b"".join(rows)
        data += u2(len(self._calls)) + b"".join(self._calls.values()) + u2(len(self.labelled))
        data += b"".join(self.symbol(each).place for each in self.labelled)
        return data + bytes(len(c.methods) for c in self.classes.values() if c.extends is None)

    def _numbers(self):
        """The kind and the text of each constant, by its number in the certificate."""
        return dict(enumerate((*self._constants, *((Kind.VIRTUAL, t) for t in self._calls)), 1))

    def _assumption(self, kind, text, claim=None):
        is_api = text.partition(".")[0] in _api().keys() - self.classes.keys()
        usual = (None, CONTRACT if is_api else signature("R"), False)
        mode, flows, released = claim or self._claims.get(text, usual)
        usual_mode = Mode.VIRTUAL if kind == Kind.VIRTUAL else Mode.EXACT
        return Assumption(usual_mode if mode is None else mode, flows, released)

    def _flow_section(self, abstract):
        certificate, shapes = self.certificate, []
        for number, (kind, text) in self._numbers().items():
            if kind in (Kind.FIELD, Kind.STATIC_FIELD):
                certificate.fields[number] = self._claims.get(text, FieldLabel())
            elif kind != Kind.CLASS:
                certificate.assumptions[number] = self._assumption(kind, text)
        for name, method in self.methods.items():
            (_, code, labels), more, arity = self._bodies[name], method.more, _arity(method)
            said = {key: more[key] for key in _PROOF & more.keys()}
            claims = MethodCertificate(signature(method.flows), more.get("roles", 0))
            claims.proof, claims.ports = proof_of(arity, labels, **said), more.get("ports", 0)
            for at, (mode, flows, released) in more.get("sites", {}).items():
                claims.sites[labels[at]] = Assumption(mode, signature(flows), released)
            certificate.methods.append(claims)
            locals_, handlers = arity + more.get("locals", 0), more.get("handlers", ())
            shape = SimpleNamespace(size=len(code), max_locals=locals_, handlers=handlers)
            shapes.append(SimpleNamespace(code=shape if code else None, arity=arity))
        for _, roles in abstract:
            certificate.methods.append(MethodCertificate(signature(""), roles))
            shapes.append(SimpleNamespace(code=None))
        return encoded(_Whole(methods=shapes, numbers=self._numbers()), certificate)

    def _sealed(self):
        abstract = [m for c in self.classes.values() if not c.extends for m in c.methods.values()]
        sections = {Section.FLOW: self._flow_section(abstract)}
        for part in self._parts:
            said = part.assumptions
            part.assumptions = {n: said[t] for n, (_, t) in self._numbers().items() if t in said}
            sections[Section.ACCESS] = access_section(self._parts)
        sections[Section.PACKAGE] = self._outline(abstract)
        return sealed(self._applied(sections, True))

    def _applied(self, parts, are_sections):
        for (is_section, what), edits in self._edits.items():
            for edit in edits if is_section == are_sections else ():
                parts[what] = edit(parts.get(what))
        return {what: data for what, data in parts.items() if data is not None}

    @cached_property
    def components(self):
        self._constant(Kind.CLASS, "Object")  # To a handler, constant 0 means every class.
        methods = self._method_component()
        classes = b"".join(map(self._class, self.classes.values()))
        pool = b"".join(self._entry(*each) for each in self._constants)
        installs = [bytes((6,)) + self.aid + b"\1" + u2(self._offsets[m]) for m in self.installs]
        certificate, exports = payload(self._sealed()), self._export_component()
        imports = [bytes((0, major, len(aid))) + aid for aid, major in self.imports.items()]
        components = {
            Tag.Header: MAGIC + bytes((self.minor, 2, 0, 0, 1, len(self.aid))) + self.aid,
            Tag.Import: bytes((len(imports),)) + b"".join(imports),
            Tag.Applet: bytes((len(installs),)) + b"".join(installs) if installs else None,
            Tag.Class: u2(0) * (self.minor > 1) + classes,
            Tag.Method: methods,
            Tag.StaticField: self.statics,
            Tag.Export: exports,
            Tag.ConstantPool: u2(len(self._constants)) + pool,
            CERTIFICATE: certificate,
        }
        return self._applied(components, False)

    @cached_property
    def data(self):
        data = b"".join(bytes((t,)) + u2(len(info)) + info for t, info in self.components.items())
        for edit in self._whole_edits:
            data = edit(data)
        return data


_PROOF = {"frames", "opens", "places", "private", "catch", "followed"}


def _arity(method):
    return method.type.index(")") - method.more["static"]


def _field_kind(text):
    return Kind.STATIC_FIELD if text.startswith("@") else Kind.FIELD
