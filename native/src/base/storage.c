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

APART static uint8_t read_past_end(checker *c, uint8_t area) {
    REQUIRE(c, area != IFV_INPUT, WHY_CUT_SHORT);
    REQUIRE(c, area == IFV_INPUT, WHY_PAST_AREA);
    return 0;
}

#ifndef IFV_SMALL
static INLINE bool is_within(const checker *c, address at, uint16_t bytes) {
    return OFFSET(at) + bytes <= c->size[AREA(at)];
}

HOT void ifv_open_run(checker *c, run *r, address at, uint16_t bytes) {
    bool fits = is_within(c, at, bytes);
    r->start = at;
    r->length = fits ? bytes : read_past_end(c, AREA(at));
    r->bytes = fits ? c->memory[AREA(at)] + OFFSET(at) : 0;
}

static INLINE uint32_t read_number(checker *c, address at, uint8_t bytes) {
    uint32_t number;
    const uint8_t *from;
    if (!is_within(c, at, bytes)) return read_past_end(c, AREA(at));
    from = c->memory[AREA(at)] + OFFSET(at);
    number = from[0];
    if (bytes > 1) number = number << 8 | from[1];
    if (bytes > 2) number = number << 8 | from[2];
    return bytes > 3 ? number << 8 | from[3] : number;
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
#else
static INLINE uint8_t read_in(checker *c, uint8_t area, address at) {
    const ifv_config *config = c->config;
    if (at >= (address)config->size[area]) return read_past_end(c, area);
#ifdef IFV_READ
    return IFV_READ(config->context, (ifv_area)area, at);
#else
    if (config->memory[area]) return config->memory[area][at];
    return config->read(config->context, (ifv_area)area, at);
#endif
}

/* With a constant area, the port's IFV_READ is left with nothing to decide. */
APART uint8_t ifv_u1(checker *c, address at) {
    uint8_t top = (uint8_t)(at >> (ADDRESS_BITS - 8));
    if (top < IFV_CONTRACTS << 6) return read_in(c, IFV_INPUT, at);
    at = OFFSET(at);
    if (top < IFV_STORE << 6) return read_in(c, IFV_CONTRACTS, at);
    return top < IFV_SCRATCH << 6 ? read_in(c, IFV_STORE, at) : read_in(c, IFV_SCRATCH, at);
}

uint16_t ifv_u2(checker *c, address at) {
    uint8_t high = ifv_u1(c, at);
    return (uint16_t)((unsigned)high << 8 | ifv_u1(c, at + 1));
}

uint24 ifv_u3(checker *c, address at) {
    uint24 high = ifv_u2(c, at);
    return high << 8 | ifv_u1(c, at + 2);
}

uint32_t ifv_u4(checker *c, address at) {
    uint32_t high = ifv_u2(c, at);
    return high << 16 | ifv_u2(c, at + 2);
}
#endif

/* In storage an address always has four bytes, though an 8-bit part holds it in three. */
address ifv_address(checker *c, address at) {
    uint8_t top;
    if (sizeof(address) == 4) return (address)ifv_u4(c, at);
    top = (uint8_t)((ifv_u1(c, at) & 0xC0) | ifv_u1(c, at + 1));
    return (address)top << 16 | ifv_u2(c, at + 2);
}

static HOT bool may_write(checker *c, address at, address bytes) {
    address size = (address)c->config->size[AREA(at)];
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
void ifv_write(checker *c, address at, uint24 number, uint8_t bytes) {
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
    for (place = in_place(c, to); bytes--; to++) {
        uint8_t byte = from ? ifv_u1(c, from++) : 0;
        if (!OK(c)) return;
        if (place) *place++ = byte;
        else if (!write_by_port(c, to, byte)) return;
    }
}
