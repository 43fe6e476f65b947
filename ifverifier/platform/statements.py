"""Cuts a contract file into statements, leaving their bodies unread until they are needed."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ifverifier.errors import InputError

_COMMENT = re.compile(r"#.*")
_LINE = r"(\S.*(?:\n+ {8}.*)*)"
_STATEMENT = re.compile(rf"^{_LINE}((?:\n+ .*)*)", re.MULTILINE)
_MEMBER = re.compile(rf"^ +{_LINE}", re.MULTILINE)


class Statement(NamedTuple):
    """A line, with any that continue it by being indented eight spaces."""

    origin: str
    line: int
    text: str
    body: str = ""
    """The other indented lines beneath it."""

    def members(self) -> Iterator["Statement"]:
        first = self.line + self.text.count("\n")
        for match in _MEMBER.finditer(self.body):
            yield Statement(self.origin, first + self.body.count("\n", 0, match.start()), match[1])

    def error(self, cause: object) -> InputError:
        return InputError(f"{self.origin}:{self.line}: {cause}")


def statements(text: str, origin: str) -> Iterator[Statement]:
    lines = _COMMENT.sub("", text.removeprefix("\ufeff")).splitlines()
    text = "\n".join(map(str.rstrip, lines))
    for stray in Statement(origin, 1, "", re.split(r"(?m)^(?=\S)", text, maxsplit=1)[0]).members():
        raise stray.error("only a class has members")
    line, position = 1, 0
    for match in _STATEMENT.finditer(text):
        line += text.count("\n", position, match.start())
        position = match.start()
        yield Statement(origin, line, match[1], match[2])
