/* Rule [range-call]: applies the signature of a callee, or of an instruction. */
#include "ranges.h"

void ifv_use_builtin(checker *c, range_walk *r, uint8_t builtin) {
    span bytes;
    ifv_contract_bytes(c, builtin, &bytes);
    ifv_open_ranges(c, &bytes, &r->called);
}

/* Rule [colour]. Whatever the signature does not declare may be kept anywhere. */
APART static void bind_operands(checker *c, range_walk *r) {
    const walker *w = &r->walker;
    item each;
    for (uint8_t index = 0; index < w->at.takes; index++) {
        cell named = w->slot[w->top + index];
        if (index < INDEX_GHOST) r->bound[index] = named;
        if (ifv_colours(c, r, named) & COLOUR_CLOSED)
            REQUIRE(c,
                    index < INDEX_GHOST && named != CELL_UNUSED &&
                        ifv_declared_colours(c, &r->called, index) & COLOUR_CLOSED,
                    WHY_CLOSED_ESCAPES);
    }
    for (ifv_first_item(&each, &r->called, SCOPE_CALL); ifv_next_item(c, &r->called, &each);) {
        uint16_t index = SYMBOL_INDEX(each.symbol);
        if (each.says != SAYS_COLOURS || index >= INDEX_RESULT) continue;
        if (index < INDEX_GHOST) {
            ifv_bind(c, r, each.symbol, each.other, r->bound[index]);
            continue;
        }
        /* Nothing has been read through a ghost, so only its two sides vouch for its colours. */
        r->bound[index] = CELL_REFERENCE | CELL_SYMBOL | SYMBOL_IN(ifv_hint(c, r)) | SORT_REFERENCE;
        REQUIRE(c, ifv_colours(c, r, r->bound[index]) == each.other, WHY_GHOST_COLOURS);
    }
}

APART static void establish_given(checker *c, range_walk *r) {
    item each;
    for (ifv_first_item(&each, &r->called, SCOPE_CALL); ifv_next_item(c, &r->called, &each);) {
        if (each.when == WHEN_GIVEN) ifv_establish(c, r, &each);
    }
}

/* Returns how many operands may be null where that would be a fault, and leaves one in r->null. */
static uint8_t count_nulls(checker *c, range_walk *r) {
    bool checks_receiver = r->walker.checks_null && !ifv_is_not_null(c, r, r->bound[0]);
    uint8_t count = checks_receiver;
    item each;
    r->null = checks_receiver ? r->bound[0] : 0;
    for (ifv_first_item(&each, &r->called, SCOPE_CALL); ifv_next_item(c, &r->called, &each);) {
        cell named = ifv_subject(c, r, &each);
        if (each.when != WHEN_NEEDED || each.says != SAYS_NOT_NULL || ifv_is_not_null(c, r, named))
            continue;
        if (!named || named != r->null) count++;
        r->null = named;
    }
    return count;
}

/* Rule [safe]. Narrows the ways in which the instruction can fail to those that `safe` leaves. */
APART static void check_safe(checker *c, range_walk *r, uint16_t safe) {
    walker *w = &r->walker;
    uint8_t nulls = safe ? count_nulls(c, r) : 0;
    uint16_t flags =
        (safe & SAFE_IN_BOUNDS ? FLAG_FAULTLESS : 0) | (safe & SAFE_FITS ? FLAG_MEASURES : 0);
    item each;
    REQUIRE(c, !(safe & SAFE_NOT_NULL && nulls), WHY_MAY_BE_NULL);
    r->is_late = !(safe & SAFE_IN_BOUNDS || r->called.flags & FLAG_WHOLE);
    if (nulls != 1 || !(safe & SAFE_IN_BOUNDS)) r->null = 0;
    if (!(safe & (SAFE_IN_BOUNDS | SAFE_FITS))) return;
    REQUIRE(c, (r->called.flags & flags) == flags && !w->initialises, WHY_MAY_FAIL);
    for (ifv_first_item(&each, &r->called, SCOPE_CALL); ifv_next_item(c, &r->called, &each);) {
        if (each.when == WHEN_NEEDED && each.says == SAYS_FACT) ifv_establish(c, r, &each);
    }
    if (!(safe & SAFE_IN_BOUNDS)) return;
    w->throws = false;
    w->faults = nulls;
}

