"""The talk's tree of class loaders, over one C checker."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path

from ifverifier.analyses.flow.lattice import Label
from ifverifier.analyses.flow.signature import Signature
from ifverifier.containers.classfile import ClassFile, java_name, parse
from ifverifier.errors import InputError
from ifverifier.images.images import policy_image
from ifverifier.images.statuses import Status
from ifverifier.loader import dictionary
from ifverifier.loader.checker import HostChecker
from ifverifier.loader.floor import read_floor
from ifverifier.loader.outdated import Renewer
from ifverifier.loader.verdicts import Rejection, advised, rejection
from ifverifier.migration import is_outdated
from ifverifier.paths import Paths, as_paths
from ifverifier.platform import platform
from ifverifier.policy import Policy, bind, read_policy

MAX_LOADERS = 255


class VerifyError(Exception):
    """The checker rejected a class, and the dictionaries are as they were."""

    def __init__(self, rejection: Rejection) -> None:
        super().__init__(rejection)
        self.rejection = rejection


class SafeClassLoader:
    """A loader with its own two dictionaries. Look-ups go to the parent first."""

    def __init__(
        self,
        parent: SafeClassLoader | None = None,
        *,
        policy: Paths = (),
        warn: Callable[[str], None] = warnings.warn,
    ) -> None:
        files = as_paths(policy)
        self.parent = parent
        self._checker: HostChecker
        self._parents: bytearray
        self._floor: bytes
        self._policy: Policy | None
        self._warn = warn
        self._defined: dict[str, ClassFile] = {}
        if parent is None:
            self._policy = read_policy(files) if files else None
            rules = bind(self._policy, {}, platform(), strict=False) if self._policy else None
            self._floor = policy_image(rules)
            self._checker, self._parents = HostChecker(self._floor), bytearray()
        elif files:
            raise ValueError("the root loader's policy holds for the whole tree")
        elif len(parent._parents) >= MAX_LOADERS:
            raise ValueError(f"a tree has at most {MAX_LOADERS} loaders")
        else:
            self._checker, self._parents = parent._checker, parent._parents
            self._floor, self._policy = parent._floor, parent._policy
        self._number: int = len(self._parents)
        self._parents.append(parent._number if parent else 0)

    def load(self, source: bytes | str | os.PathLike[str]) -> str:
        """Defines an annotated class, given as bytes or as a file, and returns its name."""
        cls: ClassFile
        if isinstance(source, bytes):
            cls = parse(source, "the class")
        else:
            try:
                cls = parse(Path(source).read_bytes(), os.fspath(source))
            except OSError as error:
                raise InputError(f"{os.fspath(source)}: {error.strerror}") from error
        renewer = Renewer(self._floor, self._policy, "host", self._warn)
        if is_outdated(cls):
            cls = renewer.inputs({cls.name: cls}, self._visible())[cls.name]
        outcome = self._checker.load(cls.data, self._number, bytes(self._parents))
        if outcome.status is not Status.OK:
            rejected = rejection(outcome, self._checker.image(), cls, self._visible())
            raise VerifyError(renewer.explained(advised(rejected, read_floor(self._floor))))
        self._defined[cls.name] = cls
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

    def _visible(self) -> dict[str, ClassFile]:
        return self._defined | self.parent._visible() if self.parent else self._defined
