"""Bytes to classes and back. Knows nothing of flows."""

from ifverifier.containers.descriptors import (
    ARRAY,
    field_descriptor,
    field_type,
    has_parameters,
    is_array,
    is_method_descriptor,
    java_type,
    method_descriptor,
    method_type,
    parameter_list,
    parameter_types,
    parameters,
    returns,
)
from ifverifier.containers.model import (
    Annotation,
    ClassFile,
    Code,
    Field,
    Method,
    lower,
    mnemonics,
    symbols_of,
)
from ifverifier.program.access import (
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
)
from ifverifier.program.names import java_name

from . import lowering  # It registers itself.
from .annotations import EnumValue
from .enums import Tag
from .inputs import Bundle, read_inputs, read_library
from .instructions import Decoded, decode
from .layouts import Attribute
from .model import Bootstrap, JvmClass
from .mutf8 import decode_name, encode_name
from .output import check_output, write_output
from .pool import Pool
from .reader import parse
from .semantics import MNEMONICS
from .splice import with_attribute

__all__ = [
    "ACC_ABSTRACT",
    "ACC_BRIDGE",
    "ACC_FINAL",
    "ACC_INTERFACE",
    "ACC_NATIVE",
    "ACC_PRIVATE",
    "ACC_PROTECTED",
    "ACC_PUBLIC",
    "ACC_STATIC",
    "ACC_SYNCHRONIZED",
    "ACC_SYNTHETIC",
    "ARRAY",
    "MNEMONICS",
    "Annotation",
    "Attribute",
    "Bootstrap",
    "Bundle",
    "ClassFile",
    "Code",
    "Decoded",
    "EnumValue",
    "Field",
    "JvmClass",
    "Method",
    "Pool",
    "Tag",
    "check_output",
    "decode",
    "decode_name",
    "encode_name",
    "field_descriptor",
    "field_type",
    "has_parameters",
    "is_array",
    "is_method_descriptor",
    "java_name",
    "java_type",
    "lower",
    "lowering",
    "method_descriptor",
    "method_type",
    "mnemonics",
    "parameter_list",
    "parameter_types",
    "parameters",
    "parse",
    "read_inputs",
    "read_library",
    "returns",
    "symbols_of",
    "with_attribute",
    "write_output",
]  # fmt: skip
