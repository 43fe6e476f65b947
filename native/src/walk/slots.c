/* The locals and the stack, and the instructions that only move cells between them. */
#include "walk.h"

static uint16_t stack_bit(const walker *w, slot_index slot) {
    return (slot_index)(slot - w->locals) < 16 ? (uint16_t)(1u << (slot - w->locals)) : 0;
}

/* Rule [this-not-null]. Whether a stack slot was loaded from local 0 since the last frame. */
bool ifv_holds_this(const walker *w, slot_index slot) {
    return w->this_slots & stack_bit(w, slot);
}

#ifdef IFV_CAP
/* Rule [this-not-null]. A load file does not say which methods are constructors, whose receiver is
 * never null. So what `new` gives is followed as `this` is. */
bool ifv_holds_new(const walker *w, slot_index slot) {
    return w->new_slots & stack_bit(w, slot);
}

void ifv_note_new(walker *w, slot_index slot, bool is_new) {
    w->new_slots &= (uint16_t)~stack_bit(w, slot);
    if (is_new) w->new_slots |= stack_bit(w, slot);
}
#endif

/* At a frame, the edges may disagree on what the slots hold. */
void ifv_forget_receivers(walker *w) {
    w->exact_class = w->this_slots = 0;
#ifdef IFV_CAP
    w->new_slots = 0;
#endif
}

static void note_this(walker *w, slot_index slot, bool is_this) {
    w->this_slots &= (uint16_t)~stack_bit(w, slot);
    if (is_this) w->this_slots |= stack_bit(w, slot);
}

HOT void ifv_push(checker *c, walker *w, cell value, uint8_t count) {
    while (count-- && REQUIRE(c, w->top < w->limit, WHY_STACK_OVERFLOW)) {
        note_this(w, w->top, false);
#ifdef IFV_CAP
        ifv_note_new(w, w->top, false);
#endif
        w->slot[w->top++] = value;
    }
}

/* The cells stay where they are, until something is pushed. */
bool ifv_pop(checker *c, walker *w, uint8_t count) {
    if (!REQUIRE(c, count <= w->top - w->locals, WHY_STACK_UNDERFLOW)) return false;
    w->top -= count;
    if (w->top <= w->exact_slot) w->exact_class = 0;
    return true;
}

/* Whether the instruction's local, and so many slots from it, are the method's. */
bool ifv_check_local(checker *c, const walker *w, uint8_t count, bool writes) {
    uint16_t local = w->at.operand;
    if (!REQUIRE(c, local < w->locals && count <= w->locals - local, WHY_NO_SUCH_LOCAL))
        return false;
    REQUIRE(c, !(writes && !local && w->keeps_this), WHY_THIS_OVERWRITTEN);
    return true;
}

static void load_local(checker *c, walker *w) {
    if (!ifv_check_local(c, w, w->at.gives, false)) return;
    for (uint8_t half = 0; half < w->at.gives; half++) {
        ifv_push(c, w, w->slot[w->at.operand + half], 1);
        if (!OK(c)) return;
        note_this(w, w->top - 1, w->keeps_this && !w->at.operand);
        ifv_analysis_copied(c, w, w->top - 1);
    }
}

static void store_local(checker *c, walker *w) {
    if (!ifv_check_local(c, w, w->at.takes, true)) return;
    for (uint8_t half = w->at.takes; half-- && ifv_pop(c, w, 1);) {
        w->slot[w->at.operand + half] = w->slot[w->top];
        ifv_analysis_copied(c, w, (slot_index)(w->at.operand + half));
    }
}

static void copy_slot(walker *w, slot_index to, slot_index from) {
    w->slot[to] = w->slot[from];
    note_this(w, to, ifv_holds_this(w, from));
#ifdef IFV_CAP
    ifv_note_new(w, to, ifv_holds_new(w, from));
#endif
}

/* Copies the top `size` slots to below `skipped` more. If the top is not kept, that is a swap. */
static void duplicate(checker *c, walker *w, uint8_t size, uint8_t skipped, bool keeps_top) {
    uint16_t exact_class = w->exact_class;
    slot_index first, slot;
    if (!ifv_pop(c, w, size + skipped)) return;
    if (!skipped) w->exact_class = exact_class;
    first = w->top;
    w->top += size + skipped;
    if (keeps_top) ifv_push(c, w, 0, size);
    else w->top += size;
    if (!OK(c)) return;
    for (slot = w->top; slot-- > first + size;) copy_slot(w, slot, slot - size);
    for (slot = 0; slot < size; slot++) copy_slot(w, first + slot, w->top - size + slot);
    if (!keeps_top) w->top -= size;
    for (slot = skipped ? first : first + size; slot < w->top; slot++)
        ifv_analysis_copied(c, w, slot);
}

void ifv_move_slots(checker *c, walker *w) {
    if (w->at.action == ACTION_LOAD) load_local(c, w);
    else if (w->at.action == ACTION_STORE) store_local(c, w);
    else duplicate(c, w, w->at.takes, w->at.gives, w->at.action != ACTION_SWAP);
}

#ifdef IFV_CAP
/* Loads local 0, and puts it below the instruction's other operands. */
void ifv_insert_this(checker *c, walker *w) {
    instruction real = w->at;
    w->at.action = ACTION_LOAD;
    w->at.operand = 0;
    w->at.gives = 1;
    load_local(c, w);
    w->at = real;
    if (real.takes > 1) duplicate(c, w, 1, real.takes - 1, false);
}
#endif
