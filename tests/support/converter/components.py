"""Writes the components of one package, as the Java Card VM's specification has them."""

from dataclasses import dataclass
from itertools import pairwise
from struct import pack

from ifverifier.containers.classfile import Method, field_type, method_type
from ifverifier.program.access import ACC_ABSTRACT, ACC_FINAL, ACC_INTERFACE, ACC_PUBLIC, ACC_STATIC
from support.converter import tokens as t
from support.converter.code import Code, argument_words, header
from support.converter.statics import TYPES, Statics
from support.converter.tokens import NO_TOKEN, PACKAGE_TOKEN, key_of, token_of

TAGS = {
    "Header": 1, "Directory": 2, "Import": 4, "Applet": 3, "Class": 6, "Method": 7,
    "StaticField": 8, "Export": 10, "ConstantPool": 5, "RefLocation": 9, "Descriptor": 11,
    "Debug": 12,
}  # fmt: skip
_NONE = 0xFFFF


@dataclass
class Placed:
    method: Method
    code: Code | None
    header: bytes
    offset: int = 0
    first_handler: int = 0

    @property
    def bytecode(self):
        return self.code.bytecode if self.code else b""

    @property
    def handlers(self):
        return self.code.handlers if self.code else []


def _counted(items, size=1):
    items = list(items)
    return len(items).to_bytes(size) + b"".join(items)


def _short(text):
    return bytes((len(text),)) + text


def _shorts(numbers):
    return b"".join(each.to_bytes(2) for each in numbers)


