"""Symbols: how floors and books name the members of load files, which have no names."""

from enum import IntEnum

SYMBOL_BYTES = 4


class SymbolKind(IntEnum):
    """A symbol's first byte. But for the last, these are the tags of a package's constants."""

    CLASS = 1
    FIELD = 2
    VIRTUAL = 3
    SUPER = 4
    STATIC_FIELD = 5
    STATIC_METHOD = 6
    ALIAS = 7
