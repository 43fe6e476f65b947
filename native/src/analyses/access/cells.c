/* The facts of a walk. A cell is a fact's position from 1, unless the fact is simple enough to be
 * spelt in the cell itself: nothing, only flags, or a small constant. */
#include "access.h"

#define ONLY_FLAGS 0x4000u
#define SMALL_ZERO 0xC000u /* the cell of the constant 0; those within 0x4000 of it are constants */

void ifv_fact_of(const access_walk *a, cell named, fact *out) {
    bool is_constant = named >= SMALL_ZERO - 0x4000u;
    if (named && named <= MOST_FACTS) {
        *out = a->fact[named - 1];
        return;
    }
    out->flags = is_constant ? SLOT_IS_CONSTANT : named & ~ONLY_FLAGS;
    out->pivot = is_constant ? (uint16_t)(named - SMALL_ZERO) : 0;
    out->if_equal = out->if_other = out->places = 0;
    out->cases = 0;
}

/* The first is deepest in the stack. */
void ifv_operand(const access_walk *a, uint8_t position, fact *out) {
    const walker *w = &a->walker;
    bool exists = position < w->at.takes && position < w->limit - w->top;
    ifv_fact_of(a, exists ? w->slot[w->top + position] : 0, out);
}

/* A position that no slot names, or 0. */
static cell free_cell(checker *c, access_walk *a) {
    const walker *w = &a->walker;
    if (a->facts < MOST_FACTS) return ++a->facts;
    for (cell named = 1; named <= MOST_FACTS && OK(c); named++) {
        slot_index slot = 0;
        ifv_spend(c, w->top);
        while (slot < w->top && w->slot[slot] != named) slot++;
        if (slot == w->top) return named;
    }
    return 0;
}

/* The facts of the instruction's operands may be overwritten by this. */
cell ifv_keep_fact(checker *c, access_walk *a, const fact *f) {
    cell named;
    if (!(f->if_equal | f->if_other | f->places) && !f->cases) {
        uint16_t flags = f->flags & ~SLOT_IS_NARROW;
        if (!flags && !f->pivot) return ONLY_FLAGS | f->flags;
        if (flags == SLOT_IS_CONSTANT && (uint16_t)(f->pivot + 0x4000) < 0x8000)
            return (cell)(SMALL_ZERO + f->pivot);
    }
    named = free_cell(c, a);
    if (REQUIRE(c, named, WHY_FACTS)) a->fact[named - 1] = *f;
    return named;
}

/* Rule [access-until]. A verdict that is still in a slot was given before this event, so it may
 * not bring the conditions back when it is looked at later. */
void ifv_kill(checker *c, access_walk *a, uint16_t conditions) {
    uint16_t kept = (uint16_t)~(conditions | VERDICT);
    if (!conditions) return;
    REQUIRE(c, HOLDS(a->own.kills, conditions), WHY_KILL_OMITTED);
    a->state &= kept;
    ifv_spend(c, a->facts);
    for (fact *f = a->fact; f < a->fact + a->facts; f++) {
        f->if_equal &= kept;
        f->if_other &= kept;
        if (f->places || f->cases) f->flags |= SLOT_IS_STALE;
    }
}
