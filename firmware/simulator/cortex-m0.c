/* The board of ../cortex-m0/board.h, in unicorn. */
#include <stdlib.h>
#include <string.h>
#include <unicorn/unicorn.h>

#include "parts.h"

enum { FLASH_BYTES = 0x20000, RAM = 0x20000000, BUS = 0x60000000, BUS_BYTES = 0x400000 };
enum { UART = 0x40004000, UART_DATA = 0, UART_BYTES = 0x1000, RX_FULL = 2, THUMB = 1 };

typedef struct {
    uc_engine *engine;
    uint32_t pc; /* where to go on */
    uint64_t until;
    uint16_t flash[FLASH_BYTES / 2];
} processor;

static uint64_t read_uart(uc_engine *engine, uint64_t offset, unsigned size, void *self)
{
    (void)engine, (void)size;
    if (offset == UART_DATA)
        return serial_take(self);
    return serial_poll(self) ? RX_FULL : 0;
}

static void write_uart(uc_engine *engine, uint64_t offset, unsigned size, uint64_t value, void *self)
{
    (void)engine, (void)size;
    if (offset == UART_DATA)
        serial_give(self, (uint8_t)value);
}

static uint64_t read_bus(uc_engine *engine, uint64_t offset, unsigned size, void *self)
{
    (void)engine, (void)size;
    return bus_read(self, (uint32_t)offset);
}

static void write_bus(uc_engine *engine, uint64_t offset, unsigned size, uint64_t value, void *self)
{
    (void)engine, (void)size;
    bus_write(self, (uint32_t)offset, (uint8_t)value);
}

/* CBZ, CBNZ and IT came with Thumb-2, but unicorn runs them on every model. */
static int is_short_thumb_2(uint16_t instruction)
{
    return (instruction & 0xF500) == 0xB100 || ((instruction & 0xFF00) == 0xBF00 && instruction & 0xF);
}

/* Counts the block's instructions, or stops before it: only here is the processor's state exact. */
static void enter_block(uc_engine *engine, uint64_t address, uint32_t size, void *context)
{
    board *self = context;
    processor *cpu = self->processor;
    if (address + size > FLASH_BYTES)
        board_stop(self, BOARD_CRASHED);
    if (self->state != BOARD_BUSY || self->clock >= cpu->until) {
        cpu->pc = (uint32_t)address;
        uc_emu_stop(engine);
        return;
    }
    for (uint64_t at = address / 2; at < (address + size) / 2; self->clock++) {
        if (is_short_thumb_2(cpu->flash[at]))
            board_stop(self, BOARD_CRASHED);
        at += cpu->flash[at] >= 0xE800 ? 2 : 1; /* halfwords */
    }
}

int board_open(board *self, const uint8_t *flash, uint32_t flash_bytes)
{
    uc_hook hook;
    processor *cpu = self->processor = calloc(1, sizeof *cpu);
    if (!cpu || flash_bytes > FLASH_BYTES)
        return 1;
    memcpy(cpu->flash, flash, flash_bytes);
    /* UC_MODE_MCLASS would replace the model with a Cortex-M33, which allows unaligned accesses. */
    return uc_open(UC_ARCH_ARM, UC_MODE_THUMB, &cpu->engine)
        || uc_ctl_set_cpu_model(cpu->engine, UC_CPU_ARM_CORTEX_M0)
        || uc_ctl_set_tcg_buffer_size(cpu->engine, 16u << 20)
        || uc_mem_map_ptr(cpu->engine, 0, FLASH_BYTES, UC_PROT_READ | UC_PROT_EXEC, cpu->flash)
        || uc_mem_map_ptr(cpu->engine, RAM, self->ram_bytes, UC_PROT_READ | UC_PROT_WRITE, self->ram)
        || uc_mmio_map(cpu->engine, UART, UART_BYTES, read_uart, self, write_uart, self)
        || uc_mmio_map(cpu->engine, BUS, BUS_BYTES, read_bus, self, write_bus, self)
        || uc_hook_add(cpu->engine, &hook, UC_HOOK_BLOCK, (void *)enter_block, self, 1, 0);
}

void board_reset(board *self)
{
    processor *cpu = self->processor;
    uint32_t vectors[2];
    memcpy(vectors, cpu->flash, sizeof vectors);
    uc_reg_write(cpu->engine, UC_ARM_REG_SP, &vectors[0]);
    cpu->pc = vectors[1];
}

void board_run(board *self, uint64_t until)
{
    processor *cpu = self->processor;
    cpu->until = until;
    if (uc_emu_start(cpu->engine, cpu->pc | THUMB, UINT32_MAX, 0, 0))
        self->state = BOARD_CRASHED;
}

void board_close(board *self)
{
    processor *cpu = self->processor;
    uc_close(cpu->engine);
    free(cpu);
}
