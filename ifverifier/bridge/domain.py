"""The card's security domain, which runs on the host: all that needs a key or a hash. The firmware
gets each command in clear, and alone decides what is loaded."""

import hashlib
from collections.abc import Callable
from enum import IntEnum

from ifverifier.bridge import scp03
from ifverifier.bridge.scp03 import NotAuthentic, Session
from ifverifier.images.statuses import Status
from ifverifier.loader.device.apdu import CHAINED, Command, tagged
from ifverifier.loader.device.card import CLA, FOR_LOAD, LAST_BLOCK, CardDevice, CardInstruction
from ifverifier.loader.device.link import Reply, Word, exchange
from ifverifier.loader.verdicts import described

AID = bytes.fromhex("A000000151000000")
KEY = bytes(range(0x40, 0x50))
"""GlobalPlatform's test key, which loaders try by default."""

_SELECT, _GET_DATA, _INITIALIZE_UPDATE, _EXTERNAL_AUTHENTICATE = 0xA4, 0xCA, 0x50, 0x82
_BY_NAME, _KEY_INFORMATION, _OF_DOMAIN = 0x04, 0xE0, 0x80
_KEY_VERSION, _AES, _PROTOCOL = 1, 0x88, 3
_CHANNEL = 0x43
"""The bits of CLA that name another logical channel than the basic one."""
_MOST_DATA = 0xFFFF
_HASHES = {20: "sha1", 32: "sha256", 48: "sha384", 64: "sha512"}

_SELECTED = tagged(0x6F, tagged(0x84, AID) + tagged(0xA5, tagged(0x9F65, b"\xff")))
_KEYS = b"".join(tagged(0xC0, bytes((n, _KEY_VERSION, _AES, len(KEY)))) for n in (1, 2, 3))
_ENTRY = tagged(0xE3, tagged(0x4F, AID) + tagged(0x9F70, b"\1") + tagged(0xC5, b"\x80\0\0"))
"""Its state is OP_READY, and its one privilege that of a security domain."""


class Refusal(IntEnum):
    WRONG_CRYPTOGRAM = 0x6300
    WRONG_LENGTH = 0x6700
    NO_CHANNELS = 0x6881
    CHAIN_BROKEN = 0x6883
    NOT_AUTHENTICATED = 0x6982
    OUT_OF_TURN = 0x6985
    WRONG_DATA = 0x6A80
    NO_SUCH_APPLET = 0x6A82
    WRONG_P1_P2 = 0x6A86
    NOT_FOUND = 0x6A88
    WRONG_LE = 0x6C00
    WRONG_INS = 0x6D00
    WRONG_CLA = 0x6E00


