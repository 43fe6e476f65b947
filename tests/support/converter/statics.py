"""Runs a package's class initialisers, and lays out the image of its static fields."""

import struct

from ifverifier.containers.classfile import lower, mnemonics
from ifverifier.program import ir
from ifverifier.program.access import ACC_STATIC
from support.converter.tokens import Unconvertible, key_of

TYPES = {"boolean": 2, "byte": 3, "short": 4, "int": 5}
_SIZES = {"boolean": 1, "byte": 1, "short": 2, "int": 4}


class Statics:
    def __init__(self, files, is_library):
        values = {place: value for file in files for place, value in _initialised(file)}
        types = {
            (file.name, key_of(each)): each.type
            for file in files
            for each in file.fields
            if each.access & ACC_STATIC and not each.is_constant
        }
        groups = {(True, True): [], (True, False): [], (False, False): [], (False, True): []}
        for place, declared in types.items():
            groups[declared.is_reference, values.get(place) not in (None, 0)].append(place)
        arrays, nulls, zeros, numbers = groups.values()
        if arrays and is_library:
            raise Unconvertible("a library initialises an array")

        def encoded(place, elements):
            size = _SIZES[types[place].element]
            return b"".join(each.to_bytes(size, signed=True) for each in elements)

        self.offsets, size = {}, 0
        for place in (*arrays, *nulls, *zeros, *numbers):
            self.offsets[place] = size
            size += 2 if types[place].is_reference else _SIZES[types[place].element]
        contents = [encoded(place, values[place]) for place in arrays]
        self.summary = struct.pack(">3H", size, len(arrays), sum(map(len, contents)))
        self.info = struct.pack(">3H", size, len(arrays) + len(nulls), len(arrays))
        for place, data in zip(arrays, contents, strict=True):
            self.info += struct.pack(">BH", TYPES[types[place].element], len(data)) + data
        last = b"".join(encoded(place, [values[place]]) for place in numbers)
        empty = sum(_SIZES[types[place].element] for place in zeros)
        self.info += struct.pack(">2H", empty, len(last)) + last


def _initialised(file):
    for code in (each.code for each in file.methods if each.name == "<clinit>"):
        stack, names = [], mnemonics(code)
        for at in lower(file, code).instructions:
            name = names[at.offset]
            if isinstance(at, ir.Number | ir.Constant) and at.value is not None:
                stack.append(at.value)
            elif name in ("aconst_null", "dup"):
                stack.append(stack[-1] if name == "dup" else None)
            elif name == "newarray":
                stack.append([0] * stack.pop())
            elif isinstance(at, ir.ArrayStore):
                value, index = stack.pop(), stack.pop()
                stack.pop()[index] = value
            elif name == "putstatic" and at.field.owner.name == file.name:
                yield (file.name, at.field.key), stack.pop()
            elif name != "return":
                raise Unconvertible(f"the initialiser of {file.name} has {name}")
