/* The one way to the caller's storage. Every offset is tested against its area's size. */
#include "base.h"

LEAF void ifv_fail(checker *c, uint16_t reason) {
    if (!OK(c)) return;
    c->status = (uint8_t)(reason >> 8);
    c->place.reason = (uint8_t)reason;
}

#ifndef IFV_SMALL
#ifndef MOST_STEPS
#define MOST_STEPS 100000000u
#endif

void ifv_spend(checker *c, uint32_t steps) {
    if (REQUIRE(c, steps <= MOST_STEPS - c->steps, WHY_STEPS)) c->steps += steps;
}
#endif

APART static uint16_t read_past_end(checker *c, uint8_t area) {
    REQUIRE(c, area != IFV_INPUT, WHY_CUT_SHORT);
    REQUIRE(c, area == IFV_INPUT, WHY_PAST_AREA);
    return 0;
}

#ifndef IFV_SMALL
static INLINE bool is_within(const checker *c, address at, address bytes) {
    return OFFSET(at) + bytes <= c->size[AREA(at)];
}

/* Only once it is known to be within its area. */
static INLINE const uint8_t *place_of(const checker *c, address at) {
    return c->memory[AREA(at)] + OFFSET(at);
}

HOT void ifv_open_run(checker *c, run *r, address at, uint16_t bytes) {
    bool fits = is_within(c, at, bytes);
    r->start = at;
    r->length = fits ? bytes : read_past_end(c, AREA(at));
    r->bytes = fits ? place_of(c, at) : 0;
}

static INLINE uint32_t number_in(const uint8_t *from, uint8_t bytes) {
    uint32_t number = from[0];
    if (bytes > 1) number = number << 8 | from[1];
    if (bytes > 2) number = number << 8 | from[2];
    return bytes > 3 ? number << 8 | from[3] : number;
}

static INLINE uint32_t read_number(checker *c, address at, uint8_t bytes) {
    if (!is_within(c, at, bytes)) return read_past_end(c, AREA(at));
    return number_in(place_of(c, at), bytes);
}

HOT uint8_t ifv_u1(checker *c, address at) {
    return (uint8_t)read_number(c, at, 1);
}

HOT uint16_t ifv_u2(checker *c, address at) {
    return (uint16_t)read_number(c, at, 2);
}

HOT uint24 ifv_u3(checker *c, address at) {
    return read_number(c, at, 3);
}

HOT uint32_t ifv_u4(checker *c, address at) {
    return read_number(c, at, 4);
}

HOT address ifv_past_byte(checker *c, address at, uint8_t byte) {
    const uint8_t *memory = c->memory[AREA(at)];
    for (size_t offset = OFFSET(at), size = c->size[AREA(at)]; offset < size;) {
        if (memory[offset++] == byte) return ADDRESS(AREA(at), offset);
    }
    return at + read_past_end(c, AREA(at));
}

/* Four bytes at a time. */
HOT bool ifv_same_bytes(checker *c, address a, address b, uint16_t length) {
    run first, second;
    size_t left;
    ifv_open_run(c, &first, a, length);
    ifv_open_run(c, &second, b, first.length);
    for (left = second.length; left >= 4; left -= 4) {
        if (number_in(first.bytes + left - 4, 4) != number_in(second.bytes + left - 4, 4))
            return false;
    }
    while (left--) {
        if (first.bytes[left] != second.bytes[left]) return false;
    }
    return true;
}
#else
static INLINE uint8_t port_byte(const ifv_config *config, uint8_t area, address offset) {
#ifdef IFV_READ
    return IFV_READ(config->context, (ifv_area)area, offset);
#else
    if (config->memory[area]) return config->memory[area][offset];
    return config->read(config->context, (ifv_area)area, offset);
#endif
}

/* One byte or two. If the last is within the area, so is the first. */
static INLINE uint16_t read_in(checker *c, uint8_t area, address offset, bool is_pair) {
    address last = offset + is_pair;
    uint8_t low;
    if (last >= c->size[area]) return read_past_end(c, area);
    low = port_byte(c->config, area, last);
    return is_pair ? (uint16_t)((unsigned)port_byte(c->config, area, offset) << 8 | low) : low;
}

