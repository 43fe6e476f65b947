/* A fuzzing input: two bytes of options, and then pieces. The first piece is a compiled policy and
 * the others are classes. A piece is a loader, two bytes of length, and its bytes. With IFV_CAP a
 * class is a load file, or if it is as short as an AID, the package to delete. */
#ifndef INPUT_H
#define INPUT_H

#include <stddef.h>
#include <stdint.h>

enum { OPTION_BYTES = 2, PIECE_HEAD = 3, MAX_PIECES = 32 };

/* The first byte of options. The second is an amount, for SMALL_STORE and POWER_CUT. */
enum { USE_CALLBACKS = 1, SMALL_STORE = 2, POWER_CUT = 4, REPEAT = 8 };

typedef struct {
    uint8_t loader;
    const uint8_t *data;
    size_t size;
} piece;

/* Returns how many there are. A last piece that is cut short counts with what it has. */
static inline size_t split(const uint8_t *data, size_t size, piece *pieces) {
    size_t count = 0, at = OPTION_BYTES;
    while (at + PIECE_HEAD <= size && count < MAX_PIECES) {
        size_t length = (size_t)data[at + 1] << 8 | data[at + 2], left = size - at - PIECE_HEAD;
        pieces[count] = (piece){data[at], data + at + PIECE_HEAD, length < left ? length : left};
        at += PIECE_HEAD + pieces[count++].size;
    }
    return count;
}

#endif
