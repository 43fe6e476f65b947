"""Whether a field looks secret, by what is done with it and by its name."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from ifverifier.containers.classfile import Field
from ifverifier.policy import FieldKey
from ifverifier.program.access import ACC_FINAL, ACC_STATIC
from ifverifier.prover.infer.uses import Usage, Use

_WORD = re.compile(r"[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+")
_SECRET_WORDS = {"key", "passphrase", "password", "pin", "puk", "secret", "seed", "token"}
_PUBLIC_WORDS = {"has", "is", "max", "min", "num", "size", "length", "offset"}
_PUBLIC_WORDS |= {"pub", "public", "pubkey", "iv", "salt", "id", "name"}
_DATA = re.compile(r"char|double|float|int|long|java/(?!lang/Object$|.*PublicKey).*")
"""A label on anything else, such as a key or what holds keys, would hide whether it is there. A
single byte or short is too small for a key: `retiredKeys` counts them."""
_BYTES = ("byte", "char")
_OF_KEYS = {Use.KEY, Use.FROM_KEY}
_MANY_USES = 3


class Guess(NamedTuple):
    is_secret: bool = False
    why: str = ""
    """Either way."""


def guess_all(
    fields: Mapping[FieldKey, Field], usage: Mapping[FieldKey, Usage]
) -> dict[FieldKey, Guess]:
    """An array that is assigned to a secret field is that secret, under another name."""
    alone = {key: _guess(field, usage.get(key, Usage())) for key, field in fields.items()}
    guessed = dict(alone)
    for key in (key for key in fields if key in usage and alone[key] == Guess()):
        for holder in usage[key].kept_in:
            if fields[key].type.dimensions and alone.get(holder, Guess()).is_secret:
                guessed[key] = Guess(True, f"assigned to {holder[1]}")
    return guessed


def _guess(field: Field, usage: Usage) -> Guess:
    words = [word.lower() for word in _WORD.findall(field.name)]
    is_public = any({word, word.removesuffix("s")} & _PUBLIC_WORDS for word in words)
    is_array = field.type.dimensions and field.type.element in (*_BYTES, "short")
    if is_public or not (is_array or _DATA.fullmatch(field.type.element)):
        return Guess()
    is_shared = field.access & ACC_STATIC and field.access & ACC_FINAL
    if (is_shared or field.name.isupper()) and not usage.is_written:
        return Guess(False, "a constant")
    is_named = bool(words) and words[-1].removesuffix("s") in _SECRET_WORDS
    uses = usage.uses if field.type.dimensions and field.type.element in _BYTES else ()
    if not uses:
        is_stored = usage.is_lasting and usage.is_written and usage.may_be_sent
        return Guess(is_named, "by its name" if is_named else "stored, and sent" * is_stored)
    why = "; ".join(use.value for use in uses[:2])
    if is_named:
        return Guess(True, why)
    if _is_scratch(usage):
        return Guess(False, "scratch space for commands and replies")
    if uses[0] in (*_OF_KEYS, Use.HMAC):
        return Guess(True, why)
    # So are names, serial numbers and challenges, and those are sent. A constant has no secret.
    if usage.may_be_sent:
        return Guess(False, f"{uses[0].value}, but sent")
    return Guess(usage.is_written, why)


def _is_scratch(usage: Usage) -> bool:
    """Keys pass through it, but so does all else. A label would make a leak of every reply."""
    if not (usage.takes_input and _OF_KEYS.intersection(usage.uses)):
        return False
    if usage.is_lasting:
        return usage.is_sent and len(usage.uses) >= _MANY_USES
    return usage.may_be_sent
