/* What both boards have: a serial line, and a bus with non-volatile memory and a ROM. */
#include "board.h"

static inline void board_stop(board *self, board_state state)
{
    if (self->state == BOARD_BUSY)
        self->state = state;
}

/* Whether a byte has arrived. One poll may come before sending; a second is a wait for input. */
static inline int serial_poll(board *self)
{
    if (!self->input_left && self->polls++)
        board_stop(self, BOARD_WAITING);
    return self->input_left != 0;
}

static inline uint8_t serial_take(board *self)
{
    self->polls = 0;
    if (!self->input_left) {
        board_stop(self, BOARD_CRASHED);
        return 0;
    }
    self->input_left--;
    return *self->input++;
}

static inline void serial_give(board *self, uint8_t byte)
{
    self->polls = 0;
    if (self->output_bytes == sizeof self->output)
        board_stop(self, BOARD_CRASHED);
    else if (self->state == BOARD_BUSY)
        self->output[self->output_bytes++] = byte;
}

static inline uint8_t bus_read(board *self, uint32_t address)
{
    if (address < self->nvm_bytes)
        return self->nvm[address];
    if (address - self->nvm_bytes < self->rom_bytes)
        return self->rom[address - self->nvm_bytes];
    board_stop(self, BOARD_CRASHED);
    return 0;
}

static inline void bus_write(board *self, uint32_t address, uint8_t byte)
{
    if (address >= self->nvm_bytes)
        board_stop(self, BOARD_CRASHED);
    if (self->state != BOARD_BUSY)
        return;
    if (self->writes == self->cut_at) {
        if (self->torn >= 0)
            self->nvm[address] = (uint8_t)self->torn;
        board_stop(self, BOARD_OFF);
        return;
    }
    self->nvm[address] = byte;
    self->writes++;
    if (self->trace_left) {
        *self->trace++ = address << 8 | byte;
        self->trace_left--;
    }
}
