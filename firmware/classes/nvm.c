#include "nvm.h"

address nvm_number(address at, uint8_t bytes)
{
    address number = 0;
    while (bytes--)
        number = number << 8 | nvm_read(at++);
    return number;
}

void nvm_put_address(address at, address value)
{
    for (uint8_t i = ADDRESS_BYTES; i--; value >>= 8)
        nvm_write(at + i, (uint8_t)value);
}
