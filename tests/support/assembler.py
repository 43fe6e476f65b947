"""A small class-file assembler, for bytecode that javac never writes.

    cls = Assembler("p/A")
    cls.field("x", "I", ACC_STATIC)
    cls.method("m", "(I)V", ["top:", "iload 0", "ifne top", "return"], ACC_PUBLIC | ACC_STATIC)
    data = cls.assemble()

An item of code is a label (`"top:"`), raw bytes, or an instruction: a mnemonic and its operands,
as one string or as a tuple.

    iinc 1 -1                       `wide` is added when an operand needs it
    ldc 5, ("ldc", "text")          also a float; `ldc2_w` takes a long or a double
    getfield p/A x I                and the other field and invoke instructions
    new p/A                         and anewarray, checkcast, instanceof
    newarray byte
    multianewarray [[I 2
    tableswitch default 0 a b c     the default, the lowest key, and a label for each key
    lookupswitch default 1 a 9 b    the default, and pairs of key and label
    ("ldc_w", Index(7))             any constant by its index, as `invokedynamic` needs

Nothing is checked, so invalid classes can be made too. Version 49 needs no stack maps.
"""

import re
import struct
from pathlib import Path

from ifverifier.containers.classfile import (
    ACC_PUBLIC,
    ACC_STATIC,
    MNEMONICS,
    Tag,
    encode_name,
    parameters,
)

ACC_SUPER = 0x20
_ARRAY_TYPES = ("boolean", "char", "float", "double", "byte", "short", "int", "long")


class Index(int):
    """An operand that is already a constant's index."""


def u2(*numbers):
    return struct.pack(f">{len(numbers)}H", *numbers)


def table(rows):
    return u2(len(rows)) + b"".join(rows)


class PoolBuilder:
    """Each method returns the Index of a constant, which it adds if it is new."""

    def __init__(self):
        self.count = 1
        self._indices = {}

    def add(self, tag, body):
        constant = bytes([tag]) + body
        if constant not in self._indices:
            self._indices[constant] = Index(self.count)
            self.count += 2 if tag in (Tag.LONG, Tag.DOUBLE) else 1
        return self._indices[constant]

    def utf8(self, text):
        data = text if isinstance(text, bytes) else encode_name(text)
        return self.add(Tag.UTF8, u2(len(data)) + data)

    def class_(self, name):
        return self.add(Tag.CLASS, u2(self.utf8(name)))

    def name_and_type(self, name, descriptor):
        return self.add(Tag.NAME_AND_TYPE, u2(self.utf8(name), self.utf8(descriptor)))

    def member(self, tag, owner, name, descriptor):
        return self.add(tag, u2(self.class_(owner), self.name_and_type(name, descriptor)))

    def handle(self, kind, reference):
        return self.add(Tag.HANDLE, bytes([kind]) + u2(reference))

    def dynamic(self, tag, bootstrap, name, descriptor):
        return self.add(tag, u2(bootstrap, self.name_and_type(name, descriptor)))

    def literal(self, value, wide=False):
        if isinstance(value, str):
            return self.add(Tag.STRING, u2(self.utf8(value)))
        if isinstance(value, float):
            tag, layout = (Tag.DOUBLE, ">d") if wide else (Tag.FLOAT, ">f")
        else:
            tag, layout = (Tag.LONG, ">q") if wide else (Tag.INTEGER, ">i")
        return self.add(tag, struct.pack(layout, value))

    def assemble(self):
        return u2(self.count) + b"".join(self._indices)


class Assembler:
    """One class. Wherever `attributes` are taken, they are pairs of name and body."""

    def __init__(
        self,
        name,
        super_name="java/lang/Object",
        interfaces=(),
        access=ACC_PUBLIC | ACC_SUPER,
        version=49,
    ):
        self.name, self.super_name, self.version = name, super_name, version
        self.pool = pool = PoolBuilder()
        self._head = u2(access, pool.class_(name), pool.class_(super_name) if super_name else 0)
        self._head += table([u2(pool.class_(each)) for each in interfaces])
        self._fields, self._methods, self._attributes, self._bootstraps = [], [], [], []

    def field(self, name, descriptor, access=ACC_PUBLIC, attributes=()):
        self._fields.append(self._member(access, name, descriptor, attributes))
        return self

    def method(
        self,
        name,
        descriptor,
        code=None,
        access=ACC_PUBLIC,
        *,
        handlers=(),
        max_stack=8,
        max_locals=None,
        attributes=(),
        code_attributes=(),
    ):
        """Add a method. A handler is (start, end, target, class or None), by label or offset.

        Unless given, `max_locals` is just enough for the parameters and the locals that are named.
        """
        if code is not None:
            body = _Body(self.pool, code)
            if max_locals is None:
                max_locals = max(body.locals, _slots(descriptor) + (not access & ACC_STATIC))
            data = u2(max_stack, max_locals) + struct.pack(">I", len(body.bytecode)) + body.bytecode
            data += table([body.handler(*each) for each in handlers])
            attributes = [("Code", data + self._table(code_attributes)), *attributes]
        self._methods.append(self._member(access, name, descriptor, attributes))
        return self

    def constructor(self):
        """Add the constructor that javac adds by default."""
        call = ("invokespecial", self.super_name, "<init>", "()V")
        return self.method("<init>", "()V", ["aload_0", call, "return"])

    def attribute(self, name, body):
        self._attributes.append((name, body))
        return self

    def bootstrap(self, handle, *arguments):
        """Add a bootstrap method, from constant indices, and return its number."""
        self._bootstraps.append(u2(handle, len(arguments), *arguments))
        return len(self._bootstraps) - 1

    def assemble(self):
        bootstraps = [("BootstrapMethods", table(self._bootstraps))] if self._bootstraps else []
        rest = table(self._fields) + table(self._methods)
        rest += self._table(self._attributes + bootstraps)
        return (
            b"\xca\xfe\xba\xbe"
            + u2(3 * (self.version == 45), self.version)
            + self.pool.assemble()
            + self._head
            + rest
        )

    def write(self, folder):
        """Write the class where a JVM looks for it under `folder`, and return the file."""
        path = Path(folder, f"{self.name}.class")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(self.assemble())
        return path

    def _member(self, access, name, descriptor, attributes):
        head = u2(access, self.pool.utf8(name), self.pool.utf8(descriptor))
        return head + self._table(attributes)

    def _table(self, attributes):
        rows = [struct.pack(">HI", self.pool.utf8(n), len(body)) + body for n, body in attributes]
        return table(rows)


