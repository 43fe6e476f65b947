"""The bytes of a `--store` file. docs/commands.md gives the layout."""

import hashlib
import json
import struct
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ifverifier.errors import InputError
from ifverifier.policy import Policy
from ifverifier.policy.statements import Declassify, Name

MAGIC = b"IFVSTORE"
VERSION = 2
"""Format 1 had no notes. It is read too."""
_NUMBER = struct.Struct(">I")
_HEADER_BYTES = len(MAGIC) + _NUMBER.size
_DIGEST_BYTES = hashlib.sha256().digest_size


@dataclass(frozen=True)
class Store:
    policy: bytes
    """Compiled for the checker. It is empty in a store that release 0.1.0 made with no policy."""
    statements: bytes
    """A digest of the policy as written, since how it compiles depends on the classes in sight."""
    maker: bytes = b""
    """The target and the release that made the image."""
    image: bytes = b""
    """The dictionaries: a cache, which loading `classes` again rebuilds."""
    classes: tuple[bytes, ...] = ()
    """In the order of loading."""
    set_aside: tuple[str, ...] = ()
    """Those of `classes` that an earlier release accepted and this one rejects. The dictionaries
    lack them."""
    originals: dict[str, str] = field(default_factory=dict)
    """For each class that came with certificate format 1, the SHA-256 that it had then."""
    card: dict[str, Any] = field(default_factory=dict)
    """If `classes` are load files, what those do not say: see package_store.py."""


def digest(policy: Policy | None) -> bytes:
    """The same for policies that differ only in files, layout, comments, order or `$` for `.`."""
    if policy is None:
        return b""
    said = {
        kind: sorted({json.dumps(_unplaced(item)) for item in value})
        if isinstance(value, list)
        else value
        for kind, value in vars(policy).items()
        if value and kind not in ("warnings", "bounded", "isolated")
    }
    return hashlib.sha256(json.dumps(said, sort_keys=True).encode()).digest()


def _unplaced(item: object) -> object:
    if isinstance(item, Name):
        return str(item).replace("$", ".")
    if isinstance(item, Declassify) and not item.at:
        item = item[:3]  # Stores that are older than `at` must still know their policy.
    if not isinstance(item, tuple):
        return item
    has_place = getattr(item, "_fields", ())[:2] == ("file", "line")  # An access statement.
    return [_unplaced(part) for part in (item[2:] if has_place else item)]


def encode(store: Store) -> bytes:
    noted = {"set_aside": store.set_aside, "originals": store.originals}
    notes = json.dumps(noted | ({"card": store.card} if store.card else {}), sort_keys=True)
    head = (store.policy, store.statements, store.maker, store.image, notes.encode())
    parts = (*head, *store.classes)
    body = b"".join(_NUMBER.pack(len(part)) + part for part in parts)
    data = MAGIC + _NUMBER.pack(VERSION) + body
    return data + hashlib.sha256(data).digest()


def read(path: Path) -> Store | None:
    """None if there is no store yet: no file, or an empty one such as `mktemp` makes."""
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path}: is not a regular file")
        data = path.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    return _decode(data, path) if data else None


def _decode(data: bytes, path: Path) -> Store:
    if not data.startswith(MAGIC):
        raise InputError(f"{path}: is not an ifverifier store")
    damaged = InputError(f"{path}: the store is damaged or cut short")
    if len(data) < _HEADER_BYTES + _DIGEST_BYTES:
        raise damaged
    (version,) = _NUMBER.unpack_from(data, len(MAGIC))
    if not 1 <= version <= VERSION:
        known = f"this release reads 1 to {VERSION}"
        raise InputError(f"{path}: the store has format {version}; {known}")
    end = len(data) - _DIGEST_BYTES
    if hashlib.sha256(data[:end]).digest() != data[end:]:
        raise damaged
    parts, position = [], _HEADER_BYTES
    while position < end:
        start = position + _NUMBER.size
        position = start + _NUMBER.unpack_from(data, position)[0]
        parts.append(data[start:position])
    if position != end or len(parts) < 4:
        raise damaged
    policy, statements, maker, image, *classes = parts
    if version == 1:
        return Store(policy, statements, maker, image, tuple(classes))
    try:
        notes = json.loads(classes.pop(0))
        set_aside, originals = tuple(notes["set_aside"]), dict(notes["originals"])
        card = dict(notes.get("card", {}))
    except (IndexError, KeyError, TypeError, ValueError):
        raise damaged from None
    return Store(policy, statements, maker, image, tuple(classes), set_aside, originals, card)
