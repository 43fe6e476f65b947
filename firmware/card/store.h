/* The card's packages: their load files, and the checker's store. Power may be cut at any write of
 * a load or a deletion, and leave any value in that byte. After store_mount, the card is as it was
 * before that call or as it would have been after it. */
#ifndef STORE_H
#define STORE_H

#include "files.h"
#include "status.h"

/* The checker's read callback. The build binds it by name, as IFV_READ. */
uint8_t store_read(void *context, ifv_area area, uint32_t offset);

/* Finds the load files, and settles a change that was cut short. */
void store_mount(void);

/* The load files lie from NVM_FILES to here, in the order of loading. */
address store_files_end(void);

/* The load file of that package, or 0. */
address store_find(const aid *package);

/* Starts an input, where it will be kept if it is a load file. */
void store_begin(void);

/* The bytes that the input has, and how many more it may have. */
uint16_t store_received(void);
uint16_t store_room(void);

/* There must be room. */
void store_append(uint8_t byte);

/* Notes which package the next load is about. */
void store_name(const aid *package);

status_word store_format(void); /* the input is the number of buckets in two bytes, and the policy */
status_word store_load(void);   /* the input is a load file */
status_word store_delete(address file);

status_word store_verdict(void);

/* SW_OK, unless the card is not formatted. */
status_word store_state(void);

/* Valid straight after a call that returned SW_CHECKER. */
const ifv_place *store_place(void);

uint16_t store_dictionary_bytes(void);

#endif
