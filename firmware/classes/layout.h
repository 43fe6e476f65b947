/* The map of non-volatile memory. The simulators' driver reads these lines too: keep them literal.
 *
 *   | active | inbox | scratch | bank A: dictionaries, log | bank B: dictionaries, log |
 */
#ifndef LAYOUT_H
#define LAYOUT_H

#define LINE_BAUD 38400ul

#define NVM_ACTIVE 0x000000ul  /* one byte: the mark of the bank in use */
#define NVM_INBOX 0x000001ul   /* the data of FORMAT and UNLOAD */
#define NVM_SCRATCH 0x008000ul /* an index of one class */
#define NVM_BANK_A 0x040000ul
#define NVM_BANK_B 0x120000ul
#define NVM_BYTES 0x200000ul

/* The ROM with the platform contracts follows on the same bus. */
#define ROM_START 0x200000ul

#define DICTIONARY_BYTES 0x040000ul /* the first part of a bank; the rest is its log */

#define MARK_A 0xA5ul
#define MARK_B 0xB6ul

#endif
