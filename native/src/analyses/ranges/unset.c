/* Rule [not-null-field]. A field that is claimed never to be null starts so all the same. It is
 * *unset* until its constructor or initialiser assigns it, and until then no other code may get to
 * see it. The class's claims of this kind are numbered in their order, from 0: their *ranks*. */
#include "ranges.h"

/* Steps through those claims. Start with list->at = 0. Returns the field's position, or -1. */
static int32_t next_ranked(checker *c, span *list, uint32_t *identity) {
    range_signature claim;
    span bytes;
    item each;
    if (!list->at) ifv_open_table(c, c->class, list);
    while (list->at < list->end && OK(c)) {
        uint24 tag = ifv_next_listed(c, list, &bytes);
        if ((tag & 3) != LISTED_FIELD) continue;
        ifv_open_ranges(c, &bytes, &claim);
        if (!ifv_find_saying(c, &claim, SAYS_NOT_NULL, &each)) continue;
        *identity = ifv_find_saying(c, &claim, SAYS_FIELD, &each) ? ifv_identity(c, &each) : 0;
        return (int32_t)(tag >> 2);
    }
    return -1;
}

static void find_field(checker *c, address fields, uint16_t position, declaration *out) {
    ifv_count_members(c, &fields);
    ifv_spend(c, position);
    do ifv_read_field(c, &fields, out);
    while (position-- && OK(c));
}

/* The ranks of the fields that start unset: the static ones, or those of an instance. A package has
 * many classes, so there `class` says whose. */
APART static uint24 unset_ranks(checker *c, address fields, bool is_static, address class) {
    span list = {0, 0};
    uint24 ranks = 0, rank = 1;
    uint32_t identity;
    for (int32_t position; (position = next_ranked(c, &list, &identity)) >= 0; rank <<= 1) {
        declaration field;
        find_field(c, fields, (uint16_t)position, &field);
        if (ifv_initial_length(c, &field) != STARTS_NULL) continue;
        REQUIRE(c, identity && rank && rank <= MOST_RANK, WHY_RANK);
        if (!(field.access & ACCESS_STATIC) == !is_static && ifv_is_field_of(c, &field, class))
            ranks |= rank;
    }
    return ranks;
}

#ifdef IFV_CAP
/* A load file does not say which methods are constructors, so each `new` is followed to its call.
 * No other package can make the objects of one that has applets. */
void ifv_declare_unset(checker *c, const unit *u) {
    REQUIRE(c, !unset_ranks(c, u->fields, true, 0), WHY_NEVER_SET);
    REQUIRE(c, ifv_has_applets(c, c->class) || !unset_ranks(c, u->fields, false, 0),
            WHY_LIBRARY_UNSET);
}

static void follow_new(checker *c, range_walk *r) {
    key made;
    uint24 ranks;
    ifv_resolve_constant(c, r->walker.at.operand, &made);
    ranks = unset_ranks(c, ifv_listed_fields(c), false, made.class);
    if (!ranks) return;
    REQUIRE(c, !r->making && KIND_OF(r->walker.result) == CELL_REFERENCE, WHY_NEW_UNSET);
    r->making = r->walker.result;
    r->to_set = ranks;
}

/* Before a call's operands are bound. */
void ifv_check_unset(checker *c, range_walk *r) {
    const walker *w = &r->walker;
    if (w->at.action == ACTION_NEW) follow_new(c, r);
    else if (w->at.operator== OPERATOR_SPECIAL && r->bound[0] == r->making &&
             r->bound[1] != r->making && !(r->to_set & ~r->called.unset))
        r->making = 0;
}
#else
static bool has_active_supertype(checker *c) {
    address supertype;
    for (uint8_t index = 1; (supertype = ifv_supertype(c, c->class, index)); index++) {
        if (ifv_class_flags(c, supertype) & IS_ACTIVE) return true;
    }
    return false;
}

/* A supertype's initialiser runs first, and might read the static ones. */
APART void ifv_declare_unset(checker *c, const unit *u) {
    uint24 statics = unset_ranks(c, u->fields, true, 0), own = unset_ranks(c, u->fields, false, 0);
    address methods = u->methods;
    bool sets_statics = !statics;
    for (uint16_t count = ifv_count_members(c, &methods), at = 0; at < count && OK(c); at++) {
        range_signature s;
        declaration method;
        span bytes;
        ifv_read_method(c, &methods, &method);
        if (!ifv_is_special(c, method.name)) continue;
        ifv_listed_bytes(c, c->class, LISTED(at, LISTED_METHOD), &bytes);
        ifv_open_ranges(c, &bytes, &s);
        if (!ifv_is(c, method.name, NAME_INITIALISER))
            REQUIRE(c, !(own & ~s.unset) && !(own && method.access & ACCESS_STATIC),
                    WHY_CONSTRUCTOR_UNSET);
        else if (ifv_is_initialiser_type(c, method.type))
            sets_statics |= !(statics & ~s.unset) && !has_active_supertype(c);
    }
    REQUIRE(c, sets_statics, WHY_NEVER_SET);
}

/* While a static one is unset, none of the program's other code may run. */
void ifv_check_unset(checker *c, range_walk *r) {
    REQUIRE(c, !r->unset || r->has_this || r->called.flags & FLAG_CONTRACT, WHY_CALL_UNSET);
}
#endif

static uint24 rank_of(checker *c, const range_walk *r) {
    span list = {0, 0};
    uint32_t ranked;
    item field;
    if (!r->unset || !ifv_find_saying(c, &r->called, SAYS_FIELD, &field)) return 0;
    for (uint24 rank = 1; next_ranked(c, &list, &ranked) >= 0; rank <<= 1) {
        if (ranked == ifv_identity(c, &field)) return rank;
    }
    return 0;
}

/* Whether the instruction uses a field of what is being built. */
static bool is_own_field(const range_walk *r) {
    return r->has_this ? r->bound[0] == CELL_OF(THIS_SYMBOL)
                       : r->walker.at.operator== OPERATOR_STATIC;
}

/* After a store, with the field's claim in r->called. */
void ifv_note_assigned(checker *c, range_walk *r) {
    if (is_own_field(r)) r->unset &= ~rank_of(c, r);
}

/* Whether the instruction reads a field that may still be null, whatever its claim says. */
bool ifv_may_be_unset(checker *c, const range_walk *r) {
    if (r->walker.at.action != ACTION_GET) return false;
    if (r->unset && is_own_field(r) && !(ifv_declared_colours(c, &r->own, 0) & COLOUR_CLOSED))
        return rank_of(c, r) & r->unset;
    return ifv_colours(c, r, r->bound[0]) & COLOUR_CLOSED || rank_of(c, r) & r->unset;
}
