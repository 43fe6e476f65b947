"""The calls of the card's API that an applet usually guards."""

from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

from ifverifier.policy import FieldKey
from ifverifier.prover.commands.origins import PRIVATE_KEY, Origin, Origins
from ifverifier.prover.commands.values import Value
from ifverifier.prover.link.graph import Link


class Deed(Enum):
    USES_PRIVATE = "uses a private key"
    USES_UNKNOWN = "uses a key that may be private"
    SIGNS = "signs"
    DECRYPTS = "decrypts or signs"
    AGREES = "agrees on a secret"
    GENERATES = "generates a key pair"
    IMPORTS = "sets a private key"
    EXPORTS_PRIVATE = "reads out a private key"
    EXPORTS_SECRET = "reads out a secret key"
    CHANGES_PIN = "changes a PIN"
    UNBLOCKS = "unblocks a PIN"
    VALIDATES = "marks a PIN as validated"


class Use(NamedTuple):
    """A call, with what is known of its arguments. The receiver comes first."""

    link: Link
    arguments: tuple[Value, ...]

    def origins(self, argument: int) -> Origins:
        value = self.arguments[argument] if argument < len(self.arguments) else None
        return value if isinstance(value, frozenset) else frozenset({Origin(None)})


_ENGINES = ("Signature", "SignatureMessageRecovery", "Cipher", "KeyAgreement")
_PINS = ("OwnerPIN", "OwnerPINx", "CVM")
_PARTS = ("S", "X", "Exponent", "P", "Q", "DP1", "DQ1", "PQ", "Encoded")
_DOMAIN_KEYS = ("DSAKey", "DHKey")
"""Their P and Q are public parameters."""
_DEEDS = {
    Deed.SIGNS: (_ENGINES, ("sign", "signPreComputedHash")),
    Deed.DECRYPTS: (("Cipher",), ("doFinal", "update")),
    Deed.AGREES: (("KeyAgreement",), ("generateSecret",)),
    Deed.GENERATES: (("KeyPair",), ("genKeyPair",)),
    Deed.EXPORTS_SECRET: (("SecretKey",), ("getKey",)),
    Deed.CHANGES_PIN: (_PINS, ("update",)),
    Deed.UNBLOCKS: (_PINS, ("resetAndUnblock", "resetAndUnblockState", "setTriesRemaining")),
    Deed.VALIDATES: (_PINS, ("setValidatedFlag",)),
}


def _platform_types(link: Link) -> set[str]:
    """The simple names of the platform's types that the receiver has."""
    named = link.named.supertypes if link.named else ()
    return {each.name.rpartition("/")[2] for each in named if not each.file}


def _method(link: Link) -> str:
    return link.resolved.name if link.resolved else ""


def _takes_key(link: Link) -> bool:
    return _method(link) == "init" and not _platform_types(link).isdisjoint(_ENGINES)


def _maybe_private(use: Use) -> Origins:
    return frozenset(key for key in use.origins(1) if key.is_private is not False)


class Sensitive:
    def __init__(self, uses: Iterable[Use]) -> None:
        """A `sign` that makes a MAC is not sensitive. Only the calls of `init` can tell."""
        self._private_engines: set[tuple[FieldKey | None, bool]] = {
            (engine.field, "Cipher" in _platform_types(use.link))
            for use in uses
            if _takes_key(use.link) and _maybe_private(use)
            for engine in use.origins(0)
        }

    def deed(self, use: Use) -> tuple[Deed, Origins] | None:
        """With the keys or PINs that it is done to."""
        method, types = _method(use.link), _platform_types(use.link)
        if _takes_key(use.link):
            keys = _maybe_private(use)
            is_sure = any(key.is_private for key in keys)
            return (Deed.USES_PRIVATE if is_sure else Deed.USES_UNKNOWN, keys) if keys else None
        if method[3:] in _PARTS and self._is_private_part(use, method[3:], types):
            return Deed.IMPORTS if method[:3] == "set" else Deed.EXPORTS_PRIVATE, use.origins(0)
        for deed, (receivers, methods) in _DEEDS.items():
            if method in methods and not types.isdisjoint(receivers):
                if deed in (Deed.SIGNS, Deed.DECRYPTS):
                    is_private = self._may_have_private_key(use, deed is Deed.DECRYPTS)
                    return (deed, frozenset()) if is_private else None
                return deed, frozenset() if deed is Deed.AGREES else use.origins(0)
        return None

    def _is_private_part(self, use: Use, part: str, types: set[str]) -> bool:
        if part in ("P", "Q") and not types.isdisjoint(_DOMAIN_KEYS):
            return False
        if "XECKey" in types:  # Public and private keys share its methods.
            return any(key.is_private is not False for key in use.origins(0))
        return PRIVATE_KEY.rpartition("/")[2] in types

    def _may_have_private_key(self, use: Use, is_cipher: bool) -> bool:
        """An engine that came from no field may be any of its kind."""
        fields = {field for field, kind in self._private_engines if kind == is_cipher}
        own = {engine.field for engine in use.origins(0)}
        return bool(fields) and (None in own | fields or not own.isdisjoint(fields))
