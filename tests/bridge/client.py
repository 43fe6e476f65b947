"""Loads each load file through PC/SC with pyscard, and prints what the card says and then holds.

It is a program of its own, since the PC/SC library reads the socket's path once.
"""

import sys
from pathlib import Path

from smartcard.CardRequest import CardRequest
from smartcard.System import readers

from support.pcsc import READER
from support.terminal import OK, Terminal

CardRequest(readers=[READER], timeout=30).waitforcard()
connection = next(each for each in readers() if each.name == READER).createConnection()
connection.connect()


def transmit(apdu):
    data, *word = connection.transmit(list(apdu))
    return bytes([*data, *word])


terminal = Terminal(transmit)
assert terminal.plain(bytes.fromhex("00A4040000"))[1] == OK
assert terminal.open() == (True, OK)
for name in sys.argv[1:]:
    print(f"{terminal.load(Path(name).read_bytes()):04X}", terminal.listing().hex().upper())
