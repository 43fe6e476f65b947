/* How a kept class stands to the name that UNLOAD was given. */
#ifndef NAMES_H
#define NAMES_H

#include "board.h"

enum { UNRELATED = 0, NAMED = 1, REFERS = 2 };

/* The name is in the inbox: a class ("com/acme/Pin") or a package ("com/acme/"). The class file
 * must be one that the checker has accepted. Overwrites the scratch area. */
uint8_t relation_to_name(address class_file, uint16_t name_length);

#endif
