/* The stack may use all of the part's RAM, so that a broken budget is measured and not a crash. */
MEMORY
{
    flash (rx) : ORIGIN = 0, LENGTH = 128K
    rom (r) : ORIGIN = 0x200000, LENGTH = 512K
    ram (rw) : ORIGIN = 0x800100, LENGTH = 4K
}

ENTRY(start)

SECTIONS
{
    .text : {
        KEEP(*(SORT(.init*)))
        *(.progmem*)
        end_of_flash_data = .;
        . = ALIGN(2);
        *(.trampolines* .text*)
        . = ALIGN(2);
    } > flash

    ASSERT(end_of_flash_data <= 64K, "flash_read reaches only the first 64 KB")

    .data : {
        __data_start = .;
        *(.data* .rodata*)
        __data_end = .;
    } > ram AT > flash
    __data_load_start = LOADADDR(.data);

    .contracts : { KEEP(*(.contracts)) } > rom
    contracts_bytes = SIZEOF(.contracts);

    .bss (NOLOAD) : {
        __bss_start = .;
        *(.bss* COMMON)
        __bss_end = .;
    } > ram

    ram_start = ORIGIN(ram);
    stack_bottom = __bss_end;
    stack_top = ORIGIN(ram) + LENGTH(ram);
}
