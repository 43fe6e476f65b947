/* How the store changes whole or not at all, whenever power is cut.
 *
 * The header has two slots that each say where the log ends, and one byte that selects a slot.
 * A load marks that byte dirty, appends, fills the other slot, and commits by writing the byte.
 * The hash table can be derived from the log, so a dirty store is mended by deriving it again. */
#include "store.h"

#define DIRTY 2u

static address header_slot(uint8_t selector) {
    return STORE(STORE_SLOTS + (selector & 1) * STORE_SLOT_BYTES);
}

static uint8_t selector_of(checker *c) {
    return ifv_u1(c, STORE(STORE_SELECTOR));
}

address ifv_first_record(checker *c) {
    return STORE(STORE_BUCKETS + 4) + 4 * (address)ifv_u2(c, STORE(STORE_MASK));
}

/* A bucket that was half written may lead anywhere, so each is emptied and refilled. */
static void derive_buckets(checker *c) {
    address at, first = ifv_first_record(c);
    for (at = STORE(STORE_BUCKETS); at < first && OK(c); at += 4) {
        if (ifv_address(c, at)) ifv_write(c, at, 0, 4);
    }
    while (at < c->end && OK(c)) {
        uint16_t size = ifv_u2(c, at + AT_SIZE);
        REQUIRE(c, size >= AT_NAMES, WHY_SHORT_RECORD);
        ifv_write(c, ifv_bucket_of(c, at), at, 4);
        at += size;
    }
}

/* Reads the header, and undoes a load that was cut short. */
void ifv_open(checker *c) {
    uint8_t selector = selector_of(c);
    address slot = header_slot(selector);
    c->end = ifv_address(c, slot + SLOT_AT_END);
    c->facts.first_domain = ifv_address(c, slot + SLOT_AT_FIRST_DOMAIN);
    c->facts.flags = ifv_u2(c, slot + SLOT_AT_FLAGS);
    c->facts.level = ifv_u1(c, slot + SLOT_AT_LEVEL);
    c->facts.entries_leak = ifv_u1(c, slot + SLOT_AT_ENTRIES_LEAK);
    c->facts.overrides_leak = ifv_u1(c, slot + SLOT_AT_OVERRIDES_LEAK);
    c->floor = ifv_u1(c, STORE(STORE_FLOOR));
    REQUIRE(c,
            ifv_u1(c, STORE(STORE_VERSION)) == STORE_FORMAT &&
                ifv_same_bytes(c, STORE(STORE_CONTRACTS), ROM(ROM_ID), 4) &&
                c->end >= ifv_first_record(c) && c->end <= STORE(c->config->size[IFV_STORE]),
            WHY_HEADER);
    if (selector & DIRTY) {
        derive_buckets(c);
        ifv_write(c, STORE(STORE_SELECTOR), selector & 1, 1);
    }
}

void ifv_begin(checker *c) {
    ifv_write(c, STORE(STORE_SELECTOR), selector_of(c) | DIRTY, 1);
}

/* Fills the spare slot. The store is unchanged until ifv_commit selects that. */
void ifv_finish(checker *c) {
    address slot = header_slot((uint8_t)~selector_of(c));
    ifv_write(c, slot + SLOT_AT_END, c->end, 4);
    ifv_write(c, slot + SLOT_AT_FIRST_DOMAIN, c->facts.first_domain, 4);
    ifv_write(c, slot + SLOT_AT_FLAGS, c->facts.flags, 2);
    ifv_write(c, slot + SLOT_AT_LEVEL, c->facts.level, 1);
    ifv_write(c, slot + SLOT_AT_ENTRIES_LEAK, c->facts.entries_leak, 1);
    ifv_write(c, slot + SLOT_AT_OVERRIDES_LEAK, c->facts.overrides_leak, 1);
}

void ifv_commit(checker *c) {
    ifv_write(c, STORE(STORE_SELECTOR), ~selector_of(c) & 1, 1);
}

/* Starts an empty store, which is not valid until ifv_commit_format gives it its version. */
void ifv_erase(checker *c, uint16_t buckets, uint8_t floor) {
    uint16_t mask = 0;
    while (buckets >>= 1) mask = (uint16_t)(mask << 1 | 1);
    ifv_write(c, STORE(STORE_VERSION), 0, 1);
    c->end = STORE(STORE_CONTRACTS);
    for (uint8_t i = 0; i < 4; i++) ifv_put(c, ifv_u1(c, ROM(ROM_ID) + i), 1);
    ifv_put(c, mask, 2);
    ifv_put(c, floor, 1);
    while (c->end < ifv_first_record(c) && OK(c)) ifv_put(c, 0, 1);
}

void ifv_commit_format(checker *c) {
    ifv_finish(c);
    ifv_commit(c);
    ifv_write(c, STORE(STORE_VERSION), STORE_FORMAT, 1);
}
