"""Bytes to classes and back. Knows nothing of flows."""

from .annotations import Annotation, EnumValue
from .descriptors import java_name, java_type, parameters, returns
from .enums import (
    ACC_ABSTRACT,
    ACC_BRIDGE,
    ACC_FINAL,
    ACC_INTERFACE,
    ACC_NATIVE,
    ACC_PRIVATE,
    ACC_PROTECTED,
    ACC_PUBLIC,
    ACC_STATIC,
    ACC_SYNCHRONIZED,
    ACC_SYNTHETIC,
    Tag,
)
from .inputs import Bundle, read_inputs, read_library
from .instructions import Instruction, decode
from .layouts import Attribute
from .model import Bootstrap, ClassFile, Code, Field, Handler, Method
from .mutf8 import decode_name, encode_name
from .output import check_output, write_output
from .pool import Member, Pool
from .reader import parse
from .semantics import MNEMONICS
from .splice import with_attribute

__all__ = [
    "ACC_ABSTRACT", "ACC_BRIDGE", "ACC_FINAL", "ACC_INTERFACE", "ACC_NATIVE", "ACC_PRIVATE",
    "ACC_PROTECTED", "ACC_PUBLIC", "ACC_STATIC", "ACC_SYNCHRONIZED", "ACC_SYNTHETIC", "MNEMONICS",
    "Annotation", "Attribute", "Bootstrap", "Bundle", "ClassFile", "Code", "EnumValue", "Field",
    "Handler", "Instruction", "Member", "Method", "Pool", "Tag", "check_output", "decode",
    "decode_name", "encode_name", "java_name", "java_type", "parameters", "parse", "read_inputs",
    "read_library", "returns", "with_attribute", "write_output",
]  # fmt: skip
