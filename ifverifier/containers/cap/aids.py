"""A card knows a package by its AID. One that has no other name is called `aid_A000000001`."""

import re

_is_name = re.compile(r"aid_((?:[0-9A-Fa-f]{2}){5,16})").fullmatch


def spelt(aid: bytes) -> str:
    return aid.hex().upper()


def name_of(aid: bytes) -> str:
    return f"aid_{spelt(aid)}"


def aid_of(name: str) -> bytes | None:
    """None if it is some other name."""
    match = _is_name(name)
    return bytes.fromhex(match[1]) if match else None