class SecurityDomain:
    def __init__(self, card: CardDevice, tell: Callable[[str], None]) -> None:
        """`tell` gets a line for each load file that the checker has judged."""
        self._card, self._tell = card, tell
        self._session: Session | None = None
        self._unfinished: Command | None = None
        self._package = self._hash = self._blocks = b""
        """Of the load that is under way."""

    def reset(self) -> None:
        self._session = self._unfinished = None
        self._card.board.reset()

    def answer(self, apdu: bytes) -> bytes:
        data, word = self._joining(apdu)
        return data + word.to_bytes(2)

    def _joining(self, apdu: bytes) -> Reply:
        """A terminal protects a command before it cuts it into a chain."""
        start, self._unfinished = self._unfinished, None
        try:
            command = Command.parse(apdu)
        except ValueError:
            return Reply(b"", Refusal.WRONG_LENGTH)
        if start and start[:4] != (command.cla | CHAINED, *command[1:4]):
            return Reply(b"", Refusal.CHAIN_BROKEN)
        if start:
            command = command._replace(data=start.data + command.data)
        if len(command.data) > _MOST_DATA:
            return Reply(b"", Refusal.WRONG_LENGTH)
        if command.cla & ~(CLA | CHAINED | scp03.SECURED | _CHANNEL):
            return Reply(b"", Refusal.WRONG_CLA)
        if command.cla & _CHANNEL:
            return Reply(b"", Refusal.NO_CHANNELS)
        if command.cla & CHAINED:
            self._unfinished = command
            return Reply(b"", Word.OK)
        return self._whole(command)

    def _whole(self, command: Command) -> Reply:
        if command[:2] == (0, _SELECT):
            return self._select(command)
        if command[:2] == (CLA, _INITIALIZE_UPDATE):
            return self._initialize(command)
        if command[:2] == (CLA | scp03.SECURED, _EXTERNAL_AUTHENTICATE):
            return Reply(b"", self._authenticate(command))
        if command.ins == _GET_DATA and not command.cla & scp03.SECURED:
            return _get_data(command)
        if not command.cla & CLA:
            return Reply(b"", Refusal.WRONG_INS)
        if session := self._session:
            try:
                return session.wrap(self._manage(session.unwrap(command)))
            except NotAuthentic:
                self._session = None
        return Reply(b"", Refusal.NOT_AUTHENTICATED)

    def _select(self, command: Command) -> Reply:
        """The card has no VM, so no applet can be selected."""
        self._session = None
        if command.p1 != _BY_NAME or not AID.startswith(command.data):
            return Reply(b"", Refusal.NO_SUCH_APPLET)
        return _giving(command, _SELECTED)

    def _initialize(self, command: Command) -> Reply:
        self._session = None
        if len(command.data) != scp03.CHALLENGE_BYTES:
            return Reply(b"", Refusal.WRONG_LENGTH)
        if command.p1 not in (0, _KEY_VERSION):
            return Reply(b"", Refusal.NOT_FOUND)
        session = self._session = Session(KEY, command.data)
        about = bytes(10) + bytes((_KEY_VERSION, _PROTOCOL, scp03.OPTIONS))
        return _giving(command, about + session.challenge + session.cryptogram)

    def _authenticate(self, command: Command) -> int:
        session, self._session = self._session, None
        if session is None or session.level is not None:
            return Refusal.OUT_OF_TURN
        if command.p1 not in scp03.LEVELS or command.p2:
            return Refusal.WRONG_P1_P2
        try:
            session.authenticate(command)
        except NotAuthentic:
            return Refusal.WRONG_CRYPTOGRAM
        self._session = session
        return Word.OK

    def _manage(self, command: Command) -> Reply:
        if command.ins == CardInstruction.FORMAT:  # No terminal may change the floor.
            return Reply(b"", Refusal.WRONG_INS)
        if command.ins == _GET_DATA:
            return _get_data(command)
        if command[1:3] == (CardInstruction.INSTALL, FOR_LOAD):
            return self._install_for_load(command)
        if command.ins == CardInstruction.LOAD:
            return self._load(command)
        reply = exchange(self._card.board, command)
        is_about_domain = command[1:3] == (CardInstruction.GET_STATUS, _OF_DOMAIN)
        return (
            _giving(command, _ENTRY) if is_about_domain and reply.word == Word.NOT_FOUND else reply
        )

    def _install_for_load(self, command: Command) -> Reply:
        """The firmware would refuse a hash, so it is kept back and checked here."""
        try:
            package, rest = _field(command.data)
            domain, rest = _field(rest)
            digest, rest = _field(rest)
        except ValueError:
            return Reply(b"", Refusal.WRONG_DATA)
        if domain not in (b"", AID):
            return Reply(b"", Refusal.NOT_FOUND)
        if digest and len(digest) not in _HASHES:
            return Reply(b"", Refusal.WRONG_DATA)
        self._package, self._hash, self._blocks = package, digest, b""
        data = bytes((len(package), *package, 0, 0)) + rest
        return exchange(self._card.board, command._replace(data=data))

    def _load(self, command: Command) -> Reply:
        blocks, name = self._blocks + command.data, self._package.hex().upper()
        if command.p1 == LAST_BLOCK and self._hash and not _has_hash(blocks, self._hash):
            self._tell(f"{name}: refused: the load file does not have the hash that was announced")
            return Reply(b"", Refusal.WRONG_DATA)
        reply = exchange(self._card.board, command)
        self._blocks = blocks if reply.word == Word.OK else b""
        if reply.word == Word.NO_ROOM or reply.word & 0xFF00 == Word.CHECKER:
            outcome = self._card.outcome(reply)
            said = described(outcome.status, outcome.reason)
            if outcome.status is Status.NO_CERTIFICATE:
                said += "; most loaders send one only after `prove --embed`"
            self._tell(f"{name}: refused with {reply.word:04X}: {said}")
        elif reply.word == Word.OK and command.p1 == LAST_BLOCK:
            self._tell(f"{name}: checked and loaded")
        return reply


def _giving(command: Command, data: bytes) -> Reply:
    if 0 < command.expected < len(data):
        return Reply(b"", Refusal.WRONG_LE | len(data))
    return Reply(data, Word.OK)


def _get_data(command: Command) -> Reply:
    """With ISO's CLA, the reply has no tag."""
    if (command.p1, command.p2) != (0, _KEY_INFORMATION):
        return Reply(b"", Refusal.NOT_FOUND)
    return _giving(command, tagged(_KEY_INFORMATION, _KEYS) if command.cla & CLA else _KEYS)


def _field(data: bytes) -> tuple[bytes, bytes]:
    """The bytes after a length, and the rest."""
    if not data or data[0] >= len(data):
        raise ValueError("a field is cut short")
    return data[1 : 1 + data[0]], data[1 + data[0] :]


def _has_hash(blocks: bytes, digest: bytes) -> bool:
    """It covers the load file without its tag and length."""
    head = 2 + max(sum(blocks[1:2]) - 0x80, 0)
    return hashlib.new(_HASHES[len(digest)], blocks[head:]).digest() == digest
