/* How the store changes whole or not at all, whenever power is cut. A write that is cut short may
 * leave any value in its byte, so every value of the byte that commits must mean a whole store.
 *
 * The header's first slot says where the log ends. A load copies that to the second slot, marks the
 * store dirty, appends, updates the first slot, and commits by clearing the mark. A dirty store is
 * mended from the second slot, and its hash table is derived from the log again. */
#include "store.h"

#define LIVE_SLOT STORE(STORE_SLOTS)
#define SAVED_SLOT STORE(STORE_SLOTS + STORE_SLOT_BYTES)

address ifv_first_record(checker *c) {
    return STORE(STORE_BUCKETS + 4) + 4 * (address)ifv_u2(c, STORE(STORE_MASK));
}

void ifv_read_state(checker *c, address slot) {
    c->end = ifv_address(c, slot + SLOT_AT_END);
    c->facts.first_domain = ifv_address(c, slot + SLOT_AT_FIRST_DOMAIN);
    c->facts.flags = ifv_u2(c, slot + SLOT_AT_FLAGS);
    c->facts.level = ifv_u1(c, slot + SLOT_AT_LEVEL);
    c->facts.entries_leak = ifv_u1(c, slot + SLOT_AT_ENTRIES_LEAK);
    c->facts.overrides_leak = ifv_u1(c, slot + SLOT_AT_OVERRIDES_LEAK);
}

LEAF void ifv_add_facts(checker *c, uint16_t facts) {
    c->facts.flags |= facts;
}

/* The store is unchanged until ifv_commit. */
void ifv_finish(checker *c) {
    ifv_write(c, LIVE_SLOT + SLOT_AT_END, c->end, 4);
    ifv_write(c, LIVE_SLOT + SLOT_AT_FIRST_DOMAIN, c->facts.first_domain, 4);
    ifv_write(c, LIVE_SLOT + SLOT_AT_FLAGS, c->facts.flags, 2);
    ifv_write(c, LIVE_SLOT + SLOT_AT_LEVEL, c->facts.level, 1);
    ifv_write(c, LIVE_SLOT + SLOT_AT_ENTRIES_LEAK, c->facts.entries_leak, 1);
    ifv_write(c, LIVE_SLOT + SLOT_AT_OVERRIDES_LEAK, c->facts.overrides_leak, 1);
}

void ifv_begin(checker *c) {
    ifv_copy(c, SAVED_SLOT, LIVE_SLOT, STORE_SLOT_BYTES);
    ifv_write(c, STORE(STORE_DIRTY), 1, 1);
}

void ifv_commit(checker *c) {
    ifv_write(c, STORE(STORE_DIRTY), 0, 1);
}

/* A bucket that was half written may lead anywhere, so each is emptied and refilled. */
static void derive_buckets(checker *c) {
    address at, first = ifv_first_record(c);
    for (at = STORE(STORE_BUCKETS); at < first && OK(c); at += 4) {
        if (ifv_u4(c, at)) ifv_write(c, at, 0, 4);
    }
    for (; at < c->end && OK(c); at = ifv_after_record(c, at)) ifv_enter_record(c, at);
}

#ifdef IFV_CAP
void ifv_put_state_before(checker *c) {
    ifv_copy(c, c->end, SAVED_SLOT, STORE_SLOT_BYTES);
    c->end += STORE_SLOT_BYTES;
}

/* The log's last records, from `to` on, lie ready at `from`. Once that is marked the change counts,
 * and whoever opens the store completes it. */
void ifv_commit_move(checker *c, address to, address from) {
    ifv_finish(c);
    ifv_write(c, STORE(STORE_MOVE_TO), to, 4);
    ifv_write(c, STORE(STORE_MOVE_FROM), from, 4);
    ifv_write(c, STORE(STORE_MOVING), 1, 1);
    ifv_open(c);
}

/* The copy never overwrites its source, so after a cut it can start again. */
static void complete_move(checker *c) {
    address to = ifv_address(c, STORE(STORE_MOVE_TO));
    if (!REQUIRE(c, to >= ifv_first_record(c) && to <= c->end, WHY_MOVE)) return;
    ifv_copy(c, to, ifv_address(c, STORE(STORE_MOVE_FROM)), c->end - to);
    ifv_copy(c, SAVED_SLOT, LIVE_SLOT, STORE_SLOT_BYTES);
    ifv_write(c, STORE(STORE_MOVING), 0, 1);
}
#endif

/* Reads the header, and undoes a load that was cut short. */
void ifv_open(checker *c) {
    bool is_dirty = ifv_u1(c, STORE(STORE_DIRTY));
    ifv_read_state(c, is_dirty ? SAVED_SLOT : LIVE_SLOT);
#ifdef IFV_CAP
    if (ifv_u1(c, STORE(STORE_MOVING))) ifv_read_state(c, LIVE_SLOT);
#endif
    c->floor = ifv_u1(c, STORE(STORE_FLOOR));
    REQUIRE(c,
            ifv_u1(c, STORE(STORE_VERSION)) == STORE_FORMAT &&
                ifv_same_bytes(c, STORE(STORE_CONTRACTS), ROM(ROM_ID), 4) &&
                c->end >= ifv_first_record(c) && c->end <= STORE(c->size[IFV_STORE]),
            WHY_HEADER);
    if (!is_dirty) return;
#ifdef IFV_CAP
    if (ifv_u1(c, STORE(STORE_MOVING))) complete_move(c);
#endif
    derive_buckets(c);
    ifv_finish(c);
    ifv_commit(c);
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
    ifv_copy(c, c->end, 0, ifv_first_record(c) - c->end);
    c->end = ifv_first_record(c);
}

void ifv_commit_format(checker *c) {
    ifv_finish(c);
    ifv_write(c, STORE(STORE_VERSION), STORE_FORMAT, 1);
}
