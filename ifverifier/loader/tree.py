"""The talk's tree of class loaders, over one C checker."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path

from ifverifier.analyses.flow.lattice import Label
from ifverifier.analyses.flow.signature import Signature
from ifverifier.containers.classfile import java_name, parse
from ifverifier.errors import InputError
from ifverifier.images.images import policy_image
from ifverifier.images.statuses import Status
from ifverifier.loader import dictionary
from ifverifier.loader.checker import HostChecker
from ifverifier.loader.verdicts import Rejection, rejection
from ifverifier.paths import Paths, as_paths
from ifverifier.platform import platform
from ifverifier.policy import bind, read_policy

MAX_LOADERS = 255


class VerifyError(Exception):
    """The checker rejected a class, and the dictionaries are as they were."""

    def __init__(self, rejection: Rejection) -> None:
        super().__init__(rejection)
        self.rejection = rejection


class SafeClassLoader:
    """A loader with its own two dictionaries. Look-ups go to the parent first."""

    def __init__(self, parent: SafeClassLoader | None = None, *, policy: Paths = ()) -> None:
        files = as_paths(policy)
        self.parent = parent
        self._checker: HostChecker
        self._parents: bytearray
        self._names: set[str] = set()
        if parent is None:
            rules = bind(read_policy(files), {}, platform(), strict=False) if files else None
            self._checker, self._parents = HostChecker(policy_image(rules)), bytearray()
        elif files:
            raise ValueError("the root loader's policy holds for the whole tree")
        elif len(parent._parents) >= MAX_LOADERS:
            raise ValueError(f"a tree has at most {MAX_LOADERS} loaders")
        else:
            self._checker, self._parents = parent._checker, parent._parents
        self._number: int = len(self._parents)
        self._parents.append(parent._number if parent else 0)

    def load(self, source: bytes | str | os.PathLike[str]) -> str:
        """Defines an annotated class, given as bytes or as a file, and returns its name."""
        if isinstance(source, bytes):
            cls = parse(source, "the class")
        else:
            try:
                cls = parse(Path(source).read_bytes(), os.fspath(source))
            except OSError as error:
                raise InputError(f"{os.fspath(source)}: {error.strerror}") from error
        outcome = self._checker.load(cls.data, self._number, bytes(self._parents))
        if outcome.status is not Status.OK:
            raise VerifyError(rejection(outcome, self._checker.image(), cls, self._visible()))
        self._names.add(cls.name)
        return java_name(cls.name)

    @property
    def classes(self) -> list[str]:
        """The classes that this loader defines."""
        return [java_name(name) for name in self._dictionaries().classes(self._number)]

    @property
    def certified(self) -> Mapping[str, Signature | Label]:
        """The checked signatures and labels of the classes that this loader defines."""
        return self._dictionaries().certified(self._number)

    @property
    def temp(self) -> Mapping[str, Signature | Label]:
        """The meet of what this loader's classes assume of members that are not loaded yet."""
        return self._dictionaries().temp(self._number)

    @property
    def complete(self) -> bool:
        """Whether the promise holds for the whole tree, so that its classes may run."""
        return self._checker.verdict().status is Status.OK

    def _dictionaries(self) -> dictionary.Dictionaries:
        return dictionary.read(self._checker.image(), bytes(self._parents))

    def _visible(self) -> set[str]:
        return self._names | self.parent._visible() if self.parent else self._names
