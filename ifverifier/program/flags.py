"""What is known of a class."""

from enum import IntEnum


class Is(IntEnum):
    """The flags of a class's record. Those from STRICT up pass to its subtypes."""

    PLATFORM = 1
    UNKNOWN = 2
    INCOMPLETE = 4
    FINAL = 8
    INTERFACE = 16
    ACTIVE = 32
    ABSTRACT = 64
    STRICT = 0x80
    REFLECTIVE = 0x100
    LOOSE = 0x200
    APPLET = 0x400
    SHAREABLE = 0x800
    THROWABLE = 0x1000
    ENTERED = 0x2000
    ENUM = 0x4000
    KEY = 0x8000
    """A card's key or PIN, or a class that works on them."""
