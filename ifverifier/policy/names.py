"""From Java's dotted names to internal ones.

A dot may end a package or an outer class, and only the classes themselves can tell which.
"""

from collections.abc import Iterable, Sequence


def splits(parts: Sequence[str]) -> list[str]:
    """Every class that the name could mean, the conventional one first."""
    every = (_split(parts, start) for start in range(len(parts)))
    return list(dict.fromkeys([conventional_class(parts), *every]))


def conventional_class(parts: Sequence[str]) -> str:
    """The first capitalised part starts the class; if there is none, the last part does."""
    capitalised = (index for index, part in enumerate(parts) if part[:1].isupper())
    return _split(parts, next(capitalised, len(parts) - 1))


def conventional_domain(parts: Sequence[str]) -> str:
    """A class if some part is capitalised, else a package."""
    if any(part[:1].isupper() for part in parts):
        return conventional_class(parts)
    return "/".join(parts) + "/"


def _split(parts: Sequence[str], start: int) -> str:
    return "/".join([*parts[:start], "$".join(parts[start:])])


def suggestion(text: str, choices: Iterable[str], cutoff: float = 0.6) -> str:
    """The end of a message that offers the choice nearest to `text`, if one is near enough."""
    best = nearest(text, choices, cutoff)
    return f"; did you mean {best}?" if best else ""


def nearest(text: str, choices: Iterable[str], cutoff: float = 0.0) -> str | None:
    from difflib import get_close_matches  # Only errors need it.

    folded = {_fold(choice): choice for choice in sorted(choices)}
    best = get_close_matches(_fold(text), folded, 1, cutoff)
    return folded[best[0]] if best else None


def _fold(name: str) -> str:
    return name.lower().replace("/", ".").replace("$", ".")
