"""Gives each class and member its token, and each package its constant pool."""

from hashlib import sha256

from ifverifier.containers.cap.api import api_packages
from ifverifier.containers.cap.exports import ExportedClass, Exports
from ifverifier.program.access import (
    ACC_INTERFACE,
    ACC_NATIVE,
    ACC_PRIVATE,
    ACC_PROTECTED,
    ACC_PUBLIC,
    ACC_STATIC,
)

UNNAMED = "unnamed"
"""The package that classes in none are put in."""
OBJECT, SHAREABLE = "java/lang/Object", "javacard/framework/Shareable"
APPLET = "javacard/framework/Applet"
INSTALL = ("install", "([BSB)V")
VISIBLE = ACC_PUBLIC | ACC_PROTECTED
PACKAGE_TOKEN, NO_TOKEN = 0x80, 0xFF
CLASS, FIELD, VIRTUAL, SUPER, STATIC_FIELD, STATIC_METHOD = range(1, 7)


class Unconvertible(Exception):
    """The classes use something that a card lacks."""


def aid_of(package):
    return b"\xf0" + sha256(package.encode()).digest()[:5]


def package_of(name):
    return name.rpartition("/")[0] or UNNAMED


def key_of(member):
    return member.name, member.descriptor


def words(declared):
    if declared.dimensions > 1 or declared.element in ("char", "long", "float", "double"):
        raise Unconvertible(f"a card has no {declared}")
    return 1 if declared.is_reference else {"void": 0, "int": 2}.get(declared.element, 1)


def token_of(table, key):
    return next((token for token, each in table.items() if each == key), None)


def is_virtual(method):
    return not method.access & (ACC_STATIC | ACC_PRIVATE) and method.name != "<init>"


class Tokens:
    def __init__(self, files):
        self.files = files
        self.packages = {each.name: each for each in api_packages().values()}
        self.classes = {c.name: c for each in self.packages.values() for c in each.classes.values()}
        self.own = {}
        """The classes of each package that is converted: interfaces first, and supertypes first."""
        for name in files:
            self.find(name)
        for name, own in self.own.items():
            own.sort(key=lambda file: not file.access & ACC_INTERFACE)
            exported = [self.classes[file.name] for file in own if self._is_exported(file)]
            self.packages[name] = Exports(name, aid_of(name), 1, dict(enumerate(exported)))

    def find(self, name):
        if name not in self.classes:
            if name not in self.files:
                raise Unconvertible(f"a card has no {name}")
            self.classes[name] = self._number(self.files[name])
            self.own.setdefault(package_of(name), []).append(self.files[name])
        return self.classes[name]

    def chain(self, name):
        while name:
            yield (cls := self.find(name))
            name = cls.superclass

    def is_shareable(self, name):
        return SHAREABLE in (name, *self.find(name).interfaces)

    def is_public(self, cls):
        return cls in self.packages[package_of(cls.name)].classes.values()

    def applets(self, package):
        return [
            file
            for file in self.own[package]
            if INSTALL in map(key_of, file.methods)
            and any(each.name == APPLET for each in self.chain(file.name))
        ]

    def declared(self, name, key):
        """The nearest class that declares a member; and the member, if the class is converted."""
        for cls in self.chain(name):
            if file := self.files.get(cls.name):
                members = (each for each in (*file.fields, *file.methods) if key_of(each) == key)
                if member := next(members, None):
                    return cls, member
            elif any(key in table.values() for table in _tables(cls)):
                return cls, None
        return None, None

    def _is_exported(self, file):
        is_service = file.access & ACC_INTERFACE and self.is_shareable(file.name)
        return file.access & ACC_PUBLIC and (is_service or not self.applets(package_of(file.name)))

    def _number(self, file):
        above, faces = self.find(file.super_name), list(map(self.find, file.interfaces))
        names = (name for each in faces for name in (*each.interfaces, each.name))
        every = tuple(dict.fromkeys((*above.interfaces, *names)))
        cls = ExportedClass(file.name, bool(file.access & ACC_INTERFACE), above.name, every)
        promised = [key for each in faces for _, key in sorted(each.virtual_methods.items())]
        if any(m.access & ACC_NATIVE or (cls.is_interface and m.code) for m in file.methods):
            raise Unconvertible(f"{file.name} has a native method, or is an interface with code")
        if cls.is_interface:
            keys = dict.fromkeys((*promised, *map(key_of, file.methods)))
            cls.virtual_methods = dict(enumerate(keys))
            return cls
        is_near = package_of(above.name) == package_of(file.name)
        inherited = above.virtual_methods.items()
        cls.virtual_methods = {at: key for at, key in inherited if at < PACKAGE_TOKEN or is_near}
        for method in filter(is_virtual, file.methods):
            _add_virtual(cls.virtual_methods, key_of(method), bool(method.access & VISIBLE))
        for key in promised:
            _add_virtual(cls.virtual_methods, key, True)
        offered = (m for m in file.methods if m.access & VISIBLE and not is_virtual(m))
        cls.static_methods = dict(enumerate(map(key_of, offered)))
        statics = [f for f in file.fields if f.access & ACC_STATIC and not f.is_constant]
        cls.static_fields = dict(enumerate(key_of(f) for f in statics if f.access & VISIBLE))
        token = 0
        for field in sorted((f for f in file.fields if not f.access & ACC_STATIC), key=_rank):
            cls.instance_fields[token] = key_of(field)
            token += words(field.type)
        return cls


