"""The parser of the policy language. No word is reserved: a package may be called `secret`."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

from ifverifier.analyses.flow.lattice import Level
from ifverifier.errors import InputError
from ifverifier.policy.names import suggestion
from ifverifier.policy.statements import MAX_NAME_PARTS, MAX_TEXT, Declassify, Name, Policy

_T = TypeVar("_T")

_TOKEN = re.compile(
    r"""(?P<blank>[\s\ufeff]+|\#.*)
      | (?P<word>(?:[\w$]|[^\x00-\x7f\s\u2000-\u206f\ufeff])+|<init>|<clinit>)
      | (?P<string>"(?:[^"\\\n]|\\.)*+")
      | (?P<mark>\.\.\.|[.,;()\[\]])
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
    "*": "there are no wildcards",
    "<": "write types without their type arguments",
}
_KEYWORDS = (
    "secret", "public", "infer", "entry", "source", "sink", "flows", "declassify", "outside",
)  # fmt: skip
_LEVELS = {level.name.lower(): level for level in Level}


class _Token(NamedTuple):
    kind: str
    text: str
    line: int


def parse_statements(text: str, file: str, policy: Policy) -> None:
    """Adds the statements of one file to `policy`."""
    _Parser(list(_tokens(text, file)), file, policy).parse()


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


class _Parser:
    def __init__(self, tokens: list[_Token], file: str, policy: Policy) -> None:
        self.tokens = tokens
        self.at = 0
        self.file = file
        self.policy = policy

    def parse(self) -> None:
        while self.peek().kind != "end":
            if not self.accept(";"):
                self.statement()
                self.expect(";")

    def statement(self) -> None:
        policy = self.policy
        if self.starts_with_domain():
            self.sharing()
            return
        match self.expect(*_KEYWORDS, what="a statement"):
            case "secret":
                policy.secrets += self.several(self.field)
            case "public":
                policy.public += self.several(self.field)
            case "infer":
                self.expect("secrets")
                policy.infer = True
            case "entry":
                policy.entries += self.several(self.method)
            case "source":
                policy.sources += self.several(self.method)
            case "sink":
                policy.sinks += self.several(self.method)
            case "flows":
                level = _LEVELS[self.expect(*_LEVELS)]
                policy.level = max(level, policy.level or level)
            case "declassify":
                self.declassify()
            case "outside":
                policy.outside += self.several(lambda: self.name("a package"))

    def starts_with_domain(self) -> bool:
        second, third = self.peek(1).text, self.peek(2).text
        if second in (".", ",") or (second, third) in (("shares", "with"), ("strict", "secret")):
            return True
        return self.peek().text not in _KEYWORDS and second.startswith(("share", "strict"))

    def sharing(self) -> None:
        owners = self.several(self.domain)
        if self.expect("shares", "strict", what="'shares with' or 'strict secret'") == "strict":
            self.expect("secret")
            self.policy.strict += owners
        else:
            self.expect("with")
            readers = self.several(self.domain)
            self.policy.shares += [(owner, reader) for owner in owners for reader in readers]

    def declassify(self) -> None:
        methods = self.several(self.method)
        callers = self.several(self.method) if self.accept("in") else [None]
        self.expect("because", what="'because' and a reason")
        quoted = self.take("string", "a reason in double quotes")
        reason = re.sub(r'\\(["\\])', r"\1", quoted.text[1:-1]).strip()
        if not reason:
            raise InputError(f"{self.file}:{quoted.line}: a release needs a reason")
        self.policy.releases += [
            Declassify(method, caller, reason) for method in methods for caller in callers
        ]

    def domain(self) -> Name:
        return self.name("a class or package")

    def field(self) -> Name:
        return self.member("field")

    def method(self) -> Name:
        name = self.member("method")
        if not self.accept("("):
            return name
        types = [] if self.peek().text == ")" else self.several(self.type)
        self.expect(")", what="',' or ')'")
        return name._replace(types=tuple(types))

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

    def name(self, what: str) -> Name:
        first = self.take("word", what)
        parts = [first.text]
        while self.accept("."):
            parts.append(self.take("word", "a name").text)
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
