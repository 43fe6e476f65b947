"""What the class loader and the card have in common, seen from the host."""

import struct
from typing import Self

from ifverifier.errors import InputError
from ifverifier.images.statuses import Status
from ifverifier.loader.checker import Outcome
from ifverifier.loader.device.board import Board
from ifverifier.loader.device.link import Instruction, Reply, Word, send

_NOWHERE = 0xFFFF


class Terminal:
    def __init__(self, board: Board) -> None:
        self.board = board

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.board.close()

    def usage(self) -> dict[str, int]:
        """Sizes in bytes. Writes and time are counted from when the device was made."""
        board, used = self.board, sum(self.storage())
        return {
            "peak_ram": board.peak_ram,
            "flash": board.image.code_bytes,
            "contracts": board.image.contracts_bytes,
            "storage_used": used,
            "storage_written": board.writes,
            board.target.clock: board.clock,
            **({"line_cycles": board.waited} if board.waited else {}),
        }

    def storage(self) -> tuple[int, ...]:
        """The bytes of dictionaries, and of the code that is kept."""
        return struct.unpack(">II", send(self.board, Instruction.GET_USAGE).data)

    def outcome(self, reply: Reply) -> Outcome:
        """What the checker said to the last command. After a rejection it asks where and why."""
        if reply.word in (Word.OK, Word.NO_ROOM):
            return Outcome(Status.OK if reply.word == Word.OK else Status.FULL)
        (reason,) = send(self.board, Instruction.GET_REASON).data
        *numbers, record = struct.unpack(">HHHI", send(self.board, Instruction.GET_PLACE).data)
        method, offset, constant = (None if each == _NOWHERE else each for each in numbers)
        status = Status(reply.word - Word.CHECKER)
        return Outcome(status, method, offset, constant, record or None, reason)

    def _require_formatted(self, reply: Reply) -> None:
        if (status := self.outcome(reply).status) is not Status.OK:
            target = self.board.target.name
            raise InputError(f"target {target} cannot take the policy: {status.name}")
