/* The map of the card's EEPROM. The simulators' driver reads these lines too: keep them literal.
 *
 *   | journal | AID | load files -> | input | scratch ->      <- the checker's store |
 *
 * The store lies backwards from the last byte, so that all share the one stretch that is free.
 */
#ifndef LAYOUT_H
#define LAYOUT_H

#define LINE_BAUD 500000ul

/* The journal of a deletion. Its numbers have two bytes. */
#define NVM_DELETING 0x0000ul /* one byte: not 0 if the rest counts */
#define NVM_PACKAGES 0x0001ul /* how many there were */
#define NVM_GAP_SIZE 0x0003ul
#define NVM_OLD_END 0x0005ul  /* of the load files */
#define NVM_SELECTOR 0x0007ul /* one byte, whose lowest bit says which of the next two counts */
#define NVM_GAP_STARTS 0x0008ul

#define NVM_AID 0x000Cul   /* of the package being loaded, after its length */
#define NVM_FILES 0x001Dul /* each is its length in two bytes, and then its components */
#define NVM_BYTES 0x10000ul

#endif
