"""The words of a policy file, and the names that statements are made of."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

from ifverifier.errors import InputError
from ifverifier.policy.names import suggestion
from ifverifier.policy.statements import MAX_NAME_PARTS, MAX_TEXT, Name

_T = TypeVar("_T")

_TOKEN = re.compile(
    r"""(?P<blank>[\s\ufeff]+|\#.*)
      | (?P<word>(?:[\w$]|[^\x00-\x7f\s\u2000-\u206f\ufeff])+|<init>|<clinit>)
      | (?P<string>"(?:[^"\\\n]|\\.)*+")
      | (?P<mark>\.\.\.?|\.\*(?=\s*;)|[=!]=|-(?=\d)|[.,;()\[\]=])
      | (?P<other>//|/\*|.)""",
    re.VERBOSE,
)
_COMMENT = "a comment starts with #"
_HINTS = {
    '"': "a reason must end on its own line, with a closing quote",
    **dict.fromkeys("'\u2018\u201c\u201e", "a reason goes in straight double quotes"),
    "//": _COMMENT,
    "/*": _COMMENT,
    "/": "names are written with dots",
    "*": "there are no wildcards, except in `import PACKAGE.*;`",
    "&": "write `and`, or `has` to test bits",
    "|": "write `or`",
    "!": "write `not`",
    "<": "write types without their type arguments",
}


class _Token(NamedTuple):
    kind: str
    text: str
    line: int


def _tokens(text: str, file: str) -> Iterator[_Token]:
    line = 1
    for match in _TOKEN.finditer(text):
        kind, found = str(match.lastgroup), match.group()
        if kind == "blank":
            line += found.count("\n")
        elif kind == "other":
            hint = f": {_HINTS[found]}" if found in _HINTS else ""
            raise InputError(f"{file}:{line}: unexpected {found!r}{hint}")
        elif len(found) > MAX_TEXT:
            raise InputError(f"{file}:{line}: a name or reason has over {MAX_TEXT} characters")
        else:
            yield _Token(kind, found, line)
    yield _Token("end", "", line)


class Words:
    def __init__(self, text: str, file: str) -> None:
        self.tokens = list(_tokens(text, file))
        self.at = 0
        self.file = file

    def method(self) -> Name:
        return self.member("method")._replace(types=self.parameters())

    def parameters(self) -> tuple[str, ...] | None:
        if not self.accept("("):
            return None
        types = [] if self.peek().text == ")" else self.several(self.type)
        self.expect(")", what="',' or ')'")
        return tuple(types)

    def member(self, kind: str) -> Name:
        name = self.name(f"a {kind}")
        if len(name.parts) < 2:
            raise InputError(f"{name.where}: name the {kind} with its class, as in Class.{name}")
        return name

    def type(self) -> str:
        text = str(self.name("a parameter type"))
        while self.accept("["):
            self.expect("]")
            text += "[]"
        return text + "[]" if self.accept("...") else text

    def name(self, what: str, *, wildcard: bool = False) -> Name:
        first = self.take("word", what)
        parts = [first.text]
        while self.accept("."):
            parts.append(self.take("word", "a name").text)
        if self.peek().text == ".*" and not wildcard:
            raise InputError(
                f"{self.file}:{first.line}: there are no wildcards, except in `import`"
            )
        if len(parts) > MAX_NAME_PARTS or sum(map(len, parts)) > MAX_TEXT:
            raise InputError(f"{self.file}:{first.line}: the name is too long")
        return Name(tuple(parts), None, self.file, first.line)

    def several(self, item: Callable[[], _T]) -> list[_T]:
        items = [item()]
        while self.accept(","):
            items.append(item())
        return items

    def peek(self, ahead: int = 0) -> _Token:
        return self.tokens[min(self.at + ahead, len(self.tokens) - 1)]

    def accept(self, text: str) -> bool:
        found = self.peek().text == text
        self.at += found
        return found

    def keyword(self, text: str) -> bool:
        """Accepts a word, unless it starts a dotted name: a package may be called `read`."""
        return self.peek(1).text != "." and self.accept(text)

    def take(self, kind: str, what: str) -> _Token:
        if self.peek().kind != kind:
            raise self.error(what)
        self.at += 1
        return self.peek(-1)

    def expect(self, *choices: str, what: str = "") -> str:
        text = self.peek().text
        if text not in choices:
            raise self.error(what or " or ".join(map(repr, choices)), suggestion(text, choices))
        self.at += 1
        return text

    def error(self, expected: str, hint: str = "") -> InputError:
        """Within a statement, blames the last good token: a missing `;` belongs to its line."""
        token = self.peek()
        found = "the end of the file" if token.kind == "end" else repr(token.text)
        if self.at and self.peek(-1).text != ";":
            token = self.peek(-1)
            expected += f" after {token.text!r}"
        return InputError(f"{self.file}:{token.line}: expected {expected}, found {found}{hint}")
