"""What a firmware's ELF file says of its memories."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection


@dataclass(frozen=True)
class Image:
    flash: bytes
    rom: bytes  # on the bus
    contracts_bytes: int  # in either
    ram: int  # bytes on the part
    static: int  # bytes of it that are static data, the workspace included

    @property
    def code_bytes(self) -> int:
        return len(self.flash) + len(self.rom) - self.contracts_bytes


@cache
def read_image(path: Path) -> Image:
    with path.open("rb") as file:
        elf = ELFFile(file)
        symbols = {
            symbol.name: symbol["st_value"]
            for table in elf.iter_sections()
            if isinstance(table, SymbolTableSection)
            for symbol in table.iter_symbols()
        }
        # Initial data follows the code. A linker drops the sections that are empty.
        held = {section.name: section.data() for section in elf.iter_sections("SHT_PROGBITS")}
    start, rom = symbols["ram_start"], held.get(".contracts", b"")
    return Image(
        flash=held[".text"] + held.get(".data", b""),
        rom=rom,
        contracts_bytes=len(rom)
        + symbols.get("contracts_end", 0)
        - symbols.get("contracts_start", 0),
        ram=symbols["stack_top"] - start,
        static=symbols["stack_bottom"] - start,
    )
