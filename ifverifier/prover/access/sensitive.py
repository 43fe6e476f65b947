"""The calls of the card's API that an applet usually guards."""

from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

from ifverifier.policy import FieldKey
from ifverifier.program.hierarchy import Member
from ifverifier.prover.commands.origins import PRIVATE_KEY, Origin, Origins
from ifverifier.prover.commands.values import Value
from ifverifier.prover.link.graph import Contract, Link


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
    caller: Member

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


class _Engine(NamedTuple):
    """A cipher, a signature or a key agreement: by its field, or else by the method that has it."""

    holder: FieldKey | Member
    is_cipher: bool


def _engines(use: Use) -> list[_Engine]:
    is_cipher = "Cipher" in _platform_types(use.link)
    return [_Engine(each.field or use.caller, is_cipher) for each in use.origins(0)]


class Sensitive:
    def __init__(self, uses: Iterable[Use]) -> None:
        """A `sign` that makes a MAC is not sensitive. Only the calls of `init` can tell."""
        self._is_private: dict[_Engine, bool] = {}
        for use in (each for each in uses if _takes_key(each.link)):
            for engine in _engines(use):
                was_private = self._is_private.get(engine, False)
                self._is_private[engine] = was_private or bool(_maybe_private(use))

    def deed(self, use: Use) -> tuple[Deed, Origins] | None:
        """With the keys or PINs that it is done to."""
        if not any(isinstance(each.provider, Contract) for each in use.link.implementations):
            return None  # It runs the program's own override, which is looked at in its turn.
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
                    return (deed, frozenset()) if self._may_have_private_key(use) else None
                return deed, frozenset() if deed is Deed.AGREES else use.origins(0)
        return None

    def _is_private_part(self, use: Use, part: str, types: set[str]) -> bool:
        if part in ("P", "Q") and not types.isdisjoint(_DOMAIN_KEYS):
            return False
        if "XECKey" in types:  # Public and private keys share its methods.
            return any(key.is_private is not False for key in use.origins(0))
        return PRIVATE_KEY.rpartition("/")[2] in types

    def _may_have_private_key(self, use: Use) -> bool:
        """An engine that is not seen to get its key may be any other of its kind."""
        known = self._is_private
        return any(
            known.get(engine, any(known[e] for e in known if e.is_cipher == engine.is_cipher))
            for engine in _engines(use)
        )
