/* The commands by which a script adds to what is known, and how any one item is shown to hold. */
#include "ranges.h"

/* A fact's guards are not used, so this shows more than it says. */
void ifv_establish(checker *c, range_walk *r, const item *goal) {
    bool holds = true;
    switch (goal->says) {
    case SAYS_EQUALS:
    case SAYS_FACT:
        ifv_start_sum(r, 0);
        ifv_add_term(c, r, goal->terms, goal->scope, 1);
        if (goal->says == SAYS_FACT) {
            ifv_prove_sum(c, r);
            break;
        }
        holds = KIND_OF(r->bound[INDEX_RESULT]) == CELL_EXACT;
        ifv_add_cell(c, r, r->bound[INDEX_RESULT], -1);
        ifv_require_zero(c, r);
        break;
    case SAYS_NOT_NULL: holds = ifv_is_not_null(c, r, ifv_subject(c, r, goal)); break;
    case SAYS_FIELD:
        holds = ifv_knows_field(c, r, ifv_subject(c, r, goal),
                                ifv_meaning(c, r, (uint16_t)goal->other, goal->scope),
                                ifv_identity(c, goal));
        break;
    case SAYS_CLEAN: ifv_cover(c, r, goal, 0, CLEAN_OR_SHOWN, 0); break;
    case SAYS_SHOWN: ifv_cover(c, r, goal, 0, SAYING(SAYS_SHOWN), 0); break;
    case SAYS_FREE: ifv_prove_free(c, r, goal); break;
    default: holds = false;
    }
    REQUIRE(c, holds, WHY_NOT_ESTABLISHED);
}

/* A symbol is to stand for a cell, so the cell must be all that the symbol's sort says. */
void ifv_bind(checker *c, range_walk *r, uint16_t name, uint24 colours, cell named) {
    uint8_t sort = SORT_OF(name);
    if (sort != SORT_REFERENCE) colours = COLOUR_ANY;
    REQUIRE(c, !(ifv_colours(c, r, named) & ~colours), WHY_OTHER_COLOURS);
    if (sort == SORT_REFERENCE || sort <= WORD_SORT) return;
    if (sort == SORT_SHORT && KIND_OF(named) == CELL_WRAPPED) return;
    REQUIRE(c, KIND_OF(named) == CELL_EXACT, WHY_OTHER_SORT);
    ifv_prove_sort(c, r, named, sort);
}

/* Whether a `defines` or a `resets` of the signature makes a range at least as public as `wanted`
 * says. That is so of the view through which the call writes. */
static bool may_import_range(checker *c, const range_walk *r, const item *given, uint8_t wanted) {
    uint8_t mark = ifv_mark_of(c, r, SYMBOL_INDEX(given->symbol));
    uint8_t view = mark >> MARK_WRITE_SHIFT & 3;
    if (given->says == SAYS_RESET && mark & MARK_RESETS) view = VIEW_SHOWN;
    else if (given->says == SAYS_SHOWN) view = view == VIEW_HIDDEN ? view : VIEW_SHOWN;
    else if (given->says != SAYS_CLEAN && given->says != SAYS_RESET) return false;
    return view == VIEW_SHOWN || (view == VIEW_NATURAL && wanted == SAYS_CLEAN);
}

