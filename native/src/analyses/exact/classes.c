/* Rules [exact-class], [fresh-not-null] and [fresh-empty]: which slots hold an object that this
 * method made.
 *
 * A cell is twice the constant of the `new` or the call site that made it, plus OR_NULL if it may
 * be null instead. So OR_NULL alone is null, and 0 is anything. */
#include "exact.h"

#define OR_NULL 1u
#define MAKER(held) ((held) >> 1)

static cell made_by(uint16_t constant) {
    return constant < 0x8000u ? (cell)(constant << 1) : 0;
}

static bool makes_lambda(checker *c, const instruction *i) {
    return i->action == ACTION_DYNAMIC && ifv_refers_to(c, i->operand) == REFERS_TO_CALL_SITE &&
           ifv_note(c, i->operand) == NOTE_LAMBDA;
}

void ifv_classes_transfer(checker *c, walker *w) {
    const instruction *i = &w->at;
    uint16_t maker = ifv_claimed_here(c, EXACT_RECEIVER);
    cell first = i->takes ? w->slot[w->top] : 0;
    REQUIRE(c, !maker || maker == MAKER(first), WHY_OTHER_RECEIVER);
    if (ifv_claimed_here(c, EXACT_FRESH))
        REQUIRE(c, first && !(first & OR_NULL), WHY_NOT_FRESH);
    if (i->action == ACTION_NEW || makes_lambda(c, i)) w->result = made_by(i->operand);
    else if (i->action == ACTION_CAST) w->result = first;
    else if (i->operator == OPERATOR_NULL) w->result = OR_NULL;
}

void ifv_classes_arrive(checker *c, walker *w) {
    for (slot_index slot = 0; slot < w->top && OK(c); slot++)
        w->slot[slot] = ifv_claimed_of_slot(c, c->place.offset, slot);
}

/* Rule [frame]. Without this, a local that is given another object on one way round a loop would
 * keep its first class. */
void ifv_classes_edge(checker *c, const walker *w, uint16_t target) {
    for (slot_index slot = 0; slot < w->top && OK(c); slot++) {
        cell claimed = ifv_claimed_of_slot(c, target, slot), held = w->slot[slot];
        bool is_one_case = claimed & OR_NULL && held && (held == OR_NULL || held + 1 == claimed);
        REQUIRE(c, !claimed || held == claimed || is_one_case, WHY_OTHER_CLASS);
    }
}
