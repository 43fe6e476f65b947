"""What the platform makes of a member because of its name and type, whichever class it is in."""

from enum import IntFlag


class Trait(IntFlag):
    START = 1
    """The platform starts a program by calling it, unless it is private."""
    VENDOR_START = 2
    """It starts the program in a class with a supertype that has no contract."""
    FINALISER = 4
    """The VM calls it on any object, at a time that no signature shows."""
    UNBOXER = 8
    """Lambdas and switches call it to unbox a value, with no instruction that says so."""
    KEY_ARRAY = 16
    """An array of keys or PINs. It holds of a field of that type, whatever its name."""
    KEY_GETTER = 32
    """It gives a key's secret, so a platform method with no contract may do that too."""


METHOD_TRAITS = {
    "start": Trait.START,
    "vendor-start": Trait.VENDOR_START,
    "finaliser": Trait.FINALISER,
    "unboxer": Trait.UNBOXER,
    "key-getter": Trait.KEY_GETTER,
}
"""By the word that follows `trait` in a contract file."""
