/* Rule [last-store]: in straight code, a field or an element holds what was last stored in it.
 *
 * A cell is a value's *name*, so two slots with one cell hold the same object or index. A value is
 * named after the slot that held it at the last frame, or the instruction that gave it. A small
 * number has a name of its own, and 0 is no name. */
#include "exact.h"

#define FIRST_RESULT (IFV_MAX_SLOTS + 1u)
#define NAME_OF_NUMBER(number) ((cell)(0xFF00u | (number)))
#define IS_NUMBER(name) ((name) >= NAME_OF_NUMBER(0))

enum { MEMO_EMPTY, MEMO_FIELD, MEMO_ELEMENT, MEMO_ZEROS };

static void forget_memos(exact_walk *e) {
    for (uint8_t number = 0; number < MEMOS; number++) e->memos[number].kind = MEMO_EMPTY;
}

void ifv_stores_arrive(exact_walk *e) {
    walker *w = &e->walker;
    for (slot_index slot = 0; slot < w->top; slot++) w->slot[slot] = (cell)(slot + 1);
    forget_memos(e);
}

static cell name_of_result(const walker *w) {
    const instruction *i = &w->at;
    if (i->action == ACTION_NUMBER && i->operand <= 0xFF) return NAME_OF_NUMBER(i->operand);
    if (i->action == ACTION_CAST) return w->slot[w->top];
    return i->offset < 0x8000u ? (cell)(FIRST_RESULT + i->offset) : 0;
}

/* The place that the instruction reads or writes, if any. A new array is written whole. */
static void find_place(const walker *w, memo *place) {
    const instruction *i = &w->at;
    const cell *operands = w->slot + w->top;
    if ((i->action == ACTION_GET || i->action == ACTION_PUT) && i->operator == OPERATOR_INSTANCE)
        *place = (memo){MEMO_FIELD, operands[0], i->operand, operands[i->takes - 1]};
    else if (i->action == ACTION_ARRAY_LOAD || i->action == ACTION_ARRAY_STORE)
        *place = (memo){MEMO_ELEMENT, operands[0], operands[1], operands[i->takes - 1]};
    else if (i->action == ACTION_NEW_ARRAY && i->takes == 1)
        *place = (memo){MEMO_ZEROS, w->result, 0xFFFFu, 0};
    else
        *place = (memo){MEMO_EMPTY, 0, 0, 0};
}

static uint16_t bit_of(cell index) {
    return IS_NUMBER(index) && (uint8_t)index < 16 ? (uint16_t)(1u << (uint8_t)index) : 0;
}

static bool holds(const memo *m, const memo *read) {
    if (!read->holder || !read->selector || m->holder != read->holder) return false;
    if (m->kind == MEMO_ZEROS)
        return read->kind == MEMO_ELEMENT && m->selector & bit_of(read->selector);
    return m->kind == read->kind && m->selector == read->selector;
}

/* Any two objects may be the same, so only the field's name or the index tells places apart. */
static bool is_apart(checker *c, const memo *m, const memo *written) {
    if (m->kind == MEMO_FIELD && written->kind == MEMO_FIELD)
        return !ifv_same(c, ifv_member_name(c, m->selector), ifv_member_name(c, written->selector));
    if (m->kind == MEMO_FIELD || written->kind == MEMO_FIELD) return true;
    return IS_NUMBER(written->selector) &&
           (m->kind == MEMO_ZEROS || (IS_NUMBER(m->selector) && m->selector != written->selector));
}

static void overwrite(checker *c, exact_walk *e, const memo *written) {
    for (memo *m = e->memos; m < e->memos + MEMOS; m++) {
        if (!is_apart(c, m, written)) m->kind = MEMO_EMPTY;
        if (m->kind == MEMO_ZEROS && written->kind == MEMO_ELEMENT)
            m->selector &= (uint16_t)~bit_of(written->selector);
    }
}

/* Other code may write anything, and so may another thread while a lock changes hands. */
static bool runs_other_code(const walker *w) {
    uint8_t action = w->at.action;
    return action == ACTION_INVOKE || action == ACTION_DYNAMIC || action == ACTION_MONITOR ||
           w->initialises;
}

APART void ifv_stores_transfer(checker *c, exact_walk *e) {
    walker *w = &e->walker;
    const instruction *i = &w->at;
    uint16_t keep = ifv_claimed_here(c, EXACT_KEEP), reload = ifv_claimed_here(c, EXACT_RELOAD);
    bool is_read = i->action == ACTION_GET || i->action == ACTION_ARRAY_LOAD;
    memo place;
    w->result = name_of_result(w);
    if (i->action == ACTION_INCREMENT) w->slot[i->operand] = w->result;
    if (runs_other_code(w)) forget_memos(e);
    find_place(w, &place);
    if (place.kind && !i->gives) overwrite(c, e, &place);
    if (keep && REQUIRE(c, place.kind && !is_read, WHY_NOT_A_STORE))
        e->memos[MEMO_OF(keep)] = place;
    if (reload) {
        const memo *m = &e->memos[MEMO_OF(reload)];
        REQUIRE(c, is_read && holds(m, &place), WHY_NOT_LAST_STORED);
    }
    /* An object that is read back keeps its name. A number may have been cut to fit. */
    for (const memo *m = e->memos; m < e->memos + MEMOS; m++) {
        if (is_read && i->kind != TYPE_VALUE && m->value && holds(m, &place)) w->result = m->value;
    }
}
