"""Tells what a file that is no class holds: CAP components, more classes, or keys."""

import io
import re
import zipfile

from . import limits
from .sources import BROKEN_JAR, DIRECTORY_RECORD, is_class

NO_CAP = "a CAP file cannot be analysed together with class files; give one kind only"
ARCHIVE_SUFFIXES = (".jar", ".zip", ".war")

_CAP_SUFFIXES = (".cap", ".capx", ".ijc")
# A Header component, bare or inside GlobalPlatform's tag for a load file.
_is_load_file = re.compile(rb"(\xc4.{1,4})?\x01..\xde\xca\xff\xed", re.S).match
_KEY_SUFFIXES = (".jks", ".jceks", ".bks", ".keystore", ".p12", ".pfx", ".p8", ".pk8", ".key")
_KEY_STORE_MAGICS = (b"\xfe\xed\xfe\xed", b"\xce\xce\xce\xce")
_has_private_key = re.compile(rb"-----BEGIN [A-Z ]*PRIVATE KEY").search


def is_cap(name: str, data: bytes = b"") -> bool:
    """Whether a file is a CAP file, one of its components, or a load file."""
    return name.lower().endswith(_CAP_SUFFIXES) or bool(_is_load_file(data))


def is_key_store(name: str, data: bytes) -> bool:
    return (
        name.lower().endswith(_KEY_SUFFIXES)
        or data.startswith(_KEY_STORE_MAGICS)
        or bool(_has_private_key(data))
    )


def holds_code(name: str, data: bytes) -> bool:
    """Whether a file is an archive that may hold code. Nothing is unzipped to find out."""
    if data.count(DIRECTORY_RECORD) > limits.ENTRIES:
        return True
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            names = archive.namelist()
    except BROKEN_JAR:
        # Java reads a zip from its start, so it may still find classes in a damaged one.
        return data.startswith(b"PK\3\4") or (bool(data) and name.lower().endswith(".jar"))
    return any(is_class(n) or is_cap(n) or n.lower().endswith(ARCHIVE_SUFFIXES) for n in names)
