/* The section is one sorted table of claims. docs/certificate.md gives the bytes.
 *
 * All who use a claim, and all who check it, find it by the same search. So a table that is not
 * sorted can only hide a claim from both. */
#include "exact.h"

/* A claim's key is its kind, a method, an offset and a slot. Its value follows. */
enum { KEY_PARTS = 4, AT_VALUE = 7, CLAIM_BYTES = 9 };

void ifv_exact_declare(checker *c, const unit *u, pair *p) {
    address end, table = ifv_section(c, SECTION_EXACT, &end);
    (void)u, (void)p;
    if (!table) return;
    REQUIRE(c, ifv_after(c, table) == end && ifv_u2(c, table) % CLAIM_BYTES == 0, WHY_EXACT_LENGTH);
    /* Later classes are held to it, which a checker without this analysis could not do. */
    c->facts.flags |= FACT_NEEDS_SECTION(SECTION_EXACT);
    if (OK(c)) ifv_keep_table(c, SECTION_EXACT, table);
}

static HOT address table_of(checker *c, address class) {
    if (!HAS_FACTS(c, FACT_NEEDS_SECTION(SECTION_EXACT))) return 0;
    return ifv_kept_table(c, SECTION_EXACT, class);
}

static int8_t compare_claim(checker *c, address claim, const uint16_t *wanted) {
    for (uint8_t part = 0; part < KEY_PARTS; part++) {
        uint16_t found = part ? ifv_u2(c, claim + 2 * part - 1) : ifv_u1(c, claim);
        if (found != wanted[part]) return found < wanted[part] ? -1 : 1;
    }
    return 0;
}

static uint16_t search_claims(checker *c, address table, const uint16_t *wanted) {
    uint16_t low = 0, high = ifv_u2(c, table) / CLAIM_BYTES;
    while (low < high) {
        uint16_t middle = low + (high - low) / 2;
        address claim = table + 2 + (address)middle * CLAIM_BYTES;
        int8_t order = compare_claim(c, claim, wanted);
        ifv_spend(c, 1);
        if (!order) return ifv_u2(c, claim + AT_VALUE);
        if (order < 0) low = middle + 1;
        else high = middle;
    }
    return 0;
}

static HOT uint16_t find_claim(checker *c, address class, const uint16_t *wanted) {
    address table = table_of(c, class);
    return table ? search_claims(c, table, wanted) : 0;
}

HOT uint16_t ifv_claimed_here(checker *c, uint8_t kind) {
    const uint16_t wanted[KEY_PARTS] = {kind, c->place.method, c->place.offset, 0};
    return find_claim(c, c->class, wanted);
}

uint16_t ifv_claimed_of_slot(checker *c, uint16_t frame_offset, slot_index slot) {
    const uint16_t wanted[KEY_PARTS] = {EXACT_SLOT, c->place.method, frame_offset, slot};
    return find_claim(c, c->class, wanted);
}

uint16_t ifv_claimed_of_constant(checker *c, address class, uint8_t kind, uint16_t constant) {
    const uint16_t wanted[KEY_PARTS] = {kind, 0, constant, 0};
    return find_claim(c, class, wanted);
}

bool ifv_claims_any(checker *c, uint8_t first_kind, uint8_t last_kind) {
    address table = table_of(c, c->class), end = table ? ifv_after(c, table) : 0;
    for (address claim = table + 2; claim < end && OK(c); claim += CLAIM_BYTES) {
        if (ifv_u1(c, claim) >= first_kind && ifv_u1(c, claim) <= last_kind) return true;
    }
    return false;
}
