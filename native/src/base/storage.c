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

LEAF uint8_t ifv_u1(checker *c, address at) {
    uint8_t area = AREA(at);
    at = OFFSET(at);
#if !defined IFV_SMALL
    if (at < c->size[area]) return c->memory[area][at];
#elif defined IFV_READ
    if (at < (address)c->config->size[area])
        return IFV_READ(c->config->context, (ifv_area)area, at);
#else
    if (at < (address)c->config->size[area]) {
        const ifv_config *config = c->config;
        if (config->memory[area]) return config->memory[area][at];
        return config->read(config->context, (ifv_area)area, at);
    }
#endif
    return read_past_end(c, area);
}

uint16_t ifv_u2(checker *c, address at) {
    uint16_t high = ifv_u1(c, at);
    return (uint16_t)(high << 8 | ifv_u1(c, at + 1));
}

uint24 ifv_u3(checker *c, address at) {
    uint24 high = ifv_u2(c, at);
    return high << 8 | ifv_u1(c, at + 2);
}

uint32_t ifv_u4(checker *c, address at) {
    uint32_t high = ifv_u2(c, at);
    return high << 16 | ifv_u2(c, at + 2);
}

/* In storage an address always has four bytes, though an 8-bit part holds it in three. */
address ifv_address(checker *c, address at) {
    if (sizeof(address) == 4) return (address)ifv_u4(c, at);
    return (address)(ifv_u1(c, at) & 0xC0) << 16 | ifv_u3(c, at + 1);
}

static bool write_byte(const ifv_config *config, address at, uint8_t byte) {
#ifndef IFV_READ
    if (!config->write) {
        ((uint8_t *)config->memory[AREA(at)])[OFFSET(at)] = byte;
        return true;
    }
#endif
    return !config->write(config->context, (ifv_area)AREA(at), OFFSET(at), byte);
}

/* Nothing is written after a failure. A number of four bytes is an address. */
void ifv_write(checker *c, address at, uint24 number, uint8_t bytes) {
    uint32_t rest = bytes == 4 ? (uint32_t)AREA(number) << 30 | OFFSET(number) : number;
    if (!REQUIRE(c, OFFSET(at) + bytes <= c->config->size[AREA(at)], WHY_NO_ROOM)) return;
    for (; bytes-- && OK(c); rest >>= 8)
        REQUIRE(c, write_byte(c->config, at + bytes, (uint8_t)rest), WHY_WRITE);
}

void ifv_copy(checker *c, address to, address from, address bytes) {
    while (bytes-- && OK(c)) ifv_write(c, to++, ifv_u1(c, from++), 1);
}
