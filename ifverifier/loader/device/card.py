"""The simulated card, with the same methods as the host's checker of load files."""

from collections.abc import Iterable
from enum import IntEnum

from ifverifier.certificate.format import Section
from ifverifier.images.cap.contracts import cap_contracts
from ifverifier.images.statuses import Status
from ifverifier.loader.checker import Outcome
from ifverifier.loader.device.apdu import Command, tagged
from ifverifier.loader.device.board import Board
from ifverifier.loader.device.link import BLOCK_BYTES, Reply, Word, exchange, transmit
from ifverifier.loader.device.targets import find_target
from ifverifier.loader.device.terminal import Terminal
from ifverifier.loader.device.variants import smallest

CLA = 0x80
FOR_LOAD, LAST_BLOCK = 0x02, 0x80
TAG_AID, TAG_LOAD_FILE = 0x4F, 0xC4
_OF_FILES, _WITH_TAGS, _NEXT_ENTRIES = 0x20, 0x02, 0x01
_AID_LENGTHS = range(5, 17)
_AID_AT = 12
"""In a load file, the length of its package's AID."""


class CardInstruction(IntEnum):
    FORMAT = 0xE0
    DELETE = 0xE4
    INSTALL = 0xE6
    LOAD = 0xE8
    GET_STATUS = 0xF2
    VERDICT = 0xFA


def loading(load_file: bytes, block_bytes: int = BLOCK_BYTES) -> list[Command]:
    """INSTALL [for load], and then each LOAD."""
    aid, data = _aid_of(load_file), tagged(TAG_LOAD_FILE, load_file)
    starts = range(0, len(data), block_bytes)
    blocks = (
        Command(
            CLA,
            CardInstruction.LOAD,
            LAST_BLOCK * (start == starts[-1]),
            number & 0xFF,
            data[start : start + block_bytes],
        )
        for number, start in enumerate(starts)
    )
    install = bytes((len(aid), *aid, 0, 0, 0, 0))  # No domain, hash, parameters or token.
    return [Command(CLA, CardInstruction.INSTALL, FOR_LOAD, 0, install), *blocks]


def _aid_of(load_file: bytes) -> bytes:
    """Any will do for a file that has none: it is for the checker to say what is wrong."""
    length, *rest = load_file[_AID_AT : _AID_AT + 1 + _AID_LENGTHS[-1]] or b"\0"
    is_there = length in _AID_LENGTHS and length <= len(rest)
    return bytes(rest[:length]) if is_there else bytes(_AID_LENGTHS[0])


class CardDevice(Terminal):
    def __init__(
        self,
        target: str,
        policy: bytes = b"",
        *,
        sections: Iterable[Section] = (),
        contracts: bytes | None = None,
        buckets: int = 64,
    ) -> None:
        """An empty card, formatted with a compiled policy. It gets the smallest firmware that will
        do for that, and for certificates with these sections."""
        variant = smallest(policy, sections)
        contracts = contracts or cap_contracts(has_ranges=Section.RANGES in variant.sections)
        super().__init__(Board(find_target(target), contracts, variant, True))
        self.board.reset()
        data = buckets.to_bytes(2) + policy
        self._require_formatted(self._send(Command(CLA, CardInstruction.FORMAT, data=data)))

    def load(self, data: bytes) -> Outcome:
        for command in loading(data):
            reply = transmit(self.board, bytes(command))
            if reply.word != Word.OK:
                break
        return self.outcome(reply)

    def delete(self, aid: bytes) -> Outcome:
        reply = self._send(Command(CLA, CardInstruction.DELETE, data=tagged(TAG_AID, aid)))
        if reply.word in (Word.NOT_FOUND, Word.WRONG_DATA):
            return Outcome(Status.NOT_LOADED)
        return Outcome(Status.IN_USE) if reply.word == Word.IN_USE else self.outcome(reply)

    def verdict(self) -> Outcome:
        return self.outcome(self._send(Command(CLA, CardInstruction.VERDICT)))

    def packages(self) -> list[bytes]:
        """The AIDs of those that are loaded, in that order."""
        ask = Command(CLA, CardInstruction.GET_STATUS, _OF_FILES, _WITH_TAGS, tagged(TAG_AID, b""))
        entries, word = self._send(ask)
        while word == Word.MORE:
            more, word = self._send(ask._replace(p2=_WITH_TAGS | _NEXT_ENTRIES))
            entries += more
        aids = []
        while entries:  # Each is a tag and a length, and starts with the AID's.
            aids.append(entries[4 : 4 + entries[3]])
            entries = entries[2 + entries[1] :]
        return aids

    def image(self) -> bytes:
        """The dictionaries, in the same format as the host's. They lie backwards in the EEPROM."""
        return bytes(self.board.nvm[: -1 - self.storage()[0] : -1])

    def _send(self, command: Command) -> Reply:
        return exchange(self.board, command)
