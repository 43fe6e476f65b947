/* The accepted classes and their dictionaries. Power may be cut at any write of any function here:
 * after store_mount, the store is as it was before that call or as it would have been after it. */
#ifndef STORE_H
#define STORE_H

#include "board.h"
#include "ifverifier.h"
#include "status.h"

/* The checker's read callback. The build binds it by name, as IFV_READ. */
uint8_t store_read(void *context, ifv_area area, uint32_t offset);

/* Finds the bank in use, and settles a load that was cut short. */
void store_mount(void);

/* Starts an input: a class, which goes straight to where it will be kept, or data for the inbox. */
void store_begin(uint8_t is_class);

/* Adds to the input. Returns 0 if there is no room. */
uint8_t store_append(uint8_t byte);

/* Each of these takes the input. */
status_word store_format(void); /* the number of buckets in two bytes, then the policy */
status_word store_load(void);   /* a class file */
status_word store_unload(void); /* the name of a class or package */

status_word store_verdict(void);

/* Valid straight after a call that returned SW_CHECKER. */
const ifv_place *store_place(void);

address store_dictionary_bytes(void);
address store_log_bytes(void);

#endif
