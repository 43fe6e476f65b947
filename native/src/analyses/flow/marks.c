/* Rule [mark]: what the flow analysis makes of a mark, which the range analysis checks. An array's
 * hidden view is in Sec, and its shown view in Static^p. */
#include "flow.h"

/* Rule [safe]. A linear instruction has no marks, and none of these bits does anything to it. */
HOT void ifv_take_mark(checker *c, flow *f) {
    walker *w = &f->walker;
    uint8_t safe;
    f->mark = f->marks;
    if (!IS_MARKED(f)) return;
    ifv_find_item(c, &f->mark, w->at.offset, false);
    safe = ifv_safety(c, f);
    if (safe & SAFE_NOT_NULL && w->checks_null) w->checks_null = w->faults = false;
    if (safe == SAFE_TOTAL) w->faults = false;
}

HOT uint8_t ifv_safety(checker *c, const flow *f) {
    return IS_MARKED(f) ? ifv_u1(c, f->mark.at) & (SAFE_TOTAL | SAFE_FITS) : 0;
}

static HOT uint8_t views_of(checker *c, const flow *f, uint8_t operand) {
    address at = f->mark.at + 1 + operand;
    return operand < INDEX_GHOST && at < f->mark.end ? ifv_u1(c, at) : 0;
}

bool ifv_reads_shown(checker *c, const flow *f, uint8_t operand) {
    return (views_of(c, f, operand) & MARK_READ) == VIEW_SHOWN;
}

/* `v` is what a read of the operand's cells gives, apart from what chooses them. Its pointers
 * stay: a callee may return the array itself. */
void ifv_read_through_view(checker *c, const flow *f, word *v, uint8_t operand) {
    uint8_t view = views_of(c, f, operand) & MARK_READ;
    if (view == VIEW_SHOWN) ifv_clear(f, v, DATA);
    if (view) ifv_set(v, view == VIEW_SHOWN ? NODE_STATIC : NODE_SEC, DATA);
}

/* `v` points to the nodes that a write to the operand's cells goes to. */
void ifv_write_through_view(checker *c, const flow *f, word *v, uint8_t operand) {
    uint8_t view = views_of(c, f, operand) >> MARK_WRITE_SHIFT & 3;
    if (!view) return;
    ifv_clear(f, v, POINTS);
    ifv_set(v, view == VIEW_SHOWN ? NODE_STATIC : NODE_SEC, POINTS);
}

/* Once f->result is the call's context. */
void ifv_apply_call_marks(checker *c, flow *f, const signature *s) {
    const walker *w = &f->walker;
    if (f->mark.end - f->mark.at < 2) return;
    /* Otherwise a parameter would not be the operand that the range analysis took it for. */
    REQUIRE(c, !(s->flags & SIGNATURE_FOLDED) && f->held == w->at.takes + (s->groups != 0),
            WHY_MARKED_CALL);
    for (uint8_t operand = 0; operand < w->at.takes; operand++) {
        if (!(views_of(c, f, operand) & MARK_RESETS)) continue;
        ifv_get(c, f, f->sum, w->slot[w->top + operand]);
        ifv_join(f, f->sum, f->result, DATA);
        ifv_write_row(c, f, NODE_STATIC, f->sum, DATA);
    }
}
