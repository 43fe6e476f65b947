"""The C checker inside a device, with the same methods as on the host."""

import struct
from enum import Enum
from typing import Self

from ifverifier.containers.classfile import encode_name
from ifverifier.errors import InputError
from ifverifier.images.images import contracts_image
from ifverifier.images.records import FLOOR_SECTIONS_SHIFT
from ifverifier.images.statuses import Status
from ifverifier.loader.checker import Outcome
from ifverifier.loader.device.board import Board, layout
from ifverifier.loader.device.link import Instruction, Reply, Word, send
from ifverifier.loader.device.targets import find_target
from ifverifier.platform import SETS

_NOWHERE = 0xFFFF


class Unloading(Enum):
    DONE = "unloaded"
    NOT_LOADED = "no such class is loaded"
    IN_USE = "a loaded class depends on it"
    NOT_KEPT = "the device holds the dictionaries without their classes"


class DeviceChecker:
    """A device formatted with a compiled policy, or programmed with a store's dictionaries."""

    def __init__(
        self,
        target: str,
        policy: bytes = b"",
        store: bytes | None = None,
        *,
        sets: tuple[str, ...] = SETS,
        buckets: int = 2048,
        access_rules: bool = False,
    ) -> None:
        """It gets the smaller firmware, unless the policy or the classes have `access_rules`."""
        access_rules |= bool(policy and policy[0] >> FLOOR_SECTIONS_SHIFT)
        self.board = Board(find_target(target), contracts_image(sets), not access_rules)
        if store is not None:
            self._program(store)
        self.board.reset()
        if store is None:
            status = self._ask(Instruction.FORMAT, buckets.to_bytes(2) + policy).status
            if status != Status.OK:
                raise InputError(f"target {target} cannot take the policy: {status.name}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.board.close()

    def load(self, data: bytes) -> Outcome:
        return self._ask(Instruction.LOAD, data)

    def verdict(self) -> Outcome:
        return self._ask(Instruction.VERDICT)

    def unload(self, name: str) -> Unloading:
        """Removes a class ("com/acme/Pin") or a package ("com/acme/"), or changes nothing."""
        word = send(self.board, Instruction.UNLOAD, encode_name(name)).word
        answers: dict[int, Unloading] = {
            Word.OK: Unloading.DONE,
            Word.NOT_FOUND: Unloading.NOT_LOADED,
            Word.NO_ROOM: Unloading.NOT_LOADED,
            Word.NOT_KEPT: Unloading.NOT_KEPT,
        }
        # Otherwise a remaining class refers to it, or is rejected without it.
        return answers.get(word, Unloading.IN_USE)

    def image(self) -> bytes:
        """The dictionaries, in the same format as the host's."""
        nvm, at = self.board.nvm, layout()
        start = at["NVM_BANK_A" if nvm[at["NVM_ACTIVE"]] == at["MARK_A"] else "NVM_BANK_B"]
        return bytes(nvm[start : start + self._storage()[0]])

    def usage(self) -> dict[str, int]:
        """Sizes in bytes. Writes and time are counted from when the device was made."""
        board, used = self.board, sum(self._storage())
        return {
            "peak_ram": board.peak_ram,
            "flash": len(board.image.flash),
            "contracts": len(board.image.contracts),
            "storage_used": used,
            "storage_written": board.writes,
            board.target.clock: board.clock,
        }

    def _program(self, store: bytes) -> None:
        nvm, at = self.board.nvm, layout()
        if len(store) > at["DICTIONARY_BYTES"]:
            room = f"target {self.board.target.name} holds {at['DICTIONARY_BYTES']}"
            raise InputError(f"the store's dictionaries take {len(store)} bytes; {room}")
        nvm[at["NVM_BANK_A"] : at["NVM_BANK_A"] + len(store)] = store
        nvm[at["NVM_ACTIVE"]] = at["MARK_A"]

    def _storage(self) -> tuple[int, ...]:
        """The bytes of dictionaries and of kept classes."""
        return struct.unpack(">II", send(self.board, Instruction.GET_USAGE).data)

    def _ask(self, instruction: Instruction, data: bytes = b"") -> Outcome:
        return self._outcome(send(self.board, instruction, data))

    def _outcome(self, reply: Reply) -> Outcome:
        if reply.word in (Word.OK, Word.NO_ROOM):
            status = Status.OK if reply.word == Word.OK else Status.FULL
            return Outcome(status, None, None, None, None)
        (reason,) = send(self.board, Instruction.GET_REASON).data
        *numbers, record = struct.unpack(">HHHI", send(self.board, Instruction.GET_PLACE).data)
        method, offset, constant = (None if each == _NOWHERE else each for each in numbers)
        status = Status(reply.word - Word.CHECKER)
        return Outcome(status, method, offset, constant, record or None, reason)
