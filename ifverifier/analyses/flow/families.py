"""Families: secret nodes that say which domains may read them."""

from __future__ import annotations

from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple


class FamilyKind(IntEnum):
    PLAIN = 0
    OWN = 1
    """A strict class's secrets, reached through `this`. The next family is its OTHER."""
    OTHER = 2
    CODE = 3
    """Not a place: what a domain's code gets to see."""


class Family(NamedTuple):
    kind: FamilyKind
    text: str
    """The readers, owner first. Each ends with `.` if it may release the secret, else with `;`."""

    @staticmethod
    def of(domain: str | None, kind: FamilyKind = FamilyKind.PLAIN) -> Family:
        """A domain's own secrets. A library has no domain, and runs in its caller's."""
        return Family(kind, "" if domain is None else f"{domain}.")

    @staticmethod
    def read_by(kind: FamilyKind, owner: str, releases: bool, others: Iterable[str]) -> Family:
        readers = "".join(f"{other};" for other in sorted(others))
        return Family(kind, f"{owner}{'.' if releases else ';'}{readers}")

    @property
    def readers(self) -> list[str]:
        return self.text.replace(".", ";").split(";")[:-1]

    @property
    def releasers(self) -> set[str]:
        return {part.rpartition(";")[2] for part in self.text.split(".")[:-1]}

    def __str__(self) -> str:
        names = ", ".join(map(domain_name, self.readers))
        if self.kind is FamilyKind.CODE:
            return f"Code({names})"
        if self.text and not self.releasers:
            names += "; never released"
        instance = {FamilyKind.OWN: "this", FamilyKind.OTHER: "other"}.get(self.kind)
        return f"Sec({'; '.join(filter(None, (names, instance)))})"


def domain_name(domain: str) -> str:
    return domain.rstrip("/").replace("/", ".") or "the default package"
