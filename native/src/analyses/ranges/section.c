/* The class's table: checks its own claims, and keeps it for the classes that come later. */
#include "ranges.h"

#define CLAIMABLE                                                                                  \
    (SAYING(SAYS_FACT) | SAYING(SAYS_NOT_NULL) | SAYING(SAYS_FIELD) | SAYING(SAYS_EQUALS) |        \
     SAYING(SAYS_COLOURS) | SAYING(SAYS_SHOWN) | SAYING(SAYS_FREE))
#define LASTING_HOLES 0 /* in place of an identity: some class may make those */

static bool is_taken(checker *c, uint32_t identity) {
    address record = ifv_find(c, IFV_STORE, RECORD_IDENTITY, (uint16_t)identity);
    while (record && ifv_u2(c, record + AT_DATA) != identity >> 16)
        record = ifv_find_next(c, record);
    return record;
}

static void take_identity(checker *c, uint32_t identity) {
    address record =
        ifv_start_bare_record(c, RECORD_IDENTITY, c->class, (uint16_t)(identity >> 16));
    ifv_seal(c, record, (uint16_t)identity);
}

static bool holds_of(const addends *said, int32_t held) {
    return said->constant + (int64_t)said->coefficient * held >= 0;
}

/* Rule [field-claim]. Its facts must hold of what the field starts with, so they cannot contradict
 * each other either. Null may count as having any length, and an EQUALS says which. But a null that
 * can pass for the APDU buffer must not make that look short, or a wipe of its start would do. */
static void check_claim(checker *c, const range_signature *claim, const declaration *field) {
    int32_t initial = ifv_initial_length(c, field);
    bool is_valid = !claim->flags, is_null = initial == STARTS_NULL, is_reference, is_reply;
    bool is_sliced;
    uint16_t seen = 0, result;
    item each;
    addends t;
    ifv_first_item(&each, claim, SCOPE_CALL);
    is_valid &=
        ifv_next_item(c, claim, &each) && each.says == SAYS_COLOURS && each.when == WHEN_ALWAYS;
    result = each.symbol;
    is_reference = SORT_OF(result) == SORT_REFERENCE;
    is_sliced = is_reference && each.other & COLOUR_CLOSED;
    is_reply = is_reference && !(each.other & ~(uint24)COLOUR_APDU);
    is_valid &=
        SYMBOL_INDEX(result) == INDEX_RESULT &&
        (is_null || (is_reference && initial >= 0 && each.other & (COLOUR_PLAIN | COLOUR_LASTING)));
    /* The users of a library are not checked, and may assign it. */
    is_valid &=
        !(c->declared & CLASS_ALL_PUBLIC && field->access & (ACCESS_PUBLIC | ACCESS_PROTECTED));
    if (is_null) initial = 0;
    while (is_valid && ifv_next_item(c, claim, &each)) {
        is_valid =
            (CLAIMABLE & ~SAYING(SAYS_COLOURS)) >> each.says & 1 &&
            each.when ==
                (each.says == SAYS_FIELD || each.says == SAYS_EQUALS ? WHEN_ALWAYS : WHEN_RETURNED);
        ifv_open_term(c, &t, each.terms);
        if (each.says == SAYS_FACT) {
            is_valid &= t.left == 1 && ifv_next_addend(c, &t) && t.symbol == result &&
                        holds_of(&t, initial) && (!is_reply || holds_of(&t, INT16_MAX));
        } else if (each.says == SAYS_NOT_NULL) {
            is_valid &= each.symbol == result;
        } else if (each.says == SAYS_EQUALS) {
            is_valid &= !seen && is_null && is_reference && (initial = t.constant) >= 0;
        } else if (each.says == SAYS_FIELD) {
            /* Rule [field-identity]. What is known of one field would pass for the other's. */
            uint32_t identity = ifv_identity(c, &each);
            is_valid &= !(seen & SAYING(SAYS_FIELD));
            REQUIRE(c, identity != LASTING_HOLES && !is_taken(c, identity), WHY_IDENTITY_TAKEN);
            take_identity(c, identity);
        } else {
            is_valid &= is_sliced && each.symbol == result &&
                        (each.says == SAYS_FREE || ifv_is_slice(c, claim, &each));
        }
        seen |= SAYING(each.says);
    }
    REQUIRE(c, is_valid, WHY_FIELD_CLAIM);
}

/* A call site runs its target with no instruction that could prove what that is given. And the
 * entries are in order, so that a search and a scan find the same ones. */
APART static void check_table(checker *c, const unit *u) {
    address fields = u->fields;
    uint16_t count = ifv_count_members(c, &fields), passed = 0;
    uint24 least = 1;
    range_signature claim;
    declaration field = {0};
    span list, bytes;
    for (ifv_open_table(c, c->class, &list); list.at < list.end && OK(c);) {
        uint24 tag = ifv_next_listed(c, &list, &bytes);
        uint8_t refers_to = tag & 3 ? REFERS_TO_METHOD : ifv_refers_to(c, (uint16_t)(tag >> 2));
        REQUIRE(c,
                tag >= least && tag >> 2 <= 0xFFFF && bytes.at < bytes.end &&
                    bytes.end <= list.end &&
                    (refers_to == REFERS_TO_METHOD || refers_to == REFERS_TO_FIELD) &&
                    ((tag & 3) != LISTED_FIELD || tag >> 2 < count),
                WHY_TABLE);
        least = tag + 1;
        if ((tag & 3) != LISTED_FIELD) continue;
        for (; passed <= tag >> 2 && OK(c); passed++) ifv_read_field(c, &fields, &field);
        ifv_open_ranges(c, &bytes, &claim);
        if (OK(c)) check_claim(c, &claim, &field);
    }
}

void ifv_ranges_declare(checker *c, const unit *u, pair *p) {
    address end, table = ifv_section(c, SECTION_RANGES, &end);
    (void)p;
    if (!table || !REQUIRE(c, ifv_u2(c, table) >= TABLE_AT_LIST - 2 && ifv_after(c, table) <= end,
                           WHY_TABLE_LENGTH))
        return;
    ifv_keep_table(c, SECTION_RANGES, table);
    c->facts.flags |= FACT_NEEDS_SECTION(SECTION_RANGES);
    if (ifv_u1(c, table + TABLE_AT_LASTING) && !is_taken(c, LASTING_HOLES))
        take_identity(c, LASTING_HOLES);
    if (OK(c)) check_table(c, u);
    if (OK(c)) ifv_declare_unset(c, u);
}

/* Rule [field-claim]. A secret field may hold any value, whatever the code stores. */
APART void ifv_check_unclaimed(checker *c, address field) {
    span claim;
    ifv_listed_bytes(c, ifv_owner(c, field), LISTED(ifv_u2(c, field + AT_ITEM), LISTED_FIELD),
                     &claim);
    REQUIRE(c, claim.at == claim.end, WHY_SECRET_CLAIMED);
}

void ifv_ranges_assume(checker *c, const unit *u, pair *p) {
    (void)c, (void)u, (void)p;
}

/* Rule [hole]. A card can lose its power while a lasting array has a hole. And the outside can run
 * the program's code on another thread. */
void ifv_ranges_conclude(checker *c) {
    if (HAS_FACTS(c, FACT_NEEDS_SECTION(SECTION_RANGES)) &&
        c->facts.flags & (FACT_ON_CARD | FACT_OPEN))
        REQUIRE(c, !is_taken(c, LASTING_HOLES), WHY_LASTING_HOLE);
}