class Writer:
    def __init__(self, tokens, package):
        self._tokens, self._package, self._files = tokens, package, tokens.own[package]
        self.pool, self._applets = t.Pool(tokens, package), tokens.applets(package)
        self._statics = Statics(self._files, not self._applets)
        self._methods = {file.name: self._methods_of(file) for file in self._files}
        self._method_info, self._indices = self._place_methods()
        self._offsets, self._types = {}, {}
        self._classes(1)
        self._descriptor()  # These name classes that no code does, and so add imports.

    def components(self, debug, descriptor):
        """Format 2.1, or 2.2 with a Debug component."""
        minor, exports = 1 + debug, self._tokens.packages[self._package]
        flags = self._has_int() | 2 * bool(exports.classes) | 4 * bool(self._applets)
        head = b"\xde\xca\xff\xed" + bytes((minor, 2, flags)) + _package_info(exports)
        infos = {
            "Header": head + _short(self._package.encode()) * debug,
            "Import": _counted(_package_info(self._tokens.packages[n]) for n in self.pool.imports),
            "Applet": self._applets and _counted(map(self._applet, self._applets)),
            "Class": self._classes(minor),
            "Method": self._method_info,
            "StaticField": self._statics.info,
            "Export": exports.classes and _counted(map(self._export, exports.classes.values())),
            "ConstantPool": _counted(map(self._constant, self.pool.constants), 2),
            "RefLocation": self._locations(1) + self._locations(2),
            "Descriptor": descriptor and self._descriptor(),
            "Debug": debug and self._debug(),
        }
        sizes = {TAGS[name]: len(info or b"") for name, info in infos.items()}
        sizes[TAGS["Directory"]] = 31 + 2 * debug
        counts = bytes((len(self.pool.imports), len(self._applets), 0))
        listed = _shorts(sizes[tag] for tag in range(1, 12 + debug))
        infos["Directory"] = listed + self._statics.summary + counts
        present = (name for name in TAGS if infos[name])
        return {name: pack(">BH", TAGS[name], len(infos[name])) + infos[name] for name in present}

    def _has_int(self):
        placed = [each for methods in self._methods.values() for each in methods.values()]
        types = [each.type for file in self._files for each in file.fields if not each.is_constant]
        types += (
            t for each in placed for t in (*each.method.type.parameters, each.method.type.result)
        )
        has_type = any(each.element == "int" for each in types)
        return has_type or any(each.code.has_int for each in placed if each.code)

    # Methods

    def _methods_of(self, file):
        """With an abstract one for each that an interface promises, and the class lacks."""
        cls = self._tokens.classes[file.name]
        methods = {key_of(each): each for each in file.methods if each.name != "<clinit>"}
        inherited = {} if cls.is_interface else self._tokens.find(cls.superclass).virtual_methods
        for token, key in cls.virtual_methods.items():
            if token not in inherited:
                methods.setdefault(key, Method(ACC_PUBLIC | ACC_ABSTRACT, *key, None))
        placed = {}
        for key, method in methods.items():
            code = Code(self.pool, file, method) if method.code else None
            head = code.header if code else header(0, argument_words(method), 0, 0x40)
            placed[key] = Placed(method, code, head)
        return placed

    def _place_methods(self):
        classes = (file for file in self._files if not file.access & ACC_INTERFACE)
        every = [each for file in classes for each in self._methods[file.name].values()]
        count = sum(len(each.handlers) for each in every)
        table, bodies, indices = bytes((count,)), b"", []
        for each in every:
            each.offset, each.first_handler = 1 + 8 * count + len(bodies), len(table) // 8
            start = each.offset + len(each.header)
            for at, (first, end, target, caught) in enumerate(each.handlers):
                stops = not any(a < end and first < b for a, b, *_ in each.handlers[at + 1 :])
                table += _shorts((start + first, stops << 15 | end - first, start + target, caught))
                indices += [(len(table) - 2, 2)] * bool(caught)
            indices += ((start + at, size) for at, size in (each.code.indices if each.code else ()))
            bodies += each.header + each.bytecode
        return table + bodies, sorted(indices)

    def _locations(self, size):
        offsets = (at for at, each in self._indices if each == size)
        steps = (divmod(at - before, 255) for before, at in pairwise((0, *offsets)))
        data = b"".join(b"\xff" * whole + bytes((rest,)) for whole, rest in steps)
        return len(data).to_bytes(2) + data

    def _applet(self, file):
        aid = t.aid_of(self._package) + bytes((1 + self._applets.index(file),))
        return _short(aid) + self._methods[file.name][t.INSTALL].offset.to_bytes(2)

    # Classes and constants

    def _reference(self, name):
        return (self.pool.external(name) or self._offsets[name]).to_bytes(2)

    def _classes(self, minor):
        data = bytes(2 * (minor > 1))
        for file in self._files:
            cls, self._offsets[file.name] = self._tokens.classes[file.name], len(data)
            faces = self._interfaces(cls)
            is_shareable = self._tokens.is_shareable(cls.name)
            data += bytes((0x80 * cls.is_interface | 0x40 * is_shareable | len(faces),))
            data += b"".join(map(self._reference, faces)) if cls.is_interface else self._class(cls)
        return data

    def _interfaces(self, cls):
        inherited = self._tokens.find(cls.superclass).interfaces
        return [each for each in cls.interfaces if each not in inherited]

    def _class(self, cls):
        types = {token: field_type(key[1]) for token, key in cls.instance_fields.items()}
        references = [token for token, each in types.items() if each.is_reference]
        fields = sum(map(t.words, types.values())), min(references, default=0xFF), len(references)
        ranges, tables = [], b""
        for first in (0, PACKAGE_TOKEN):
            every = [each for each in cls.virtual_methods if first <= each < first + PACKAGE_TOKEN]
            own = (each for each in every if cls.virtual_methods[each] in self._methods[cls.name])
            tokens = range(min(own, default=first + len(every)), first + len(every))
            ranges += (tokens.start - first, len(tokens))
            tables += _shorts(self._selected(cls, cls.virtual_methods[each]) for each in tokens)
        for name in self._interfaces(cls):
            keys = (key for _, key in sorted(self._tokens.find(name).virtual_methods.items()))
            tables += self._reference(name)
            tables += _short(bytes(token_of(cls.virtual_methods, key) for key in keys))
        return self._reference(cls.superclass) + bytes((*fields, *ranges)) + tables

    def _selected(self, cls, key):
        for each in self._tokens.chain(cls.name):
            if each.name not in self._methods:
                break
            if key in self._methods[each.name]:
                return self._methods[each.name][key].offset
        return _NONE

    def _export(self, cls):
        fields = [self._statics.offsets[cls.name, key] for key in cls.static_fields.values()]
        methods = [self._methods[cls.name][key].offset for key in cls.static_methods.values()]
        counts = bytes((len(fields), len(methods)))
        return self._reference(cls.name) + counts + _shorts(fields + methods)

    def _constant(self, constant):
        tag, name, key = constant
        cls, is_own = self._tokens.find(name), name in self._methods
        if is_own and tag == t.STATIC_FIELD:
            return pack(">BxH", tag, self._statics.offsets[name, key])
        if is_own and tag == t.STATIC_METHOD:
            return pack(">BxH", tag, self._methods[name][key].offset)
        table = {
            t.CLASS: {0: None},
            t.FIELD: cls.instance_fields,
            t.STATIC_FIELD: cls.static_fields,
            t.STATIC_METHOD: cls.static_methods,
        }.get(tag, cls.virtual_methods)
        return bytes((tag,)) + self._reference(name) + bytes((token_of(table, key),))

    # What a card does not need

    def _type(self, descriptor):
        """Its offset in the Descriptor component."""
        if descriptor[0] == "(":
            parameters, result = method_type(descriptor)
            types = (*parameters, result)
        else:
            types = (field_type(descriptor),)
        digits = ""
        for each in types:
            t.words(each)
            kind = 6 if each.is_class else TYPES.get(each.element, 1)
            digits += f"{kind + 8 * each.dimensions:x}"
            digits += self._reference(each.element).hex() if each.is_class else ""
        data = bytes((len(digits),)) + bytes.fromhex(digits + "0" * (len(digits) % 2))
        start = 2 + 2 * len(self.pool.constants)
        return self._types.setdefault(data, start + sum(map(len, self._types)))

    def _descriptor(self):
        self._types = {}
        classes = _counted(map(self._described_class, self._files))
        types = (self._type(key[1]) if key else _NONE for _, _, key in self.pool.constants)
        return classes + _counted((each.to_bytes(2) for each in types), 2) + b"".join(self._types)

    def _described_class(self, file):
        cls = self._tokens.classes[file.name]
        exported = self._tokens.packages[self._package].classes.values()
        public = (
            self._tokens.classes[each.name] for each in self._files if each.access & ACC_PUBLIC
        )
        token = token_of(
            dict(enumerate([*exported, *(c for c in public if c not in exported)])), cls
        )
        access = file.access & (ACC_PUBLIC | ACC_FINAL) | 0x40 * cls.is_interface
        access |= 0x80 * bool(file.access & ACC_ABSTRACT)
        faces = [] if cls.is_interface else self._interfaces(cls)
        fields = [self._described_field(cls, each) for each in file.fields if not each.is_constant]
        methods = [self._described_method(cls, each) for each in self._methods[cls.name].values()]
        head = bytes((NO_TOKEN if token is None else token, access)) + self._reference(cls.name)
        head += pack(">BHH", len(faces), len(fields), len(methods))
        return b"".join((head, *map(self._reference, faces), *fields, *methods))

    def _described_field(self, cls, field):
        key, is_static = key_of(field), field.access & ACC_STATIC
        token = token_of(cls.static_fields if is_static else cls.instance_fields, key)
        place = self._constant((t.STATIC_FIELD if is_static else t.FIELD, cls.name, key))[1:]
        spelt = self._type(key[1]) if field.type.is_reference else 0x8000 | TYPES[str(field.type)]
        return pack(">BB3sH", NO_TOKEN if token is None else token, field.access & 31, place, spelt)

    def _described_method(self, cls, placed):
        method, key = placed.method, key_of(placed.method)
        token = token_of(cls.virtual_methods if t.is_virtual(method) else cls.static_methods, key)
        access = method.access & 31 | 0x40 * (not placed.code) | 0x80 * (method.name == "<init>")
        handlers = len(placed.handlers), placed.first_handler * bool(placed.handlers)
        numbers = placed.offset, self._type(key[1]), len(placed.bytecode), *handlers
        return bytes((NO_TOKEN if token is None else token, access)) + _shorts(numbers)

    def _debug(self):
        strings = {}

        def string(text):
            return strings.setdefault(text, len(strings))

        def full(name):
            return f"{t.package_of(name)}/{name.rpartition('/')[2]}"

        def spelt(descriptor):
            for name in self._tokens.files:
                descriptor = descriptor.replace(f"L{name};", f"L{full(name)};")
            return string(descriptor)

        def field_row(cls, field):
            place = token_of(cls.instance_fields, key_of(field)) or 0
            place = self._statics.offsets.get((cls.name, key_of(field)), place)
            return _shorts(
                (string(field.name), spelt(field.descriptor), field.access & 31, 0, place)
            )

        def method_row(placed):
            method, code = placed.method, placed.code
            variables = [
                bytes((slot,)) + _shorts((string(name), spelt(descriptor), start, end - start))
                for slot, name, descriptor, start, end in (code.variables() if code else ())
            ]
            lines = list(map(_shorts, code.lines())) if code else []
            access, offset = method.access & (31 | ACC_ABSTRACT), placed.offset * bool(code)
            head = _shorts((string(method.name), spelt(method.descriptor), access, offset))
            head += pack(
                ">B3H",
                len(placed.header) * bool(code),
                len(placed.bytecode),
                len(variables),
                len(lines),
            )
            return b"".join((head, *variables, *lines))

        def class_row(file):
            cls, methods = self._tokens.classes[file.name], self._methods[file.name].values()
            names = string(full(file.name)), file.access & 0x611, self._offsets[file.name]
            names += string(full(file.super_name)), string(file.source_file or "")
            head = _shorts(names) + pack(
                ">BHH", len(file.interfaces), len(file.fields), len(methods)
            )
            head += _shorts(string(full(each)) for each in file.interfaces)
            fields = (field_row(cls, each) for each in file.fields)
            return b"".join((head, *fields, *map(method_row, methods)))

        body = string(self._package).to_bytes(2) + _counted(map(class_row, self._files), 2)
        texts = (each.encode() for each in strings)
        return _counted((len(each).to_bytes(2) + each for each in texts), 2) + body


def _package_info(package):
    return bytes((0, package.major)) + _short(package.aid)
