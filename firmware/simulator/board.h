/* A simulated board, as ifverifier.loader.device drives it. Each target implements the functions
 * in a shared library for the host, so that no byte of the run passes through Python.
 * Python reads this file too, apart from its preprocessor lines. */
#include <stdint.h>

typedef enum {
    BOARD_BUSY,    /* the slice of time is over */
    BOARD_WAITING, /* the firmware has read all the input and polls for more */
    BOARD_OFF,     /* power was cut */
    BOARD_CRASHED
} board_state;

typedef struct {
    uint8_t *ram, *nvm; /* the caller owns the memories */
    const uint8_t *rom; /* on the bus, it follows the non-volatile memory */
    uint32_t ram_bytes, nvm_bytes, rom_bytes;
    const uint8_t *input; /* the serial line, towards the device */
    uint32_t input_left;
    uint8_t output[0x20010]; /* the longest reply, if every byte is escaped */
    uint32_t output_bytes;
    uint64_t clock;  /* cycles, or instructions where the simulator knows no cycles */
    uint64_t waited; /* the cycles spent waiting for the line, which `clock` leaves out */
    uint64_t arrived; /* when the last byte of input did, by `clock` plus `waited` */
    uint64_t writes; /* to non-volatile memory */
    uint64_t cut_at; /* power is cut instead of the write that finds `writes` at this number */
    int16_t torn;    /* what that write leaves in its byte, or -1 if the byte stays as it was */
    uint32_t *trace; /* if there is room, each write is noted here: its address, and then its byte */
    uint32_t trace_left;
    uint8_t polls;   /* of the serial port's status, since the last byte in or out */
    board_state state;
    void *processor;
} board;

/* Returns 0 if the processor could be made. */
int board_open(board *self, const uint8_t *flash, uint32_t flash_bytes);
void board_reset(board *self);
/* Runs while the state is BOARD_BUSY, until the clock reaches `until`. */
void board_run(board *self, uint64_t until);
void board_close(board *self);
