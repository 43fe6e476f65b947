#include "names.h"

#include "layout.h"
#include "nvm.h"

enum { UTF8 = 1, LONG = 5, DOUBLE = 6, CLASS = 7 };

#define POOL_COUNT_AT 8

/* The bytes of a constant after its tag, as one bit for each tag. Any other has four. */
#define TWO_BYTE_TAGS (1ul << UTF8 | 1ul << CLASS | 1ul << 8 | 1ul << 16 | 1ul << 19 | 1ul << 20)
#define METHOD_HANDLE 15

static address index_slot(uint16_t constant)
{
    return NVM_SCRATCH + 4 * (address)constant;
}

/* Where the constant is whose number is stored at `at`. */
static address follow(address at)
{
    return nvm_number(index_slot((uint16_t)nvm_number(at, 2)), ADDRESS_BYTES);
}

static address past_constant(address at)
{
    uint8_t tag = nvm_read(at++);
    if (tag == UTF8)
        at += nvm_number(at, 2);
    if (tag == LONG || tag == DOUBLE)
        return at + 8;
    return at + (tag == METHOD_HANDLE ? 3 : TWO_BYTE_TAGS >> tag & 1 ? 2 : 4);
}

/* Whether a Class constant is the named class, one in the named package, or an array of those. */
static uint8_t matches(address constant, uint16_t name_length)
{
    address at = follow(constant + 1) + 3;
    address end = at + nvm_number(at - 2, 2);
    uint8_t last = 0;
    if (nvm_read(at) == '[') {
        while (nvm_read(at++) == '[') {}
        end--;
    }
    for (uint16_t i = 0; i < name_length; i++) {
        last = nvm_read(NVM_INBOX + i);
        if (at >= end || nvm_read(at++) != last)
            return 0;
    }
    /* The unnamed package is the empty name. */
    if (name_length && last != '/')
        return at == end;
    if (at >= end)
        return 0;
    while (at < end)
        if (nvm_read(at++) == '/')
            return 0;
    return 1;
}

uint8_t relation_to_name(address class_file, uint16_t name_length)
{
    uint16_t count = (uint16_t)nvm_number(class_file + POOL_COUNT_AT, 2);
    address first = class_file + POOL_COUNT_AT + 2, end = first;
    for (uint16_t i = 1; i < count; i++) {
        uint8_t tag = nvm_read(end);
        nvm_put_address(index_slot(i), end);
        end = past_constant(end);
        if (tag == LONG || tag == DOUBLE)
            i++;
    }
    if (matches(follow(end + 2), name_length))
        return NAMED;
    for (address at = first; at < end; at = past_constant(at))
        if (nvm_read(at) == CLASS && matches(at, name_length))
            return REFERS;
    return UNRELATED;
}