class _Body:
    """Assembles a list of items into `bytecode`, then fills in the jumps."""

    def __init__(self, pool, items):
        self.pool, self.bytecode, self.locals = pool, bytearray(), 0
        self._labels, self._jumps = {}, []
        for item in items:
            if isinstance(item, bytes):
                self.bytecode += item
            elif not isinstance(item, str):
                self._instruction(*item)
            elif item.endswith(":"):
                self._labels[item[:-1]] = len(self.bytecode)
            else:
                self._instruction(*map(_word, item.split()))
        for at, layout, origin, label in self._jumps:
            struct.pack_into(layout, self.bytecode, at, self._offset(label) - origin)

    def handler(self, start, end, target, caught=None):
        offsets = map(self._offset, (start, end, target))
        return u2(*offsets, self.pool.class_(caught) if caught else 0)

    def _offset(self, label):
        return label if isinstance(label, int) else self._labels[label]

    def _emit(self, layout, *values):
        self.bytecode += struct.pack(">" + layout, *values)

    def _jump(self, layout, origin, label):
        self._jumps.append((len(self.bytecode), ">" + layout, origin, label))
        self._emit(layout, 0)

    def _instruction(self, name, *operands):
        at, opcode = len(self.bytecode), MNEMONICS.index(name)
        if local := re.fullmatch(r"(?:(.)(?:load|store)|iinc|ret)(?:_(\d))?", name):
            slot = int(local[2] or operands[0])
            self.locals = max(self.locals, slot + (2 if local[1] in ("l", "d") else 1))
            self._local(opcode, operands)
        elif not operands:
            self._emit("B", opcode)
        elif name.startswith(("if", "goto", "jsr")):
            self._emit("B", opcode)
            self._jump("i" if name.endswith("_w") else "h", at, *operands)
        elif name.endswith("switch"):
            self._emit(f"B{3 - at % 4}x", opcode)
            self._switch(name, at, *operands)
        elif name in ("bipush", "sipush"):
            self._emit("Bb" if name == "bipush" else "Bh", opcode, *operands)
        elif name == "newarray":
            self._emit("BB", opcode, 4 + _ARRAY_TYPES.index(*operands))
        else:
            self._with_constant(name, opcode, operands)

    def _local(self, opcode, operands):
        try:
            self._emit("BBb"[: 1 + len(operands)], opcode, *operands)
        except struct.error:
            self._emit("BBHh"[: 2 + len(operands)], MNEMONICS.index("wide"), opcode, *operands)

    def _switch(self, name, at, default, *cases):
        self._jump("i", at, default)
        if name == "tableswitch":
            low, *labels = cases
            self._emit("ii", low, low + len(labels) - 1)
            for label in labels:
                self._jump("i", at, label)
        else:
            self._emit("i", len(cases) // 2)
            for key, label in zip(cases[::2], cases[1::2], strict=True):
                self._emit("i", key)
                self._jump("i", at, label)

    def _with_constant(self, name, opcode, operands):
        index = self._constant(name, operands)
        if name == "ldc":
            wide = index > 0xFF
            self._emit("BH" if wide else "BB", MNEMONICS.index("ldc_w") if wide else opcode, index)
        elif name == "invokeinterface":
            self._emit("BHBx", opcode, index, 1 + _slots(operands[-1]))
        elif name == "multianewarray":
            self._emit("BHB", opcode, index, operands[1])
        else:
            self._emit("BHxx" if name == "invokedynamic" else "BH", opcode, index)

    def _constant(self, name, operands):
        if isinstance(operands[0], Index):
            return operands[0]
        if name.startswith("ldc"):
            return self.pool.literal(*operands, wide=name == "ldc2_w")
        if name.startswith(("get", "put")):
            return self.pool.member(Tag.FIELD, *operands)
        if name.startswith("invoke"):
            tag = Tag.INTERFACE_METHOD if name == "invokeinterface" else Tag.METHOD
            return self.pool.member(tag, *operands)
        return self.pool.class_(operands[0])


def _word(word):
    if re.fullmatch(r"-?\d+", word):
        return int(word)
    return float(word) if re.fullmatch(r"-?\d+\.\d+", word) else word


def _slots(descriptor):
    return sum(2 if each in ("J", "D") else 1 for each in parameters(descriptor))
