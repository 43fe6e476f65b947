/* Command APDUs in each form of ISO 7816-4: with or without data and Le, short or extended.
 * There is no buffer, so a command is read as it arrives, and its form is known only at its end. */
#ifndef APDU_H
#define APDU_H

#include <stdint.h>

#include "status.h"

#define END_OF_DATA (-1)

enum { CLA_PROPRIETARY = 0x80, CLA_CHAINED = 0x10 };

typedef struct {
    uint8_t cla, ins, p1, p2;
    uint16_t length;   /* of the data, once the command has ended */
    uint16_t left;     /* of the data, still to come */
    uint16_t expected; /* Le, once the command has ended: 0 if it has none */
    uint8_t width;     /* of an Le after the data; 0 once the frame has ended */
    uint8_t is_broken; /* the frame is not as long as it says */
} apdu;

/* Waits for a command, and reads as far as its data. */
void apdu_begin(apdu *command);

/* The next byte of the data, or END_OF_DATA. */
int apdu_get(apdu *command);

/* Reads what is left of the frame. */
void apdu_end(apdu *command);

/* SW_OK if a reply may have so much data. A command with no Le takes whatever there is. */
status_word apdu_allows(const apdu *command, uint16_t bytes);

/* Ends the reply, whose data was sent with link_put. */
void apdu_reply(status_word word);

#endif
