"""Reads policy files of either format into one `Policy`."""

import codecs
import io
import re
from collections.abc import Iterable
from os import PathLike

from ifverifier.containers.classfile import ClassFile
from ifverifier.errors import InputError
from ifverifier.paths import composed
from ifverifier.policy.rifl import parse_rifl
from ifverifier.policy.statements import Policy
from ifverifier.policy.syntax import parse_statements

MAX_BYTES = 4 << 20

_STARTS = {
    codecs.BOM_UTF16_LE: "UTF-16",
    codecs.BOM_UTF16_BE: "UTF-16",
    b"<\0": "UTF-16-LE",
    b"\0<": "UTF-16-BE",
}
_declaration = re.compile(rb"""\s*<\?xml[^>]*?\sencoding\s*=\s*["']([\w.-]+)["']""").match
_REASON_OR_COMMENT = re.compile(r'"(?:[^"\\\n]|\\.)*+"?|(#.*)')
_LINE_BREAK = re.compile("[\v\f\x1c-\x1e\x85\u2028\u2029]")
_WORD = re.compile(r"(?:\w|[^\x00-\x7f\s])+")


def read_policy(paths: Iterable[str | PathLike[str]], classes: Iterable[ClassFile] = ()) -> Policy:
    """The sum of the files. One that starts with `<` is RIFL.

    Accented letters are spelt as `classes` spell them, or else in composed form.
    """
    policy, classes = Policy(), list(classes)
    for file in map(str, paths):
        text = _respelt(_read(file), classes)
        if not text.strip():
            policy.warnings.append(f"{file}: the policy is empty")
        if text.lstrip().startswith("<"):
            parse_rifl(text, file, policy)
        else:
            _refuse_hidden_lines(text, file)
            parse_statements(text, file, policy)
    return policy


def _read(file: str) -> str:
    try:
        with open(file, "rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        raise InputError(f"{file}: a policy may have at most {MAX_BYTES >> 20} MB")
    encoding = _encoding(data)
    try:
        return io.StringIO(data.decode(encoding).removeprefix("\ufeff"), newline=None).read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{file}:{line}: not {encoding} text; save the policy as UTF-8") from None
    except (LookupError, UnicodeError):
        raise InputError(f"{file}:1: the encoding {encoding} is not known") from None


def _encoding(data: bytes) -> str:
    """What a byte-order mark or an XML declaration says."""
    declared = _declaration(data)
    # A declaration that reads as ASCII is not in UTF-16, whatever it says.
    if declared and not declared[1].lower().startswith(b"utf"):
        return declared[1].decode()
    return _STARTS.get(data[:2], "UTF-8")


def _respelt(text: str, classes: list[ClassFile]) -> str:
    if text.isascii():
        return text
    names = (each.name for cls in classes for each in (cls, *cls.fields, *cls.methods))
    words = {word for name in names if not name.isascii() for word in _WORD.findall(name)}
    spellings = {composed(word): word for word in sorted(words)}

    def spelling(match: re.Match[str]) -> str:
        word = match[0] if match[0] in words else composed(match[0])
        return word if word in words else spellings.get(word, word)

    return _WORD.sub(spelling, text)


def _refuse_hidden_lines(text: str, file: str) -> None:
    """Editors disagree on whether U+2028 and its like end a line, and so a comment. Either reading
    would hide something from some reader: a `secret` that is ignored, or a release that counts."""
    for match in _REASON_OR_COMMENT.finditer(text):
        if match[1] and (found := _LINE_BREAK.search(match[1].rstrip())):
            line = text.count("\n", 0, match.start()) + 1
            raise InputError(
                f"{file}:{line}: U+{ord(found[0]):04X} may look like the end of this comment;"
                " replace it with a line break or a space"
            )
