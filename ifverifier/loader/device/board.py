"""A simulated board: power, a serial line, and the memories to inspect."""

import re
from functools import cache
from typing import Any

from cffi import FFI

from ifverifier.errors import InputError
from ifverifier.loader.device import build
from ifverifier.loader.device.image import read_image
from ifverifier.loader.device.targets import Target

_PAINT = b"\xc5"
_NEVER = 2**64 - 1
_SLICE = 10**7  # of the clock; Python handles signals between slices
_PATIENCE = 10**11  # for one command: over three hours at 8 MHz


class PowerCut(Exception):
    """The board lost power at the write that `cut_power_after` chose."""


@cache
def layout() -> dict[str, int]:
    """The map of non-volatile memory, by the firmware's names."""
    text = (build.FIRMWARE / "layout.h").read_text("ascii")
    return {name: int(value, 16) for name, value in re.findall(r"#define (\w+) (0x\w+)ul", text)}


@cache
def _simulator(target: Target) -> tuple[FFI, Any]:
    ffi = FFI()
    ffi.cdef(re.sub(r"(?m)^#.*", "", (build.SIMULATOR / "board.h").read_text("ascii")))
    try:
        return ffi, ffi.dlopen(str(build.simulator(target)))
    except OSError as error:
        raise target.missing("its simulator's library") from error


class Board:
    """It is off until `reset`, and its non-volatile memory is blank."""

    def __init__(self, target: Target, contracts: bytes, flows_only: bool = True) -> None:
        self.target = target
        self._ffi, self._library = ffi, library = _simulator(target)
        self.image = image = read_image(build.firmware(target, contracts, flows_only))
        self.nvm = memoryview(bytearray(layout()["NVM_BYTES"]))
        self._ram = bytearray(_PAINT * self.image.ram)
        self._stack = 0
        state: Any = ffi.new("board *", {"cut_at": _NEVER, "state": library.BOARD_OFF})
        state.nvm, state.nvm_bytes = ffi.from_buffer(self.nvm), len(self.nvm)
        state.ram, state.ram_bytes = ffi.from_buffer(self._ram), len(self._ram)
        state.rom, state.rom_bytes = ffi.from_buffer(image.contracts), len(image.contracts)
        if library.board_open(state, image.flash, len(image.flash)):
            raise InputError(f"target {target.name}: the simulator does not start")
        self._state = state
        self._owner: Any = ffi.gc(state, library.board_close)

    def close(self) -> None:
        self._state.state = self._library.BOARD_OFF
        if self._owner is not None:
            self._ffi.release(self._owner)
            self._owner = None

    @property
    def clock(self) -> int:
        return int(self._state.clock)

    @property
    def writes(self) -> int:
        return int(self._state.writes)

    @property
    def peak_ram(self) -> int:
        """Static data, and the stack as deep as it has ever disturbed the paint."""
        self._stack = max(self._stack, len(self._ram[self.image.static :].lstrip(_PAINT)))
        return self.image.static + self._stack

    def cut_power_after(self, writes: int | None) -> None:
        """Lets so many more writes to non-volatile memory happen, and cuts power at the next."""
        self._state.cut_at = _NEVER if writes is None else self.writes + writes

    def reset(self) -> bytes:
        """Restarts with all RAM lost. Returns what the firmware sends before it first listens."""
        if self._owner is None:
            raise ValueError("the board is closed")
        self._stack = self.peak_ram - self.image.static
        self._ram[:] = _PAINT * len(self._ram)
        self._library.board_reset(self._state)
        self._state.state = self._library.BOARD_WAITING
        return self.exchange(b"")

    def exchange(self, data: bytes) -> bytes:
        """Sends bytes, and returns what the firmware sends until it waits for more."""
        state, library = self._state, self._library
        if state.state != library.BOARD_WAITING:
            raise ValueError("the board is off")
        line = self._ffi.from_buffer(data)
        state.input, state.input_left = line, len(data)
        state.output_bytes = state.polls = 0
        state.state = library.BOARD_BUSY
        deadline = state.clock + _PATIENCE
        while state.state == library.BOARD_BUSY and state.clock < deadline:
            library.board_run(state, state.clock + _SLICE)
        if state.state == library.BOARD_OFF:
            state.cut_at = _NEVER
            raise PowerCut
        if state.state != library.BOARD_WAITING:
            raise InputError(f"target {self.target.name}: the firmware crashed or hangs")
        return bytes(state.output)[: state.output_bytes]
