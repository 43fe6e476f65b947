/* One method's proof: the state at its start, and what must hold when it ends. */
#include "ranges.h"

bool ifv_ranges_begin(checker *c, walker *w, bool is_first) {
    (void)w;
    return is_first && ifv_kept_table(c, SECTION_RANGES, c->class);
}

static void next_piece(checker *c, span *proof, span *out) {
    uint24 length = proof->at < proof->end ? ifv_number(c, &proof->at) : 0;
    out->at = proof->at;
    out->end = proof->at += length;
}

/* Leaves `proof` at the rest of the proof of the method at c->place. */
static void open_marks(checker *c, span *proof, span *marks) {
    address table = ifv_section(c, SECTION_RANGES, &proof->end);
    proof->at = table ? ifv_after(c, table) : proof->end;
    ifv_find_item(c, proof, c->place.method, false);
    next_piece(c, proof, marks);
}

void ifv_find_marks(checker *c, span *marks) {
    span proof;
    open_marks(c, &proof, marks);
}

bool ifv_has_range_signature(checker *c) {
    span bytes;
    ifv_listed_bytes(c, c->class, LISTED(c->place.method, LISTED_METHOD), &bytes);
    return bytes.at < bytes.end;
}

static bool is_declared(checker *c, const range_walk *r, uint16_t name) {
    item each;
    if (SORT_OF(name) == SORT_REFERENCE &&
        (SYMBOL_INDEX(name) == INDEX_APDU || SYMBOL_INDEX(name) == INDEX_STATICS))
        return true;
    for (ifv_first_item(&each, &r->own, SCOPE_OWN); ifv_next_item(c, &r->own, &each);) {
        if (each.says == SAYS_COLOURS && each.symbol == name)
            return SYMBOL_INDEX(name) <= INDEX_RESULT;
    }
    return false;
}

/* A caller binds only the symbols that are declared, and proves only what is given. Rule [mark]: if
 * a field held a parameter, the method could get at that array past its caller's mark. */
static bool is_well_formed(checker *c, const range_walk *r, const item *each) {
    bool is_valid =
        each->when != WHEN_STARTED && (each->says != SAYS_FREE || each->when == WHEN_GIVEN) &&
        (each->says == SAYS_FACT || each->says == SAYS_EQUALS || is_declared(c, r, each->symbol)) &&
        (each->says != SAYS_FIELD ||
         (SYMBOL_INDEX(each->symbol) >= INDEX_GHOST && is_declared(c, r, (uint16_t)each->other)));
    addends t;
    t.next = each->terms;
    for (uint8_t left = each->count; left && OK(c); left--) {
        for (ifv_open_term(c, &t, t.next); ifv_next_addend(c, &t);)
            is_valid &= is_declared(c, r, t.symbol);
    }
    return is_valid;
}

/* A parameter that is declared twice would have two sets of colours. */
static void name_parameters(checker *c, range_walk *r, uint16_t slots) {
    uint32_t declared = 0;
    item each;
    for (ifv_first_item(&each, &r->own, SCOPE_OWN); ifv_next_item(c, &r->own, &each);) {
        uint16_t index = SYMBOL_INDEX(each.symbol);
        if (!REQUIRE(c,
                     is_well_formed(c, r, &each) &&
                         (each.says != SAYS_COLOURS ||
                          (index <= INDEX_RESULT && !(declared >> index & 1) &&
                           (index < INDEX_GHOST ? index < slots
                                                : index == INDEX_RESULT ||
                                                      SORT_OF(each.symbol) == SORT_REFERENCE))),
                     WHY_OWN_ITEM) ||
            each.says != SAYS_COLOURS)
            continue;
        declared |= (uint32_t)1 << index;
        if (index < INDEX_GHOST) r->walker.slot[index] = CELL_OF(each.symbol);
    }
}

static uint16_t parameter_slots(checker *c, const range_walk *r, const declaration *method) {
    uint16_t slots = r->has_this;
    shape s;
    for (ifv_open_shapes(&s, method->type); ifv_next_parameter(c, &s);) slots += s.slots;
    return slots;
}

APART void ifv_ranges_enter(checker *c, walker *w, const declaration *method) {
    range_walk *r = RANGE_WALK(w);
    span proof, part;
    ifv_listed_bytes(c, c->class, LISTED(c->place.method, LISTED_METHOD), &part);
    ifv_open_ranges(c, &part, &r->own);
    REQUIRE(c, (method->body || part.at == part.end) && r->own.flags < FLAG_CONTRACT,
            WHY_OWN_RANGES);
    if (!method->body || !OK(c)) return;
    open_marks(c, &proof, &r->marks);
    next_piece(c, &proof, &part);
    r->pool = part.at;
    next_piece(c, &proof, &part);
    r->colours = part.at;
    next_piece(c, &proof, &r->frames);
    r->steps = proof;
    r->has_this = !(method->access & ACCESS_STATIC);
    r->result_range = ifv_range_of(c, method->type);
    r->is_unsent = r->own.flags & FLAG_UNSENT;
    r->unset = r->own.unset;
    r->making = r->made = 0;
    r->fell_through = false;
    for (uint8_t number = 0; number < REGISTERS; number++) r->known[number] = 0;
    for (uint8_t index = 0; index < INDEX_APDU; index++) r->bound[index] = 0;
    name_parameters(c, r, parameter_slots(c, r, method));
    REQUIRE(c, !r->unset || !r->has_this || w->slot[0] == CELL_OF(THIS_SYMBOL), WHY_THIS_UNNAMED);
}

/* Holds a value that is returned or stored to what a signature says of its result. `range` is that
 * of the type, to which the VM would cut the value down. Null has no length to speak of, so a store
 * of it need show none. */
APART void ifv_give(checker *c, range_walk *r, const range_signature *s, cell held, uint8_t range,
                    uint8_t scope) {
    bool is_bound = false, is_null = scope == SCOPE_CALL && !ifv_colours(c, r, held);
    item each;
    for (ifv_first_item(&each, s, scope); ifv_next_item(c, s, &each);) {
        uint8_t sort = SORT_OF(each.symbol);
        if (each.says == SAYS_COLOURS && SYMBOL_INDEX(each.symbol) == INDEX_RESULT) {
            ifv_bind(c, r, each.symbol, each.other, held);
            is_bound = true;
            if ((sort == SORT_REFERENCE) != (KIND_OF(held) == CELL_REFERENCE)) continue;
            REQUIRE(c, sort == SORT_REFERENCE || range <= sort, WHY_MAY_BE_CUT);
            r->bound[INDEX_RESULT] = held;
        } else if (each.when == WHEN_RETURNED && each.says != SAYS_HOLE &&
                   !(is_null && each.says == SAYS_FACT) &&
                   !(scope == SCOPE_CALL && each.says > SAYS_HOLE)) { /* a new array's slices */
            ifv_establish(c, r, &each);
        }
    }
    if (!is_bound) ifv_bind(c, r, THIS_SYMBOL, COLOUR_ANY, held);
}

/* Rule [hole]. Each is clean again, or is in the signature; or with no `when`, in the frame. */
APART void ifv_leave_holes(checker *c, range_walk *r, uint8_t when) {
    item hole;
    for (uint8_t number = 0; number < REGISTERS; number++) {
        if (ifv_register(c, r, number, &hole) && hole.says == SAYS_HOLE &&
            !ifv_is_excused(c, r, &hole, !when))
            ifv_cover(c, r, &hole, 0, CLEAN_OR_SHOWN,
                      when ? (uint8_t)(when << 4 | SAYS_HOLE) : SAYS_HOLE);
    }
}
