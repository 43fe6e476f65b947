"""Wording and encoding that the reports share."""

import json
import re
from collections.abc import Callable

from ifverifier.text import printable

_CODES = {"bold": "1", "dim": "2", "red": "1;31", "green": "1;32", "yellow": "1;33", "cyan": "36"}
_PACKAGE = re.compile(r"(?<![\w$.])(?:[a-z_]\w*\.)+(?=[A-Z])")


def unqualified(text: str) -> str:
    """Without the packages, in names that follow Java's conventions."""
    return _PACKAGE.sub("", text)


def shortener(owner: str) -> Callable[[str], str]:
    """Leaves out packages, and the class that a table is about."""
    own = re.compile(rf"(?<![\w$.]){re.escape(unqualified(owner))}\.")
    return lambda names: own.sub("", unqualified(names))


def dump(document: object) -> str:
    return json.dumps(document, indent=2) + "\n"


def count(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def classes(number: int) -> str:
    return count(number, "class", "classes")


class Style:
    """Makes text safe for a terminal, and colours it if asked to."""

    def __init__(self, colour: bool = False) -> None:
        self.colour = colour

    def __call__(self, text: str, look: str | None = None) -> str:
        safe = printable(text)
        return f"\x1b[{_CODES[look]}m{safe}\x1b[0m" if look and self.colour else safe
