/* Appends records to the log, and finds them. */
#include "store.h"

static HOT address bucket(checker *c, uint8_t area, uint8_t kind, uint16_t hash) {
    bool in_store = area == IFV_STORE;
    uint16_t mask = ifv_u2(c, in_store ? STORE(STORE_MASK) : ROM(ROM_MASK));
    address first = in_store ? STORE(STORE_BUCKETS) : ifv_address(c, ROM(ROM_BUCKETS));
    return first + 4 * (address)((hash + kind) & mask);
}

/* Makes it the newest in its bucket. Mending a store finds most links right, and spares those. */
void ifv_enter_record(checker *c, address record) {
    address head = bucket(c, IFV_STORE, ifv_u1(c, record + AT_KIND), ifv_u2(c, record + AT_HASH));
    for (uint8_t at = 0; at < 4; at++) {
        uint8_t byte = ifv_u1(c, head + at);
        if (byte != ifv_u1(c, record + AT_NEXT + at)) ifv_write(c, record + AT_NEXT + at, byte, 1);
    }
    ifv_write(c, head, record, 4);
}

address ifv_after_record(checker *c, address record) {
    uint16_t size = ifv_u2(c, record + AT_SIZE);
    REQUIRE(c, size >= AT_NAMES, WHY_SHORT_RECORD);
    return record + size;
}

address ifv_next_record(checker *c, address record, uint8_t kind) {
    record = record ? ifv_after_record(c, record) : ifv_first_record(c);
    for (; record < c->end && OK(c); record = ifv_after_record(c, record)) {
        if (ifv_u1(c, record + AT_KIND) == kind) return record;
    }
    return 0;
}

HOT void ifv_put(checker *c, uint24 number, uint8_t bytes) {
    ifv_write(c, c->end, number, bytes);
    if (OK(c)) c->end += bytes;
}

void ifv_put_name(checker *c, address name) {
    address bytes = ifv_after(c, name) - name;
    ifv_copy(c, c->end, name, bytes);
    if (OK(c)) c->end += bytes;
}

/* The fields that it steps over are for ifv_seal to write. */
address ifv_start_record(checker *c, uint8_t kind, address owner, uint16_t data) {
    address record = c->end;
    c->end += AT_KIND;
    ifv_put(c, kind, 1);
    ifv_put(c, c->config->loader, 1);
    c->end += AT_OWNER - AT_SIZE;
    ifv_put(c, owner, 4);
    ifv_put(c, data, 2);
    return record;
}

void ifv_put_details(checker *c, uint8_t roles, uint8_t flags, uint8_t groups, uint8_t captured,
                     uint16_t item) {
    ifv_put(c, roles, 1);
    ifv_put(c, flags, 1);
    ifv_put(c, groups, 1);
    ifv_put(c, captured, 1);
    ifv_put(c, item, 2);
}

/* One that has no details. */
LEAF address ifv_start_bare_record(checker *c, uint8_t kind, address owner, uint16_t data) {
    address record = ifv_start_record(c, kind, owner, data);
    ifv_put_details(c, 0, 0, 0, 0, 0);
    return record;
}

void ifv_seal(checker *c, address record, uint16_t hash) {
    REQUIRE(c, c->end - record <= 0xFFFF, WHY_LONG_RECORD);
    ifv_write(c, record + AT_SIZE, c->end - record, 2);
    ifv_write(c, record + AT_HASH, hash, 2);
    ifv_enter_record(c, record);
}

/* Links only lead back, so that a search ends even in a damaged store. */
static address earlier(checker *c, address record) {
    address next = ifv_address(c, record + AT_NEXT);
    return REQUIRE(c, next < record, WHY_RECORD_CIRCLE) ? next : 0;
}

static HOT address search(checker *c, address record, uint8_t kind, uint16_t hash) {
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

LEAF address ifv_owner(checker *c, address record) {
    return ifv_address(c, record + AT_OWNER);
}

LEAF uint16_t ifv_hash_of(checker *c, address record) {
    return ifv_u2(c, record + AT_HASH);
}

/* What follows its first name. */
LEAF address ifv_after_name(checker *c, address record) {
    return ifv_after(c, record + AT_NAMES);
}

/* The floor's rules that are not about one class: those on packages, on lambdas, and on classes
 * with an unknown supertype. Their class name is empty, so their hash is 0 and their other names
 * start at AT_NAMES + 2. Start with rule 0. */
address ifv_next_general_rule(checker *c, address rule, uint8_t role) {
    do rule = rule ? ifv_find_next(c, rule) : ifv_find(c, IFV_STORE, RECORD_FLOOR, 0);
    while (rule && (ifv_u1(c, rule + AT_ROLES) != role || ifv_u2(c, rule + AT_NAMES)));
    return rule;
}
