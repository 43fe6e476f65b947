"""The terminal's end of the link: ISO 7816-4 APDUs in SLIP frames."""

from enum import IntEnum
from typing import NamedTuple

from ifverifier.loader.device.apdu import Command
from ifverifier.loader.device.board import Board

BLOCK_BYTES = 250  # With its header, a command is at most 255 bytes.
_CLA, _CLA_MORE = 0x80, 0x90
_END, _ESCAPE = b"\xc0", b"\xdb"


class Instruction(IntEnum):
    """The class loader's. The card has the last three too."""

    FORMAT = 0xE0
    UNLOAD = 0xE4
    LOAD = 0xE8
    VERDICT = 0xF2
    GET_PLACE = 0xF4
    GET_USAGE = 0xF6
    GET_REASON = 0xF8


class Word(IntEnum):
    """The status words that a terminal which keeps to the protocol can get."""

    OK = 0x9000
    MORE = 0x6310
    CHECKER = 0x6600  # plus a Status
    IN_USE = 0x6985
    NOT_KEPT = 0x6986
    WRONG_DATA = 0x6A80
    NO_ROOM = 0x6A84
    NOT_FOUND = 0x6A88


class Reply(NamedTuple):
    data: bytes
    word: int


def commands(instruction: Instruction, data: bytes = b"") -> list[bytes]:
    """The chain of APDUs that carries the data to the class loader."""
    blocks = [data[at : at + BLOCK_BYTES] for at in range(0, len(data), BLOCK_BYTES)] or [b""]
    return [
        bytes([_CLA if number == len(blocks) - 1 else _CLA_MORE, instruction])
        + (number & 0xFFFF).to_bytes(2)  # Storage is full long before the numbers run out.
        + bytes([len(block)])
        + block
        for number, block in enumerate(blocks)
    ]


def transmit(board: Board, command: bytes) -> Reply:
    """Sends one APDU."""
    frame = command.replace(_ESCAPE, b"\xdb\xdd").replace(_END, b"\xdb\xdc") + _END
    answer = board.exchange(frame).removesuffix(_END)
    answer = answer.replace(b"\xdb\xdc", _END).replace(b"\xdb\xdd", _ESCAPE)
    return Reply(answer[:-2], int.from_bytes(answer[-2:]))


def exchange(board: Board, command: Command) -> Reply:
    """Sends a command to the card, as a chain if it is long, and returns the last reply."""
    for part in command.chain(BLOCK_BYTES):
        reply = transmit(board, bytes(part))
        if reply.word != Word.OK:
            break
    return reply


def send(board: Board, instruction: Instruction, data: bytes = b"") -> Reply:
    """Sends a whole chain, or as much as is accepted, and returns the last reply."""
    for command in commands(instruction, data):
        reply = transmit(board, command)
        if reply.word != Word.OK:
            break
    return reply
