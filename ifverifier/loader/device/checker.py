"""The C checker inside a device that loads class files, with the same methods as on the host."""

from collections.abc import Iterable
from enum import Enum

from ifverifier.certificate.format import Section
from ifverifier.containers.classfile import encode_name
from ifverifier.errors import InputError
from ifverifier.images.images import contracts_image
from ifverifier.loader.checker import Outcome
from ifverifier.loader.device.board import Board, layout
from ifverifier.loader.device.link import Instruction, Word, send
from ifverifier.loader.device.targets import find_target
from ifverifier.loader.device.terminal import Terminal
from ifverifier.loader.device.variants import smallest
from ifverifier.platform import SETS


class Unloading(Enum):
    DONE = "unloaded"
    NOT_LOADED = "no such class is loaded"
    IN_USE = "a loaded class depends on it"
    NOT_KEPT = "the device holds the dictionaries without their classes"


class DeviceChecker(Terminal):
    """A device formatted with a compiled policy, or programmed with a store's dictionaries."""

    def __init__(
        self,
        target: str,
        policy: bytes = b"",
        store: bytes | None = None,
        *,
        sets: tuple[str, ...] = SETS,
        buckets: int = 2048,
        sections: Iterable[Section] = (),
    ) -> None:
        """It gets the smallest firmware that will do for the policy, and for certificates with
        these sections."""
        variant = smallest(policy, sections)
        super().__init__(Board(find_target(target), contracts_image(sets), variant))
        if store is not None:
            self._program(store)
        self.board.reset()
        if store is None:
            data = buckets.to_bytes(2) + policy
            self._require_formatted(send(self.board, Instruction.FORMAT, data))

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
        return bytes(nvm[start : start + self.storage()[0]])

    def _program(self, store: bytes) -> None:
        nvm, at = self.board.nvm, layout()
        if len(store) > at["DICTIONARY_BYTES"]:
            room = f"target {self.board.target.name} holds {at['DICTIONARY_BYTES']}"
            raise InputError(f"the store's dictionaries take {len(store)} bytes; {room}")
        nvm[at["NVM_BANK_A"] : at["NVM_BANK_A"] + len(store)] = store
        nvm[at["NVM_ACTIVE"]] = at["MARK_A"]

    def _ask(self, instruction: Instruction, data: bytes = b"") -> Outcome:
        return self.outcome(send(self.board, instruction, data))
