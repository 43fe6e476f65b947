"""What is known of a class."""

from enum import IntEnum


class Is(IntEnum):
    """The flags of a class's record. Those from STRICT up pass to its subtypes."""

    PLATFORM = 1
    UNKNOWN = 2
    """It is the platform's, and has no contract."""
    INCOMPLETE = 4
    """It may have methods that its contract does not list."""
    FINAL = 8
    INTERFACE = 16
    ACTIVE = 32
    """It has an initialiser that is not inert."""
    ABSTRACT = 64
    STRICT = 0x80
    REFLECTIVE = 0x100
    LOOSE = 0x200
    """It or a supertype has no contract, so it may be an instance of any platform type."""
    APPLET = 0x400
    SHAREABLE = 0x800
    THROWABLE = 0x1000
    ENTERED = 0x2000
    """It has an instance entry, so its constructors are judged too."""
    ENUM = 0x4000
    KEY = 0x8000
    """A card's key or PIN, or a class that works on them."""
