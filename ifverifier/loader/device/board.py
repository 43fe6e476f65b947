"""A simulated board: power, a serial line, and the memories to inspect."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from cffi import FFI

from ifverifier.errors import InputError
from ifverifier.loader.device import build
from ifverifier.loader.device.image import read_image
from ifverifier.loader.device.targets import Target
from ifverifier.loader.device.variants import VARIANTS, Variant

_PAINT = b"\xc5"
_MOST_TRACED = 1 << 20
_NEVER = 2**64 - 1
_SLICE = 10**7  # of the clock; Python handles signals between slices
_PATIENCE = 10**11  # for one command: over three hours at 8 MHz


class PowerCut(Exception):
    """The board lost power at the write that `cut_power_after` chose."""


@cache
def layout(is_card: bool = False) -> dict[str, int]:
    """The map of non-volatile memory, by the firmware's names."""
    text = (build.FIRMWARE / ("card" if is_card else "classes") / "layout.h").read_text("ascii")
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

    def __init__(
        self,
        target: Target,
        contracts: bytes,
        variant: Variant = VARIANTS[0],
        is_card: bool = False,
    ) -> None:
        self.target = target
        self._ffi, self._library = ffi, library = _simulator(target)
        self.image = image = read_image(build.firmware(target, contracts, variant, is_card))
        self.nvm = memoryview(bytearray(layout(is_card)["NVM_BYTES"]))
        self._ram = bytearray(_PAINT * self.image.ram)
        self._stack = 0
        state: Any = ffi.new("board *", {"cut_at": _NEVER, "state": library.BOARD_OFF})
        state.nvm, state.nvm_bytes = ffi.from_buffer(self.nvm), len(self.nvm)
        state.ram, state.ram_bytes = ffi.from_buffer(self._ram), len(self._ram)
        state.rom, state.rom_bytes = ffi.from_buffer(image.rom), len(image.rom)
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
    def waited(self) -> int:
        """The cycles that `clock` leaves out, because the line took them. Only the AVR has any."""
        return int(self._state.waited)

    @property
    def writes(self) -> int:
        return int(self._state.writes)

    @property
    def peak_ram(self) -> int:
        """Static data, and the stack as deep as it has ever disturbed the paint."""
        self._stack = max(self._stack, len(self._ram[self.image.static :].lstrip(_PAINT)))
        return self.image.static + self._stack

    def cut_power_after(self, writes: int | None, torn: int | None = None) -> None:
        """Lets so many more writes to non-volatile memory happen, and cuts power at the next. That
        leaves its byte as it was, or else with the value `torn`."""
        self._state.cut_at = _NEVER if writes is None else self.writes + writes
        self._state.torn = -1 if torn is None else torn

    @contextmanager
    def tracing(self) -> Iterator[list[tuple[int, int]]]:
        """Afterwards the list has the address and the byte of each write to non-volatile memory."""
        state, room = self._state, self._ffi.new("uint32_t[]", _MOST_TRACED)
        writes: list[tuple[int, int]] = []
        state.trace, state.trace_left, start = room, _MOST_TRACED, self.writes
        try:
            yield writes
        finally:
            state.trace_left = 0
        writes += (divmod(room[at], 0x100) for at in range(self.writes - start))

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
        state.arrived = state.clock + state.waited
        state.state = library.BOARD_BUSY
        deadline = state.clock + _PATIENCE
        while state.state == library.BOARD_BUSY and state.clock < deadline:
            library.board_run(state, state.clock + _SLICE)
        if state.state == library.BOARD_OFF:
            state.cut_at = _NEVER
            raise PowerCut
        if state.state != library.BOARD_WAITING:
            raise InputError(f"target {self.target.name}: the firmware crashed or hangs")
        return bytes(self._ffi.buffer(state.output, state.output_bytes))
