"""How much of the heap a value of each type can lead to."""

from ifverifier.certificate.format import Type
from ifverifier.program.names import STRING
from ifverifier.program.types import CardType, ValueType


def depth_of(declared: ValueType) -> Type:
    """Rule [immutable-values]: nothing can be written through a string, so it counts as a number
    does. An array of primitives is flat: it holds no references. A load file does not show that."""
    if isinstance(declared, CardType):
        return Type.DEEP if declared.is_reference else Type.VALUE
    element, is_class, dimensions = declared
    if not dimensions:
        return Type.DEEP if is_class and element != STRING else Type.VALUE
    return Type.DEEP if is_class or dimensions > 1 else Type.FLAT
