"""The card's end of vpcd, the virtual reader of the vsmartcard project.

The reader is a driver in the PC/SC daemon, and the card connects to it. Each message is a length in
two bytes, and then an APDU or one byte of control.
"""

import socket
import time
from collections.abc import Callable
from contextlib import suppress
from typing import BinaryIO, NoReturn

from ifverifier.bridge.domain import SecurityDomain
from ifverifier.loader.device import CardDevice

LOOPBACK = "127.0.0.1"
_PAUSE_SECONDS = 0.2
_POWER_OFF, _POWER_ON, _RESET, _ASK_FOR_ATR = b"\0", b"\1", b"\2", b"\4"
_ATR = bytes.fromhex("3B800181")
"""It offers T=1, under which a terminal passes on each form of APDU as it is."""


def serve(card: CardDevice, port: int, tell: Callable[[str], None]) -> NoReturn:
    """Keeps the card in the reader. A daemon may come and go, and the card keeps its packages."""
    domain = SecurityDomain(card, tell)
    while True:
        connection = _connect(port, tell)
        with suppress(ConnectionError), connection, connection.makefile("rb") as incoming:
            domain.reset()
            tell("the card is in the reader")
            while (message := _receive(incoming)) is not None:
                if message in (_POWER_OFF, _POWER_ON, _RESET):
                    domain.reset()
                else:
                    reply = _ATR if message == _ASK_FOR_ATR else domain.answer(message)
                    connection.sendall(len(reply).to_bytes(2) + reply)
        time.sleep(_PAUSE_SECONDS)


def _connect(port: int, tell: Callable[[str], None]) -> socket.socket:
    advice = "on Debian, apt install pcscd vsmartcard-vpcd, and start pcscd"
    has_told = False
    while True:
        with suppress(ConnectionRefusedError):
            connection = socket.create_connection((LOOPBACK, port))
            # With no reader, the system may pick that very port for our end, and join the two.
            if connection.getsockname() != connection.getpeername():
                return connection
            connection.close()
        if not has_told:
            tell(f"waiting for a virtual reader on {LOOPBACK}:{port}; {advice}")
        has_told = True
        time.sleep(_PAUSE_SECONDS)


def _receive(incoming: BinaryIO) -> bytes | None:
    """None if the reader has gone."""
    head = incoming.read(2)
    message = incoming.read(int.from_bytes(head))
    return message if len(head) == 2 and len(message) == int.from_bytes(head) else None
