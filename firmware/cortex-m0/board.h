/* A Cortex-M0 with byte-wide memory on its external bus. The link is Arm's CMSDK UART. */
#ifndef BOARD_H
#define BOARD_H

#include <stdint.h>

#include "layout.h"

#define BOARD_MAIN __attribute__((used))

typedef struct {
    uint32_t data, state, control, interrupt, divider;
} uart_registers;

#define CLOCK_HZ 8000000ul
#define UART ((volatile uart_registers *)0x40004000)
#define BUS ((volatile uint8_t *)0x60000000)

enum { TX_FULL = 1, RX_FULL = 2, TX_ENABLE = 1, RX_ENABLE = 2 };

typedef uint32_t address;

extern const uint8_t contracts_bytes[];

static inline void board_start(void)
{
    UART->divider = CLOCK_HZ / LINE_BAUD;
    UART->control = TX_ENABLE | RX_ENABLE;
}

static inline uint8_t serial_get(void)
{
    while (!(UART->state & RX_FULL)) {}
    return (uint8_t)UART->data;
}

static inline void serial_put(uint8_t byte)
{
    while (UART->state & TX_FULL) {}
    UART->data = byte;
}

static inline uint8_t nvm_read(address at)
{
    return BUS[at];
}

static inline void nvm_write(address at, uint8_t byte)
{
    BUS[at] = byte;
}

static inline uint8_t flash_read(const uint8_t *at)
{
    return *at;
}

static inline uint32_t contracts_size(void)
{
    return (uint32_t)contracts_bytes;
}

#endif
