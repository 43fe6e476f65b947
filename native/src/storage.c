/* The one way to the caller's storage, and the numbers and names found there.
 * A name is two bytes of length and then its bytes, as in a constant pool. */
#include "checker.h"

HOT_OR_APART void ifv_fail(checker *c, uint8_t status) {
    if (OK(c)) c->status = status;
}

static HOT uint8_t past_end(checker *c, uint8_t area) {
    ifv_fail(c, area == IFV_INPUT ? IFV_BAD_CLASS : IFV_BAD_STORE);
    return 0;
}

HOT_OR_APART uint8_t ifv_u1(checker *c, address at) {
    uint8_t area = AREA(at);
#ifdef IFV_SMALL
    const ifv_config *config = c->config;
    at = OFFSET(at);
    if (at < (address)config->size[area]) {
#ifdef IFV_READ
        return IFV_READ(config->context, (ifv_area)area, at);
#else
        if (config->memory[area]) return config->memory[area][at];
        return config->read(config->context, (ifv_area)area, at);
#endif
    }
#else
    if (ifv_span(c, at, 1)) return *ifv_span(c, at, 1);
#endif
    return past_end(c, area);
}

HOT uint16_t ifv_u2(checker *c, address at) {
    const uint8_t *bytes = ifv_span(c, at, 2);
    uint16_t high;
    if (HAS_SHORT_CUTS) return bytes ? (uint16_t)(bytes[0] << 8 | bytes[1]) : past_end(c, AREA(at));
    high = ifv_u1(c, at);
    return (uint16_t)(high << 8 | ifv_u1(c, at + 1));
}

HOT uint24 ifv_u3(checker *c, address at) {
    const uint8_t *bytes = ifv_span(c, at, 3);
    uint24 high;
    if (HAS_SHORT_CUTS)
        return bytes ? (uint24)bytes[0] << 16 | (uint16_t)(bytes[1] << 8 | bytes[2])
                     : past_end(c, AREA(at));
    high = ifv_u2(c, at);
    return high << 8 | ifv_u1(c, at + 2);
}

HOT uint32_t ifv_u4(checker *c, address at) {
    const uint8_t *bytes = ifv_span(c, at, 4);
    if (bytes)
        return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 |
               bytes[3];
    if (HAS_SHORT_CUTS) return past_end(c, AREA(at));
    return (uint32_t)ifv_u2(c, at) << 16 | ifv_u2(c, at + 2);
}

/* In storage an address always has four bytes. */
HOT address ifv_address(checker *c, address at) {
    if (sizeof(address) == 4) return (address)ifv_u4(c, at);
    return (address)(ifv_u1(c, at) & 0xC0) << 16 | ifv_u3(c, at + 1);
}

/* Seven bits a byte, the highest first, in at most three bytes. */
HOT uint24 ifv_number(checker *c, address *at) {
    uint24 number = 0;
    uint8_t byte, left = 3;
    UNROLLED
    do {
        byte = ifv_u1(c, (*at)++);
        number = number << 7 | (byte & 0x7F);
    } while (byte & 0x80 && --left);
    return number;
}

HOT uint16_t ifv_short(checker *c, address *at) {
    uint24 number = ifv_number(c, at);
    return REQUIRE(c, number <= 0xFFFF, IFV_BAD_CERTIFICATE) ? (uint16_t)number : 0;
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

static void write_bytes(checker *c, address at, uint32_t number, uint8_t bytes) {
    if (!REQUIRE(c, OFFSET(at) + bytes <= c->config->size[AREA(at)], IFV_FULL)) return;
    for (; bytes-- && OK(c); number >>= 8)
        REQUIRE(c, write_byte(c->config, at + bytes, (uint8_t)number), IFV_WRITE_FAILED);
}

/* Nothing is written after a failure. A number of four bytes is an address. */
HOT void ifv_write(checker *c, address at, uint24 number, uint8_t bytes) {
    uint32_t rest = bytes == 4 ? (uint32_t)AREA(number) << 30 | OFFSET(number) : number;
    uint8_t *to = ifv_writable(c, at, bytes);
    if (!to) write_bytes(c, at, rest, bytes);
    for (; to && bytes--; rest >>= 8) to[bytes] = (uint8_t)rest;
}

HOT address ifv_after(checker *c, address name) {
    return name + 2 + ifv_u2(c, name);
}

static HOT uint64_t eight(const uint8_t *b) {
    return b[0] | (uint64_t)b[1] << 8 | (uint64_t)b[2] << 16 | (uint64_t)b[3] << 24 |
           (uint64_t)b[4] << 32 | (uint64_t)b[5] << 40 | (uint64_t)b[6] << 48 |
           (uint64_t)b[7] << 56;
}

/* The address after the first such byte from here on. */
address ifv_past(checker *c, address at, uint8_t byte) {
    const uint64_t ones = (uint64_t)-1 / 0xFF;
    for (const uint8_t *bytes; (bytes = ifv_span(c, at, 8)); at += 8) {
        uint64_t rest = eight(bytes) ^ ones * byte;
        if ((rest - ones) & ~rest & ones << 7) break; /* One of the eight is zero. */
    }
    while (ifv_u1(c, at++) != byte && OK(c)) continue;
    return at;
}

/* From the end, where the names of one package differ. */
bool ifv_same_bytes(checker *c, address a, address b, uint16_t length) {
    const uint8_t *one = ifv_span(c, a, length), *other = ifv_span(c, b, length);
    if (one && other && length >= 8) {
        for (; length > 8; length -= 8) {
            if (eight(one + length - 8) != eight(other + length - 8)) return false;
        }
        return eight(one) == eight(other);
    }
    while (length--) {
        if (one && other ? one[length] != other[length]
                         : ifv_u1(c, a + length) != ifv_u1(c, b + length))
            return false;
    }
    return true;
}

HOT bool ifv_same(checker *c, address a, address b) {
    uint16_t length = ifv_u2(c, a);
    return length == ifv_u2(c, b) && ifv_same_bytes(c, a + 2, b + 2, length);
}

HOT bool ifv_is(checker *c, address name, uint16_t known) {
    return ifv_same(c, name, ROM(known));
}

/* Whether the text from here on, which has no length before it, starts with a known name. */
bool ifv_is_at(checker *c, address text, uint16_t known) {
    uint16_t length = ifv_u2(c, ROM(known)), same = 0;
    while (same < length && ifv_u1(c, text + same) == ifv_u1(c, ROM(known) + 2 + same)) same++;
    return same == length;
}

HOT bool ifv_starts(checker *c, address name, address prefix) {
    uint16_t length = ifv_u2(c, prefix);
    return length <= ifv_u2(c, name) && ifv_same_bytes(c, name + 2, prefix + 2, length);
}

uint16_t ifv_hash(checker *c, address name) {
    unsigned hash = 0, length = ifv_u2(c, name);
    const uint8_t *b = ifv_span(c, name + 2, length);
    for (name += 2; b && length >= 4; length -= 4, b += 4)
        hash = hash * (31u * 31 * 31 * 31) + ((b[0] * 31u + b[1]) * 31 + b[2]) * 31 + b[3];
    while (length--) hash = hash * 31 + (b ? *b++ : ifv_u1(c, name++));
    return (uint16_t)hash;
}
