/* Status words (ISO 7816-4). docs/devices.md and docs/card.md say when each is given. */
#ifndef STATUS_H
#define STATUS_H

#include <stdint.h>

typedef uint16_t status_word;

#define ANSWER_TO_RESET 0x3B00u

#define SW_OK 0x9000u
#define SW_MORE 0x6310u          /* GET STATUS has more to list */
#define SW_CHECKER 0x6600u       /* plus an ifv_status */
#define SW_WRONG_LENGTH 0x6700u  /* the command is cut or too long */
#define SW_NO_CHANNELS 0x6881u   /* there is only the basic logical channel */
#define SW_ONLY_CLEAR 0x6882u    /* there is no secure messaging */
#define SW_CHAIN_BROKEN 0x6883u  /* another command came in the middle of a chain */
#define SW_NOT_NOW 0x6985u       /* what is to go is in use, or the command is out of turn */
#define SW_NOT_KEPT 0x6986u      /* the dictionaries came without their classes */
#define SW_WRONG_DATA 0x6A80u
#define SW_NO_ROOM 0x6A84u       /* the data does not fit in storage */
#define SW_WRONG_P1_P2 0x6A86u   /* also for a block that is out of sequence */
#define SW_NOT_FOUND 0x6A88u     /* no such thing is loaded, or no place is known */
#define SW_WRONG_LE 0x6C00u      /* plus the length of the reply */
#define SW_WRONG_INS 0x6D00u
#define SW_WRONG_CLA 0x6E00u

#endif
