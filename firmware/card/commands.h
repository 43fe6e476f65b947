/* Reads a command, which may be a chain of APDUs (ISO 7816-4), and the parts of its data.
 * The line does not wait, so nothing slow may come between command_begin and command_end. */
#ifndef COMMANDS_H
#define COMMANDS_H

#include "apdu.h"
#include "files.h"

typedef struct {
    apdu apdu;         /* the latest of the chain */
    status_word fault; /* the first, or SW_OK */
} command;

/* Waits for a command. It has a fault if its CLA is not understood. */
void command_begin(command *c);

/* Notes a fault, unless the condition holds or there is one already. */
void command_require(command *c, uint8_t condition, status_word fault);

/* The next byte of the data, or END_OF_DATA. Answers each APDU of a chain but the last. */
int command_get(command *c);

/* These take what must come next. It is a fault if that is not there. */
uint8_t command_byte(command *c);
void command_aid(command *c, aid *out, uint8_t shortest); /* a length, and so many bytes */
uint16_t command_skip(command *c);                        /* the same, with a BER length */

/* Reads to the end of the chain. It is a fault if any data is left. Returns the first fault. */
status_word command_end(command *c);

/* Refuses a command for its header, at once: the rest of a chain is not asked for. */
status_word command_refuse(command *c, status_word fault);

#endif
