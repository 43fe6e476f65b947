/* Rule [field-claim]. A field's *claim* is a signature whose result is what the field holds. Every
 * store is held to it, so every read may assume it. */
#include "ranges.h"

/* Leaves the claim in r->called. The holder may be closed, since using a field lets nothing go. */
static void take_claim(checker *c, range_walk *r) {
    span bytes;
    ifv_use_builtin(c, r, BUILTIN_FIELD);
    ifv_apply_signature(c, r);
    if (r->walker.at.operator== OPERATOR_STATIC) {
        r->bound[1] = r->bound[0];
        r->bound[0] = CELL_OF(SYMBOL(INDEX_STATICS, SORT_REFERENCE));
    }
    ifv_listed_bytes(c, c->class, LISTED(r->walker.at.operand, LISTED_CONSTANT), &bytes);
    ifv_open_ranges(c, &bytes, &r->called);
}

/* Rule [field-identity]. If what the field holds has a name already, the result may be that. */
APART void ifv_get_field(checker *c, range_walk *r) {
    walker *w = &r->walker;
    cell named;
    item field;
    take_claim(c, r);
    named = ifv_hint(c, r);
    if (!named) {
        ifv_name_result(c, r);
        return;
    }
    REQUIRE(c,
            w->at.gives == 1 && KIND_OF(named) == CELL_REFERENCE &&
                ifv_find_saying(c, &r->called, SAYS_FIELD, &field) &&
                ifv_knows_field(c, r, named, r->bound[0], ifv_identity(c, &field)) &&
                !(ifv_declared_colours(c, &r->called, INDEX_RESULT) & ~ifv_colours(c, r, named)),
            WHY_OTHER_FIELD_VALUE);
    w->result = r->bound[INDEX_RESULT] = named;
}

static void note_store(checker *c, range_walk *r) {
    item field, each;
    if (!ifv_find_saying(c, &r->called, SAYS_FIELD, &field)) return;
    ifv_note_assigned(c, r);
    REQUIRE(c, r->own.flags & FLAG_FORGETS, WHY_FORGETS);
    for (uint8_t number = 0; number < REGISTERS; number++) {
        if (ifv_register(c, r, number, &each) && each.says == SAYS_FIELD &&
            ifv_identity(c, &each) == ifv_identity(c, &field))
            r->known[number] = 0;
    }
}

/* The claim is not to be imported afterwards: a null is stored without a proof of its length. */
APART void ifv_put_field(checker *c, range_walk *r) {
    take_claim(c, r);
    ifv_give(c, r, &r->called, r->bound[1], ifv_given_range(c, &r->walker.at), SCOPE_CALL);
    if (ifv_declared_colours(c, &r->called, INDEX_RESULT) & COLOUR_CLOSED)
        ifv_check_unshared(c, r, r->bound[1]);
    r->made = 0;
    note_store(c, r);
    ifv_use_builtin(c, r, BUILTIN_FIELD);
}
