"""Nodes, and the values that name them.

A value is an int with three bits a node: it depends on the node, it does so explicitly, it may
point into the node. The join of two values is their `|`.
"""

from collections.abc import Callable, Iterator
from functools import cache

from ifverifier.analyses.flow.lattice import Kind

DEEP = 0
"""Not a place. A value that "points into" it may be something other than an array of primitives."""
STATIC = 1
IO = 2
RESULT = 3
"""`R^p`: its row lists what the result points into, and itself if the method makes that object."""
THROWN = 4
"""`Ex^p`: the same for what is thrown."""
SEC = 5
"""The secret part of every object that belongs to no other root."""
STATIC_SECRET = 6
IO_SECRET = 7
FIRST_PARAMETER = 8
"""Each parameter has three nodes: its value, its public part and its secret part."""

MAX_PARAMETERS = 80
FIRST_FAMILY = 256
"""The secrets of particular domains follow, in the order of some table of `Family`."""

# Rows that are written but never read, so that they need no bits in a value.
FAULT = -3
EX = -2
R = -1

_MOST = 1 << 18
DEPENDS = int("1" * _MOST, 8)
EXPLICIT = DEPENDS << 1
POINTS = DEPENDS << 2
DATA = DEPENDS | EXPLICIT
IS_DEEP = 4 << 3 * DEEP


def value_node(parameter: int) -> int:
    return FIRST_PARAMETER + 3 * parameter


def public_node(parameter: int) -> int:
    return FIRST_PARAMETER + 3 * parameter + 1


def secret_node(parameter: int) -> int:
    return FIRST_PARAMETER + 3 * parameter + 2


def implicit(node: int) -> int:
    return 1 << 3 * node


def explicit(node: int) -> int:
    return 3 << 3 * node


def pointer(node: int) -> int:
    return 4 << 3 * node


def with_kind(node: int, kind: Kind) -> int:
    """A signature's entry, in which `r` includes `v` and `v` includes `i`."""
    return ((1 << kind) - 1) << 3 * node


def entries(value: int) -> Iterator[tuple[int, int]]:
    """Each node that a value names, with its three bits."""
    while value:
        node = ((value & -value).bit_length() - 1) // 3
        bits = value >> 3 * node & 7
        yield node, bits
        value ^= bits << 3 * node


def is_secret(node: int) -> bool:
    """Whether a node of a signature is a secret part."""
    if node >= FIRST_PARAMETER:
        return node >= FIRST_FAMILY or (node - FIRST_PARAMETER) % 3 == 2
    return node in (SEC, STATIC_SECRET, IO_SECRET)


def span(first: int, end: int) -> int:
    """Every bit of the nodes from `first` to before `end`."""
    return (1 << 3 * end) - (1 << 3 * first)


def renamed(value: int, name: Callable[[int], int]) -> int:
    result = 0
    for node, bits in entries(value):
        result |= bits << 3 * name(node)
    return result


@cache
def secret_bits(parameters: int) -> int:
    """Every bit of every secret node of a method with so many parameters, families apart."""
    return sum(7 << 3 * node for node in range(value_node(parameters)) if is_secret(node))
