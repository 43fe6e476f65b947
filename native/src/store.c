/* The store: a log of records, found through a hash table.
 *
 * The header has two slots that each say where the log ends, and one byte that selects a slot.
 * A load marks that byte dirty, appends, fills the other slot, and commits by writing the byte.
 * The hash table can be derived from the log, so a dirty store is mended by deriving it again. */
#include "checker.h"

#define DIRTY 2u

static address slot_of(uint8_t selector) {
    return STORE(STORE_SLOTS + (selector & 1) * STORE_SLOT_BYTES);
}

static address bucket(checker *c, uint8_t area, uint8_t kind, uint16_t hash) {
    bool in_store = area == IFV_STORE;
    uint16_t mask = ifv_u2(c, in_store ? STORE(STORE_MASK) : ROM(ROM_MASK));
    address first = in_store ? STORE(STORE_BUCKETS) : ifv_address(c, ROM(ROM_BUCKETS));
    return first + 4 * (address)((hash + kind) & mask);
}

static address bucket_of(checker *c, address record) {
    return bucket(c, IFV_STORE, ifv_u1(c, record + AT_KIND), ifv_u2(c, record + AT_HASH));
}

address ifv_first_record(checker *c) {
    return STORE(STORE_BUCKETS + 4) + 4 * (address)ifv_u2(c, STORE(STORE_MASK));
}

/* A head that was half written may lead anywhere, so every bucket is emptied and refilled. */
static void derive_buckets(checker *c) {
    address at, first = ifv_first_record(c);
    for (at = STORE(STORE_BUCKETS); at < first && OK(c); at += 4) {
        if (ifv_address(c, at)) ifv_write(c, at, 0, 4);
    }
    while (at < c->end && OK(c)) {
        uint16_t size = ifv_u2(c, at + AT_SIZE);
        REQUIRE(c, size >= AT_NAMES, IFV_BAD_STORE);
        ifv_write(c, bucket_of(c, at), at, 4);
        at += size;
    }
}

void ifv_open(checker *c) {
    uint8_t selector = ifv_u1(c, STORE(STORE_SELECTOR));
    address slot = slot_of(selector);
    c->end = ifv_address(c, slot);
    c->u.load.first_domain = ifv_address(c, slot + 4);
    c->state = ifv_u3(c, slot + 8);
    c->floor_level = ifv_u1(c, STORE(STORE_FLOOR));
    REQUIRE(c,
            ifv_u1(c, STORE(STORE_VERSION)) == STORE_FORMAT &&
                ifv_same_bytes(c, STORE(STORE_CONTRACTS), ROM(ROM_ID), 4) &&
                c->end >= ifv_first_record(c) && c->end <= STORE(c->config->size[IFV_STORE]),
            IFV_BAD_STORE);
    if (selector & DIRTY) {
        derive_buckets(c);
        ifv_write(c, STORE(STORE_SELECTOR), selector & 1, 1);
    }
}

void ifv_begin(checker *c) {
    ifv_write(c, STORE(STORE_SELECTOR), ifv_u1(c, STORE(STORE_SELECTOR)) | DIRTY, 1);
}

/* Fills the spare slot. The store is unchanged until its selector is written. */
void ifv_finish(checker *c) {
    address slot = slot_of((uint8_t)~ifv_u1(c, STORE(STORE_SELECTOR)));
    ifv_write(c, slot, c->end, 4);
    ifv_write(c, slot + 4, c->u.load.first_domain, 4);
    ifv_write(c, slot + 8, c->state, 3);
}

HOT void ifv_put(checker *c, uint24 number, uint8_t bytes) {
    ifv_write(c, c->end, number, bytes);
    if (OK(c)) c->end += bytes;
}

void ifv_put_name(checker *c, address name) {
    address end = ifv_after(c, name);
    const uint8_t *from = ifv_span(c, name, end - name);
    uint8_t *to = ifv_writable(c, c->end, end - name);
    if (from && to) {
        for (const uint8_t *last = from + (end - name); from < last;) *to++ = *from++;
        c->end += end - name;
        return;
    }
    while (name < end && OK(c)) ifv_put(c, ifv_u1(c, name++), 1);
}

/* Starts a record. Its names follow through ifv_put_name, and ifv_seal ends it. */
address ifv_append(checker *c, uint8_t kind, const statement *content) {
    address record = c->end;
    c->end += AT_KIND;
    ifv_put(c, (uint16_t)((uint16_t)kind << 8 | c->config->loader), 2);
    c->end += AT_OWNER - AT_SIZE;
    ifv_put(c, content->owner, 4);
    ifv_put(c, content->data, 2);
    ifv_put(c, content->roles, 1);
    ifv_put(c, content->flags, 1);
    ifv_put(c, content->groups, 1);
    ifv_put(c, content->captured, 1);
    return record;
}

void ifv_recall(checker *c, address record, statement *content) {
    content->owner = ifv_owner(c, record);
    content->data = ifv_u2(c, record + AT_DATA);
    content->roles = ifv_u1(c, record + AT_FLAGS);
    content->flags = ifv_u1(c, record + AT_FLAGS + 1);
    content->groups = ifv_u1(c, record + AT_EXTRA);
    content->captured = ifv_u1(c, record + AT_EXTRA + 1);
}

void ifv_seal(checker *c, address record, uint16_t hash) {
    address head;
    REQUIRE(c, c->end - record <= 0xFFFF, IFV_FULL);
    ifv_write(c, record + AT_SIZE, c->end - record, 2);
    ifv_write(c, record + AT_HASH, hash, 2);
    head = bucket_of(c, record);
    ifv_write(c, record + AT_NEXT, ifv_address(c, head), 4);
    ifv_write(c, head, record, 4);
}

static HOT address earlier(checker *c, address record) {
    address next = ifv_address(c, record + AT_NEXT);
    return REQUIRE(c, next < record, IFV_BAD_STORE) ? next : 0;
}

static address search(checker *c, address record, uint8_t kind, uint16_t hash) {
    for (; record && OK(c); record = earlier(c, record)) {
        if (ifv_u2(c, record + AT_HASH) == hash && ifv_u1(c, record + AT_KIND) == kind)
            return record;
    }
    return 0;
}

/* The newest record of this kind and hash. Hashes collide, so the caller compares whole names. */
address ifv_find(checker *c, uint8_t area, uint8_t kind, uint16_t hash) {
    return search(c, ifv_address(c, bucket(c, area, kind, hash)), kind, hash);
}

address ifv_find_next(checker *c, address record) {
    return search(c, earlier(c, record), ifv_u1(c, record + AT_KIND), ifv_u2(c, record + AT_HASH));
}

HOT uint16_t ifv_flags(checker *c, address record) {
    return ifv_u2(c, record + AT_FLAGS);
}

HOT_OR_APART address ifv_owner(checker *c, address record) {
    return ifv_address(c, record + AT_OWNER);
}