/* The walker would do this once the instruction has completed, when more is known than holds. */
static void fail_here(checker *c, range_walk *r) {
    walker *w = &r->walker;
    span script = r->script;
    uint8_t stage = r->stage;
    r->stage = WHEN_STARTED;
    if (w->throws || w->faults || w->errs) ifv_follow_handlers(c, w, 0);
    w->throws = w->faults = w->errs = false;
    r->script = script;
    r->stage = stage;
}

/* All up to the result. */
void ifv_apply_signature(checker *c, range_walk *r) {
    uint16_t safe = ifv_hint(c, r);
    if (r->mark.at < r->mark.end) safe |= ifv_u1(c, r->mark.at);
    ifv_run_commands(c, r, (uint16_t)(r->walker.top + r->walker.at.takes));
    bind_operands(c, r);
    establish_given(c, r);
    r->stage = WHEN_STARTED;
    if (r->called.flags & FLAG_EXTENT) {
        uint16_t extent = ifv_hint(c, r);
        if (extent) r->bound[INDEX_EXTENT] = ifv_fresh(c, r, extent);
        REQUIRE(c, SORT_OF(extent) == SORT_INT, WHY_EXTENT_SORT);
        ifv_run_commands(c, r, 0);
    }
    check_safe(c, r, safe);
    if (!r->is_late) fail_here(c, r);
    ifv_touch_anywhere(c, r, &r->called);
    ifv_touch_ranges(c, r);
    fail_here(c, r);
}

static bool is_of_sort(uint8_t sort, uint8_t range) {
    return sort <= WORD_SORT || (range != RANGE_CHAR && range >= sort);
}

/* The script gives the cell of the result: a new symbol, or what the signature says that it is. */
APART void ifv_name_result(checker *c, range_walk *r) {
    walker *w = &r->walker;
    cell named = ifv_hint(c, r);
    uint16_t name = SYMBOL_IN(named);
    uint24 colours = ifv_declared_colours(c, &r->called, INDEX_RESULT);
    bool fits = w->at.gives == 1;
    item equals;
    if (!named) {
        REQUIRE(c, !(colours & COLOUR_CLOSED), WHY_CLOSED_RESULT);
        return;
    }
    w->result = r->bound[INDEX_RESULT] = named;
    if (named == CELL_OF(SYMBOL(INDEX_APDU, SORT_REFERENCE))) {
        fits = fits && colours == COLOUR_APDU && r->called.flags & FLAG_CONTRACT;
    } else if (ifv_hint(c, r)) {
        /* Only what is promised on return has been proved. */
        fits = fits && ifv_find_saying(c, &r->called, SAYS_EQUALS, &equals) &&
               equals.when == WHEN_RETURNED;
        if (fits) ifv_establish(c, r, &equals);
    } else {
        uint24 own = ifv_colours(c, r, named);
        r->bound[INDEX_RESULT] = 0;
        fits = fits && named == ifv_fresh(c, r, name);
        r->bound[INDEX_RESULT] = named;
        if (r->called.flags & FLAG_MAKES) r->made = named;
        if (SORT_OF(name) != SORT_REFERENCE)
            fits = fits && !(colours & COLOUR_CLOSED) &&
                   is_of_sort(SORT_OF(name), ifv_given_range(c, &w->at));
        else fits = fits && (r->called.flags & FLAG_MAKES ? own & colours : !(colours & ~own));
    }
    REQUIRE(c, fits, WHY_RESULT_NAME);
}
