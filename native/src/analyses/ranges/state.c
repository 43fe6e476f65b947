/* The script, the registers, and what each symbol stands for. */
#include "ranges.h"

/* The script's next number. */
uint16_t ifv_hint(checker *c, range_walk *r) {
    return r->script.at < r->script.end && OK(c) ? ifv_short(c, &r->script.at) : 0;
}

/* Instructions come in the order of their scripts, so those that are behind are dropped. */
void ifv_open_script(checker *c, range_walk *r, uint16_t offset, uint8_t part) {
    while (r->steps.at < r->steps.end && OK(c)) {
        address at = r->steps.at;
        uint24 length;
        if (ifv_number(c, &at) >> 2 >= offset) break;
        length = ifv_number(c, &at);
        r->steps.at = at + length;
    }
    r->script = r->steps;
    ifv_find_item(c, &r->script, LISTED(offset, part), false);
}

bool ifv_register(checker *c, const range_walk *r, uint8_t number, item *out) {
    if (!r->known[number]) return false;
    ifv_read_item(c, r->pool + r->known[number], SCOPE_OWN, out);
    return OK(c);
}

/* Empties the registers that say this of an array with one of these colours. */
void ifv_drop_items(checker *c, range_walk *r, uint8_t says, uint24 colours) {
    item each;
    for (uint8_t number = 0; number < REGISTERS; number++) {
        if (ifv_register(c, r, number, &each) && each.says == says &&
            (says == SAYS_FIELD || ifv_colours(c, r, CELL_OF(each.symbol)) & colours))
            r->known[number] = 0;
    }
}

/* Rule [range-frame]. A frame's cell may name a symbol afresh: it is then whatever the slot holds.
 * Returns the first slot that does. */
uint16_t ifv_naming_slot(checker *c, const range_walk *r, uint16_t name) {
    for (address at = r->frame_cells.at; at < r->frame_cells.end && OK(c);) {
        uint16_t slot = ifv_short(c, &at), claimed = ifv_short(c, &at);
        ifv_spend(c, 1);
        if (slot & 1 && claimed == CELL_OF(name)) return slot >> 1;
    }
    return IFV_NOWHERE;
}

static cell frame_meaning(checker *c, const range_walk *r, uint16_t name) {
    uint16_t slot = ifv_naming_slot(c, r, name);
    if (slot == IFV_NOWHERE) return CELL_OF(name);
    return slot < r->walker.top ? r->walker.slot[slot] : 0;
}

/* The cell that a symbol stands for, or 0 if that is not exactly known or is of the other sort. */
cell ifv_meaning(checker *c, const range_walk *r, uint16_t name, uint8_t scope) {
    uint16_t index = SYMBOL_INDEX(name);
    cell named = CELL_OF(name);
    if (scope == SCOPE_FRAME) named = frame_meaning(c, r, name);
    else if (scope == SCOPE_CALL ? index < INDEX_APDU
                                 : scope == SCOPE_EXIT && index == INDEX_RESULT)
        named = r->bound[index];
    return KIND_OF(named) == KIND_OF(CELL_OF(name)) ? named : 0;
}

/* The reference that an item is about, or 0. */
cell ifv_subject(checker *c, const range_walk *r, const item *each) {
    cell named = ifv_meaning(c, r, each->symbol, each->scope);
    return KIND_OF(named) == CELL_REFERENCE ? named : 0;
}

/* Rule [colour]. A method's own symbols have three bytes of colours each. */
uint24 ifv_colours(checker *c, const range_walk *r, cell named) {
    uint16_t index = SYMBOL_INDEX(SYMBOL_IN(named));
    if (KIND_OF(named) != CELL_REFERENCE) return COLOUR_ANY;
    if (index == INDEX_APDU) return COLOUR_APDU;
    if (named == CELL_UNUSED) return COLOUR_ANY | COLOUR_CLOSED;
    /* Rule [not-null-field]. */
    return (named == r->making || (!index && r->unset && r->has_this) ? COLOUR_CLOSED : 0) |
           (index < INDEX_LOCAL ? ifv_declared_colours(c, &r->own, index)
                                : ifv_u3(c, r->colours + 3u * (index - INDEX_LOCAL)));
}

/* There is one APDU buffer, by whatever way the code came to it. */
bool ifv_same_array(checker *c, const range_walk *r, cell a, cell b) {
    if (!a || a == b) return a;
    return ifv_colours(c, r, a) == COLOUR_APDU && ifv_colours(c, r, b) == COLOUR_APDU;
}

/* Steps through the registers, and then through what the method was given. Start with *next = 0. */
static bool next_known(checker *c, const range_walk *r, uint8_t *next, item *out) {
    while (*next < REGISTERS) {
        if (ifv_register(c, r, (*next)++, out)) return true;
    }
    if (*next == REGISTERS) ifv_first_item(out, &r->own, SCOPE_OWN);
    *next = REGISTERS + 1;
    while (ifv_next_item(c, &r->own, out)) {
        if (out->when == WHEN_GIVEN && (out->says != SAYS_FIELD || !(r->own.flags & FLAG_FORGETS)))
            return true;
    }
    return false;
}

bool ifv_is_not_null(checker *c, const range_walk *r, cell named) {
    item each;
    if (KIND_OF(named) != CELL_REFERENCE) return false;
    for (uint8_t next = 0; next_known(c, r, &next, &each);) {
        if (each.says == SAYS_NOT_NULL && CELL_OF(each.symbol) == named) return true;
    }
    return r->has_this && named == CELL_OF(THIS_SYMBOL);
}

/* Rule [field-identity]. */
bool ifv_knows_field(checker *c, const range_walk *r, cell held, cell holder, uint32_t identity) {
    item each;
    for (uint8_t next = 0; next_known(c, r, &next, &each);) {
        if (each.says == SAYS_FIELD && CELL_OF(each.symbol) == held &&
            CELL_OF((uint16_t)each.other) == holder && ifv_identity(c, &each) == identity)
            return true;
    }
    return false;
}

static bool cell_mentions(checker *c, const range_walk *r, cell named, uint16_t name) {
    if (!named || named & CELL_NUMBER) return false;
    if (named & CELL_SYMBOL) return SYMBOL_IN(named) == name;
    return ifv_terms_mention(c, r->pool + TERM_OF(named), 1, name);
}

/* Rule [fresh-symbol]. In a loop, what was known of the last value would pass for this one's. */
cell ifv_fresh(checker *c, const range_walk *r, uint16_t name) {
    bool is_fresh = SYMBOL_INDEX(name) >= INDEX_LOCAL && SYMBOL_INDEX(name) < INDEX_END &&
                    CELL_OF(name) != r->making;
    item each;
    ifv_spend(c, r->walker.top);
    for (uint8_t number = 0; number < REGISTERS; number++) {
        if (ifv_register(c, r, number, &each)) is_fresh &= !ifv_item_mentions(c, &each, name);
    }
    for (slot_index slot = 0; slot < r->walker.top; slot++)
        is_fresh &= !cell_mentions(c, r, r->walker.slot[slot], name);
    for (uint8_t index = 0; index < INDEX_APDU; index++)
        is_fresh &= !cell_mentions(c, r, r->bound[index], name);
    return REQUIRE(c, is_fresh, WHY_STALE_SYMBOL) ? CELL_OF(name) : 0;
}
