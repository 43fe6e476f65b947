/* Numbers in non-volatile memory, the highest byte first. */
#ifndef NVM_H
#define NVM_H

#include "board.h"

#define ADDRESS_BYTES 3

address nvm_number(address at, uint8_t bytes);

void nvm_put_address(address at, address value);

#endif