/* With a constant area, the port's IFV_READ is left with nothing to decide. */
static INLINE uint16_t read_number(checker *c, address at, bool is_pair) {
    uint8_t top = (uint8_t)(at >> (ADDRESS_BITS - 8));
    if (top < IFV_CONTRACTS << 6) return read_in(c, IFV_INPUT, at, is_pair);
    at = OFFSET(at);
    if (top < IFV_STORE << 6) return read_in(c, IFV_CONTRACTS, at, is_pair);
    if (top < IFV_SCRATCH << 6) return read_in(c, IFV_STORE, at, is_pair);
    return read_in(c, IFV_SCRATCH, at, is_pair);
}

APART uint8_t ifv_u1(checker *c, address at) {
    return (uint8_t)read_number(c, at, false);
}

APART uint16_t ifv_u2(checker *c, address at) {
    return read_number(c, at, true);
}

uint24 ifv_u3(checker *c, address at) {
    uint24 high = ifv_u2(c, at);
    return high << 8 | ifv_u1(c, at + 2);
}

uint32_t ifv_u4(checker *c, address at) {
    uint32_t high = ifv_u2(c, at);
    return high << 16 | ifv_u2(c, at + 2);
}

address ifv_past_byte(checker *c, address at, uint8_t byte) {
    while (ifv_u1(c, at++) != byte && OK(c)) continue;
    return at;
}

bool ifv_same_bytes(checker *c, address a, address b, uint16_t length) {
    while (length--) {
        if (ifv_u1(c, a + length) != ifv_u1(c, b + length)) return false;
    }
    return true;
}
#endif

/* In storage an address always has four bytes, though an 8-bit part holds it in three. */
HOT address ifv_address(checker *c, address at) {
    uint16_t high;
    if (sizeof(address) == 4) return (address)ifv_u4(c, at);
    high = ifv_u2(c, at);
    return (address)(uint8_t)((high >> 8 & 0xC0) | high) << 16 | ifv_u2(c, at + 2);
}

LEAF static HOT bool may_write(checker *c, address at, address bytes) {
    address size = c->size[AREA(at)];
    return REQUIRE(c, bytes <= size && OFFSET(at) <= size - bytes, WHY_NO_ROOM) && OK(c);
}

/* Where the byte is, if the port lets it be written in place; else 0. */
static INLINE uint8_t *in_place(const checker *c, address at) {
#ifndef IFV_READ
    if (!c->config->write) return (uint8_t *)c->config->memory[AREA(at)] + OFFSET(at);
#endif
    return (void)c, (void)at, (uint8_t *)0;
}

/* Returns whether to go on: nothing is written after a failure. */
APART static bool write_by_port(checker *c, address at, uint8_t byte) {
    const ifv_config *config = c->config;
    return REQUIRE(c, !config->write(config->context, (ifv_area)AREA(at), OFFSET(at), byte),
                   WHY_WRITE);
}

/* The lowest byte goes first. A number of four bytes is an address. */
HOT void ifv_write(checker *c, address at, uint24 number, uint8_t bytes) {
    bool widens = bytes > sizeof number;
    uint8_t top = (uint8_t)(number >> (ADDRESS_BITS - 8)) & 0xC0, *place;
    if (!may_write(c, at, bytes)) return;
    if (widens) number = OFFSET(number);
    for (place = in_place(c, at); bytes--; number >>= 8) {
        uint8_t byte = widens && !bytes ? top : (uint8_t)number;
        if (place) place[bytes] = byte;
        else if (!write_by_port(c, at + bytes, byte)) return;
    }
}

/* The first byte goes first. From address 0, which stands for none, it writes zeros. */
void ifv_copy(checker *c, address to, address from, address bytes) {
    uint8_t *place;
    if (!may_write(c, to, bytes)) return;
    place = in_place(c, to);
#ifndef IFV_SMALL
    if (place && from && is_within(c, from, bytes)) {
        for (const uint8_t *source = place_of(c, from); bytes--;) *place++ = *source++;
        return;
    }
#endif
    for (; bytes--; to++) {
        uint8_t byte = from ? ifv_u1(c, from++) : 0;
        if (!OK(c)) return;
        if (place) *place++ = byte;
        else if (!write_by_port(c, to, byte)) return;
    }
}