def _tables(cls):
    return cls.virtual_methods, cls.static_methods, cls.instance_fields, cls.static_fields


def _rank(field):
    """The references lie together, and what other packages see comes first."""
    is_hidden = not field.access & VISIBLE
    return is_hidden, field.type.is_reference != is_hidden


def _add_virtual(table, key, is_visible):
    token = token_of(table, key)
    if token is None:
        alike = sum((each < PACKAGE_TOKEN) == is_visible for each in table)
        table[alike + PACKAGE_TOKEN * (not is_visible)] = key
    elif is_visible and token >= PACKAGE_TOKEN:
        raise Unconvertible(f"{key[0]} is public, and overrides a method that is not")


class Pool:
    """Each constant is its tag, a class's name and a member's key, until offsets are known."""

    def __init__(self, tokens, package):
        self.tokens, self.package = tokens, package
        self.imports, self.constants = [], []
        self.cls(OBJECT)  # A handler could not name the first constant.

    def external(self, name):
        """The reference to a class of another package. None for one of this."""
        cls, package = self.tokens.find(name), package_of(name)
        if package == self.package:
            return None
        token = token_of(self.tokens.packages[package].classes, cls)
        if token is None:
            raise Unconvertible(f"{name} is not exported")
        if package not in self.imports:
            self.imports.append(package)
        return 0x8000 | self.imports.index(package) << 8 | token

    def cls(self, name):
        return self._add(CLASS, name, None)

    def field(self, symbol, is_static):
        cls, _ = self.tokens.declared(symbol.owner.name, symbol.key)
        if cls is None:
            raise Unconvertible(f"a card has no field {symbol.name}")
        return self._add(STATIC_FIELD if is_static else FIELD, cls.name, symbol.key)

    def method(self, symbol, caller, mnemonic):
        named, key = self.tokens.find(symbol.owner.name), symbol.key
        cls, method = self.tokens.declared(named.name, key)
        if cls and (not is_virtual(method) if method else key in cls.static_methods.values()):
            return self._add(STATIC_METHOD, cls.name, key)
        if key not in named.virtual_methods.values():
            raise Unconvertible(f"a card has no method {symbol.name}")
        if mnemonic == "invokespecial":
            return self._add(SUPER, caller, key)
        is_seen = cls and (package_of(cls.name) == self.package or self.tokens.is_public(cls))
        return self._add(VIRTUAL, (cls if is_seen else named).name, key)

    def _add(self, *constant):
        self.external(constant[1])
        if constant not in self.constants:
            self.constants.append(constant)
        return self.constants.index(constant)
