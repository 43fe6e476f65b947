/* The load files in EEPROM. A `file` is the address of one's length, which its components follow.
 * These functions only read, and stay within the file whatever it holds. */
#ifndef FILES_H
#define FILES_H

#include "board.h"
#include "ifverifier.h"

#define LENGTH_BYTES 2
#define MIN_AID_BYTES 5

typedef struct {
    uint8_t length, bytes[IFV_MAX_AID_BYTES];
} aid;

uint16_t read_number(address at);

address file_after(address file);

/* Where the package's AID is, its length first; or 0 if no AID is in that place. The version is
 * in the two bytes before it. */
address file_aid(address file);

/* The length of the file without a custom component at its end. */
uint16_t file_code_length(address file);

/* Where the AID of the next applet is, or 0 after the last. Start with 0. */
address file_next_applet(address file, address applet);

/* Whether the AID at this address starts with the other, or is that one. */
uint8_t aid_starts_with(address at, const aid *prefix);
uint8_t aid_is(address at, const aid *other);

#endif
