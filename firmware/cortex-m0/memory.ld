/* The stack may use all of the part's RAM, so that a broken budget is measured and not a crash. */
MEMORY
{
    flash (rx) : ORIGIN = 0, LENGTH = 128K
    rom (r) : ORIGIN = 0x60200000, LENGTH = 512K
    ram (rw) : ORIGIN = 0x20000000, LENGTH = 4K
}

ENTRY(start)

SECTIONS
{
    .text : {
        KEEP(*(.vectors))
        *(.text* .rodata* .progmem*)
    } > flash

    .contracts : { KEEP(*(.contracts)) } > rom
    contracts_bytes = SIZEOF(.contracts);

    .data : { *(.data*) } > ram
    ASSERT(SIZEOF(.data) == 0, "start.S does not copy initialised data")

    .bss (NOLOAD) : {
        *(SORT_BY_ALIGNMENT(.bss*) COMMON)
        . = ALIGN(4);
        stack_bottom = .;
    } > ram

    ram_start = ORIGIN(ram);
    stack_top = ORIGIN(ram) + LENGTH(ram);

    /DISCARD/ : { *(.ARM.exidx*) }
}
