"""The C checker, over memory."""

import mmap
from collections.abc import Iterable
from types import ModuleType
from typing import NamedTuple

from ifverifier.errors import InputError
from ifverifier.images.cap.contracts import cap_contracts
from ifverifier.images.images import contracts_image
from ifverifier.images.statuses import Status
from ifverifier.loader import _checker, _checker_cap, _checker_cap_small, _checker_small
from ifverifier.platform import SETS

_INPUT, _CONTRACTS, _STORE, _SCRATCH = range(4)
_NOWHERE = 0xFFFF
STORE_BYTES = 1 << 29
"""Reserved, and taken from the system only as it is used."""
_SCRATCH_BYTES = 8 << 16
_BUCKETS = 1 << 15


class Outcome(NamedTuple):
    """A status, and the `ifv_place` that goes with it."""

    status: Status
    method: int | None = None
    offset: int | None = None
    constant: int | None = None
    record: int | None = None
    reason: int = 0


class HostChecker:
    def __init__(
        self,
        policy: bytes = b"",
        *,
        store: bytes | None = None,
        sets: Iterable[str] = SETS,
        small: bool = False,
    ) -> None:
        """A new store with a compiled policy, or else the image of an old one.

        A `small` checker has a device's bounds.
        """
        self._open(_checker_small if small else _checker, contracts_image(sets), policy, store)

    def _open(
        self, module: ModuleType, contracts: bytes, policy: bytes, store: bytes | None
    ) -> None:
        ffi, lib = self._ffi, self._lib = module.ffi, module.lib
        self._workspace, self._config = ffi.new("ifv_workspace *"), ffi.new("ifv_config *")
        self._buffers: dict[int, object] = {}
        self._store = mmap.mmap(-1, STORE_BYTES)
        self._map(_CONTRACTS, contracts)
        self._map(_STORE, self._store)
        self._map(_SCRATCH, mmap.mmap(-1, _SCRATCH_BYTES))
        self._map(_INPUT, policy)
        if store is not None:
            self._store[: len(store)] = store
        elif status := lib.ifv_format(self._workspace, self._config, _BUCKETS):
            if status == Status.BAD_CONTRACTS:
                raise InputError("the checker was built from other sources; install it again")
            raise InputError("the compiled policy is malformed")

    def load(self, data: bytes, loader: int = 0, parents: bytes = b"") -> Outcome:
        self._map(_INPUT, data)
        self._config.loader = loader
        if parents:
            self._buffers[-1] = self._config.parents = self._ffi.new("uint8_t[256]", parents)
        return self._outcome(self._lib.ifv_load(self._workspace, self._config))

    def verdict(self) -> Outcome:
        return self._outcome(self._lib.ifv_verdict(self._workspace, self._config))

    def image(self) -> bytes:
        return self._store[: self._lib.ifv_store_used(self._workspace, self._config)]

    def _map(self, area: int, data: bytes | mmap.mmap) -> None:
        self._buffers[area] = self._config.memory[area] = self._ffi.from_buffer("uint8_t[]", data)
        self._config.size[area] = len(data)

    def _outcome(self, status: int) -> Outcome:
        if status == Status.OK:
            return Outcome(Status.OK)
        place = self._workspace.place
        method, offset, constant = (
            None if at == _NOWHERE else at for at in (place.method, place.offset, place.constant)
        )
        return Outcome(Status(status), method, offset, constant, place.record or None, place.reason)


class CapChecker(HostChecker):
    """The checker of load files."""

    def __init__(
        self,
        policy: bytes = b"",
        *,
        store: bytes | None = None,
        contracts: bytes | None = None,
        small: bool = False,
    ) -> None:
        """Without `contracts`, the card has the standard API and no more."""
        module = _checker_cap_small if small else _checker_cap
        self._open(module, contracts or cap_contracts(), policy, store)

    def delete(self, aid: bytes) -> Outcome:
        self._map(_INPUT, aid)
        return self._outcome(self._lib.ifv_delete(self._workspace, self._config))

    def packages(self) -> list[bytes]:
        """The AIDs of those that are loaded, in that order."""
        found, aids = self._ffi.new("ifv_package_info *"), list[bytes]()
        while self._lib.ifv_package(self._workspace, self._config, len(aids), found):
            aids.append(bytes(found.aid[0 : found.aid_length]))
        return aids
