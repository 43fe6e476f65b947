/* Deletes a package. What it assumed goes with it, and no other package was checked against less
 * because of it, so nothing needs checking again.
 *
 * Its records are the *gap*: from the end of the log before it was loaded, to the next package's.
 * Those after the gap move down. They are first copied past the log's end with their new addresses,
 * so the old log is whole until the store says that the copy is. */
#include "../link.h"

typedef struct {
    address start, end;
} deleted_span;

static address start_of(checker *c, address package) {
    return ifv_address(c, ifv_state_before(c, package) + SLOT_AT_END);
}

/* A book that the package brought stays if a later one carries it, and so has a table for it. */
static bool stays(checker *c, const deleted_span *g, address record) {
    address table = record;
    if (record >= g->end) return true;
    if (ifv_u1(c, record + AT_KIND) != RECORD_FLOOR) return false;
    do table = ifv_next_record(c, table, RECORD_TABLE);
    while (table && (table < g->end || ifv_address(c, table + AT_NAMES) != record));
    return table;
}

/* Where an address will be, or 0 if it goes. */
static address moved(checker *c, const deleted_span *g, address at) {
    address to = at, after;
    for (address record = g->start; record < g->end && record <= at && OK(c); record = after) {
        after = ifv_after_record(c, record);
        if (stays(c, g, record)) continue;
        if (at < after) return 0;
        to -= after - record;
    }
    return to;
}

static void adjust(checker *c, const deleted_span *g, address place) {
    ifv_write(c, place, moved(c, g, ifv_address(c, place)), 4);
}

/* The package after the gap takes over its start, and the facts from before it. */
static void adjust_package(checker *c, const deleted_span *g, address copy, address deleted) {
    address state = ifv_state_before(c, copy);
    if (start_of(c, copy) == g->end) {
        ifv_copy(c, state, ifv_state_before(c, deleted), STORE_SLOT_BYTES);
    } else {
        adjust(c, g, state + SLOT_AT_END);
        adjust(c, g, state + SLOT_AT_FIRST_DOMAIN);
    }
    for (uint8_t index = ifv_u1(c, copy + AT_USES); index--;) {
        address at = ifv_used_at(c, copy, index);
        REQUIRE(c, ifv_address(c, at) != deleted, WHY_IN_USE);
        adjust(c, g, at);
    }
}

static void adjust_class(checker *c, const deleted_span *g, address copy) {
    address at = ifv_class_table(c, copy, TABLES);
    adjust(c, g, copy + AT_NAMES + 4);
    for (uint8_t left = ifv_u1(c, copy + AT_SUPERTYPES); left--; at += 5u + ifv_u1(c, at + 4))
        adjust(c, g, at);
}

/* Every record has an owner, and most have one more address in place of names. */
static void adjust_record(checker *c, const deleted_span *g, address copy, address deleted) {
    uint8_t kind = ifv_u1(c, copy + AT_KIND);
    adjust(c, g, copy + AT_OWNER);
    if (kind == RECORD_PACKAGE) adjust_package(c, g, copy, deleted);
    else if (kind != RECORD_POOL && kind != RECORD_FLOOR) adjust(c, g, copy + AT_NAMES);
    if (kind == RECORD_CLASS) adjust_class(c, g, copy);
}

/* The input is its AID. */
void ifv_delete_package(checker *c) {
    uint32_t length = c->config->size[IFV_INPUT];
    address package = length > IFV_MAX_AID_BYTES ? 0 : ifv_package_with_aid(c, 0, (uint8_t)length);
    address next, copy = c->end, after;
    deleted_span g;
    if (!REQUIRE(c, AREA(package) == IFV_STORE, WHY_NOT_LOADED)) return;
    next = ifv_next_record(c, package, RECORD_PACKAGE);
    g.start = start_of(c, package);
    g.end = next ? start_of(c, next) : c->end;
    ifv_begin(c);
    for (address record = g.start; record < c->end && OK(c); record = after) {
        after = ifv_after_record(c, record);
        if (!stays(c, &g, record)) continue;
        ifv_copy(c, copy, record, after - record);
        adjust_record(c, &g, copy, package);
        ifv_blame(c, record);
        copy += after - record;
    }
    /* The facts are not kept apart by package. They go back only if no later one may need them. */
    after = c->end;
    if (next) c->facts.first_domain = moved(c, &g, c->facts.first_domain);
    else ifv_read_state(c, ifv_state_before(c, package));
    c->end = g.start + (copy - after);
    ifv_commit_move(c, g.start, after);
}

static uint8_t digit_value(checker *c, address at) {
    uint8_t digit = ifv_u1(c, at);
    return (uint8_t)(digit - (digit > '9' ? 'A' - 10 : '0'));
}

bool ifv_describe_package(checker *c, uint16_t index, ifv_package_info *out) {
    address package = 0, at;
    while ((package = ifv_next_record(c, package, RECORD_PACKAGE)) && index--) continue;
    if (!package) return false;
    out->minor = ifv_u1(c, package + AT_MINOR);
    out->major = ifv_u1(c, package + AT_MAJOR);
    out->has_applets = ifv_has_applets(c, package);
    at = package + AT_NAMES + 2;
    for (out->aid_length = 0; ifv_u1(c, at) != '/' && out->aid_length < IFV_MAX_AID_BYTES; at += 2)
        out->aid[out->aid_length++] = (uint8_t)(digit_value(c, at) << 4 | digit_value(c, at + 1));
    return OK(c);
}