/* Rule [range-call]. What the instruction's signature says, in the method's own symbols. */
APART static void import(checker *c, range_walk *r, const item *wanted) {
    item given;
    bool fits = ifv_nth_item(c, &r->called, ifv_hint(c, r), SCOPE_CALL, &given) &&
                given.when >= WHEN_STARTED && given.when <= r->stage;
    address term = given.terms, same = wanted->terms;
    if (fits && CLEAN_OR_SHOWN & SAYING(wanted->says))
        fits = may_import_range(c, r, &given, wanted->says) &&
               ifv_same_array(c, r, ifv_subject(c, r, &given), ifv_subject(c, r, wanted));
    else if (fits && wanted->says == SAYS_FREE)
        fits = given.says == SAYS_FREE && ifv_subject(c, r, &given) == CELL_OF(wanted->symbol);
    else if (fits && wanted->says == SAYS_NOT_NULL)
        fits = given.says == SAYS_NOT_NULL &&
               ifv_subject(c, r, &given) == CELL_OF(wanted->symbol) && !ifv_may_be_unset(c, r);
    else fits = fits && wanted->says == SAYS_FACT && given.says == SAYS_FACT;
    if (!REQUIRE(c, fits, WHY_NOT_IMPORTED)) return;
    for (uint8_t position = 0; position < given.count && OK(c); position++) {
        ifv_start_sum(r, 0);
        ifv_add_term(c, r, term, SCOPE_CALL, 1);
        term = ifv_after_term(c, term);
        if (position && given.says == SAYS_FACT) { /* a guard */
            ifv_prove_sum(c, r);
            continue;
        }
        ifv_add_term(c, r, same, SCOPE_OWN, -1);
        ifv_require_zero(c, r);
        same = ifv_after_term(c, same);
    }
}

/* A hole may always be added. Rule [field-identity]: so may a name for what is in a field. */
static void derive(checker *c, range_walk *r, const item *wanted) {
    if (wanted->says == SAYS_FIELD) {
        REQUIRE(c, wanted->symbol != wanted->other, WHY_OWN_HOLDER);
        ifv_fresh(c, r, wanted->symbol);
    } else if (wanted->says != SAYS_HOLE) {
        ifv_establish(c, r, wanted);
    }
}

/* Rule [wrapping]. A short that is equal to a term modulo 2**16 is that term, if the term fits.
 * Up to 65535 the only other choice is a negative number, on which a contract touches nothing. */
static void fit(checker *c, range_walk *r, uint16_t slot, uint16_t end, bool is_offset) {
    walker *w = &r->walker;
    bool is_operand = slot >= w->top && slot < end;
    if (!REQUIRE(c,
                 (is_offset ? is_operand && r->called.flags & FLAG_OFFSETS : slot < end) &&
                     KIND_OF(w->slot[slot]) == CELL_WRAPPED,
                 WHY_NOT_WRAPPED))
        return;
    ifv_prove_within(c, r, w->slot[slot], INT16_MIN, is_offset ? UINT16_MAX : INT16_MAX);
    w->slot[slot] = TERM_OF(w->slot[slot]);
    if (is_offset) r->called.flags &= (uint16_t)~FLAG_FAULTLESS;
}

/* Only a proof can take a hole out of its register. */
static void run_on_register(checker *c, range_walk *r, uint16_t command, uint8_t number) {
    item each;
    bool has_hole = ifv_register(c, r, number, &each) && each.says == SAYS_HOLE;
    uint16_t offset = 0;
    if (!REQUIRE(c, has_hole == (command == COMMAND_DROP), WHY_HOLE_REGISTER)) return;
    if (command == COMMAND_DROP) {
        ifv_cover(c, r, &each, 0, CLEAN_OR_SHOWN, 0);
    } else {
        ifv_read_item(c, r->pool + (offset = ifv_hint(c, r)), SCOPE_OWN, &each);
        if (command == COMMAND_IMPORT) import(c, r, &each);
        else derive(c, r, &each);
    }
    r->known[number] = offset;
}

/* It may change so many slots, among which are the operands until they are bound. On an edge that
 * is not the only way on, nothing may be done that outlasts the edge. */
void ifv_run_commands(checker *c, range_walk *r, uint16_t slots) {
    for (uint16_t command; (command = ifv_hint(c, r));) {
        uint16_t operand = command >> 3;
        bool is_fit = (command &= 7) == COMMAND_FIT || command == COMMAND_FIT_OFFSET;
        if (!REQUIRE(c, is_fit || operand < REGISTERS, WHY_COMMAND)) return;
        if (is_fit) fit(c, r, operand, slots, command == COMMAND_FIT_OFFSET);
        else run_on_register(c, r, command, (uint8_t)operand);
    }
}
