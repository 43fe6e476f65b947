/* The reply to GET STATUS: an entry of GlobalPlatform's registry for each load file. */
#ifndef LISTING_H
#define LISTING_H

#include "apdu.h"
#include "files.h"

/* Sends as many whole entries as the command expects, of the packages whose AIDs have the prefix.
 * It starts at the file `*next`, and moves that past those that it has sent. */
status_word list_files(const apdu *command, const aid *prefix, uint8_t with_applets, address *next);

#endif
