/* What an assumption must say of each member that it may reach, and what an entry may ask. */
#include "ranges.h"

static bool is_in_use(const checker *c) {
    return HAS_FACTS(c, FACT_NEEDS_SECTION(SECTION_RANGES));
}

static void find_assumed(checker *c, const pair *p, span *out) {
    ifv_listed_bytes(c, p->assumed.owner, LISTED(p->assumed.item, LISTED_CONSTANT), out);
}

static void find_actual_ranges(checker *c, const pair *p, bool is_field, span *out) {
    const implementation *actual = &p->actual;
    out->at = out->end = 0;
    if (is_field) ifv_listed_bytes(c, actual->owner, LISTED(actual->item, LISTED_FIELD), out);
    else if (actual->how & HOW_LAMBDA) return;
    else if (actual->how & HOW_CONTRACT) ifv_contract_bytes(c, ifv_contract_ranges(c, actual), out);
    else ifv_listed_bytes(c, actual->owner, LISTED(actual->item, LISTED_METHOD), out);
}

static bool same_spans(checker *c, const span *a, const span *b) {
    return a->end - a->at == b->end - b->at &&
           ifv_same_bytes(c, a->at, b->at, (uint16_t)(a->end - a->at));
}

/* The groups of callbacks that a class assumes to have no override in the program. */
static uint8_t quiet_groups(checker *c, address class) {
    address table = ifv_kept_table(c, SECTION_RANGES, class);
    return table ? ifv_u1(c, table + TABLE_AT_QUIET) : 0;
}

/* Rule [range-fit]. Whether it asks nothing of its caller, and leaves it nothing to see to. A
 * command finds its reply not yet begun, and may leave holes in the APDU buffer, which the card
 * clears. */
static bool is_self_contained(checker *c, range_signature *s, bool takes_commands) {
    bool holds = takes_commands || !(s->flags & FLAG_UNSENT);
    item each;
    for (ifv_first_item(&each, s, SCOPE_OWN); ifv_next_item(c, s, &each);) {
        bool is_reference = SORT_OF(each.symbol) == SORT_REFERENCE;
        holds &= each.when != WHEN_GIVEN;
        if (each.says == SAYS_COLOURS && SYMBOL_INDEX(each.symbol) == INDEX_RESULT)
            holds &= !(each.other & COLOUR_CLOSED);
        else if (each.says == SAYS_COLOURS)
            holds &=
                SYMBOL_INDEX(each.symbol) < INDEX_GHOST &&
                (is_reference ? !(COLOUR_ANY & ~each.other) : SORT_OF(each.symbol) <= WORD_SORT);
        if (each.says == SAYS_HOLE)
            holds &= takes_commands && each.symbol == SYMBOL(INDEX_APDU, SORT_REFERENCE);
        if (each.says == SAYS_READ) s->reads = COLOUR_ANY;
        if (each.says == SAYS_WRITE) s->writes = COLOUR_ANY;
    }
    return holds;
}

/* Rule [range-fit]. The two are the same; or the assumption has no items, and allows more. */
APART static bool allows(checker *c, const span *assumed_bytes, const span *actual_bytes) {
    range_signature assumed, actual;
    if (same_spans(c, assumed_bytes, actual_bytes)) return true;
    ifv_open_ranges(c, assumed_bytes, &assumed);
    ifv_open_ranges(c, actual_bytes, &actual);
    return is_self_contained(c, &actual, false) && assumed.items.at == assumed.items.end &&
           !assumed.unset && assumed.flags <= DEFAULT_FLAGS &&
           !(actual.flags & DEFAULT_FLAGS & ~assumed.flags) && !(actual.reads & ~assumed.reads) &&
           !(actual.writes & ~assumed.writes);
}

/* Rule [range-fit]. An abstract method may have no implementation to hold an assumption to. A call
 * then fails on null, so the assumption may say nothing of a call that fails, unless a contract
 * says the same. */
APART static bool suits_no_code(checker *c, const span *bytes) {
    uint16_t count = ifv_u2(c, ifv_address(c, ROM(ROM_RANGES))) / 2 - 1;
    bool speaks_of_failure = false;
    range_signature assumed;
    span contract;
    item each;
    ifv_open_ranges(c, bytes, &assumed);
    for (ifv_first_item(&each, &assumed, SCOPE_CALL); ifv_next_item(c, &assumed, &each);)
        speaks_of_failure |= each.when == WHEN_STARTED;
    while (speaks_of_failure && count--) {
        ifv_contract_bytes(c, (uint8_t)count, &contract);
        if (same_spans(c, bytes, &contract)) return true;
    }
    return !speaks_of_failure;
}

APART void ifv_ranges_meet_pair(checker *c, const pair *p) {
    bool is_field = p->assumed.flags & CLAIM_FIELD;
    bool has_code = !(p->actual.access & ACCESS_ABSTRACT) || p->actual.how & HOW_CONTRACT;
    span assumed, actual;
    if (!is_in_use(c)) return;
    find_assumed(c, p, &assumed);
    find_actual_ranges(c, p, is_field, &actual);
    if (is_field) {
        REQUIRE(c, same_spans(c, &assumed, &actual), WHY_OTHER_CLAIM);
        return;
    }
    if (p->assumed.groups != ALL_GROUPS)
        REQUIRE(c, !(p->assumed.groups & quiet_groups(c, p->assumed.owner)), WHY_NOT_QUIET);
    if (assumed.at < assumed.end)
        REQUIRE(c, ifv_is_plain_call(c, p, quiet_groups(c, p->assumed.owner)),
                WHY_NOT_A_PLAIN_CALL);
    REQUIRE(c, has_code ? allows(c, &assumed, &actual) : suits_no_code(c, &assumed),
            WHY_OTHER_RANGES);
}

APART bool ifv_ranges_implies(checker *c, const pair *p) {
    span newer, older;
    if (!is_in_use(c)) return true;
    find_assumed(c, p, &newer);
    ifv_listed_bytes(c, p->actual.owner, LISTED(p->actual.item, LISTED_CONSTANT), &older);
    return same_spans(c, &newer, &older) &&
           quiet_groups(c, p->assumed.owner) == quiet_groups(c, p->actual.owner);
}

/* Rule [range-entry]. Its caller is not checked. */
APART void ifv_ranges_judge(checker *c, const pair *p, uint8_t why) {
    range_signature own;
    span bytes;
    /* On a card, only checked code makes objects. */
    if (!is_in_use(c) ||
        (why == ENTRY_CONSTRUCTOR && ifv_class_flags(c, c->class) & (IS_APPLET | IS_SHAREABLE)))
        return;
    find_actual_ranges(c, p, false, &bytes);
    ifv_open_ranges(c, &bytes, &own);
    REQUIRE(c, is_self_contained(c, &own, why != ENTRY_ALSO_SHARED && ifv_takes_commands(c, p)),
            WHY_ENTRY_RANGES);
}
