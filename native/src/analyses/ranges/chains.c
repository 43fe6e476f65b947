/* Rule [chain]. Some cells are covered by ranges if each range starts no later than the one before
 * it ends. With no ranges at all, that shows that there are no such cells. */
#include "ranges.h"

bool ifv_frame_item(checker *c, const range_walk *r, uint16_t position, item *out) {
    for (address at = r->frame_items.at; at < r->frame_items.end && OK(c);) {
        uint16_t offset = ifv_short(c, &at);
        ifv_spend(c, 1);
        if (position--) continue;
        if (!offset) break; /* On arrival that is an empty register, so a hole there would go. */
        ifv_read_item(c, r->pool + offset, SCOPE_FRAME, out);
        return OK(c);
    }
    return false;
}

/* A link is a register that says one of `held`. Or it is an item that says `listed`: of the frame,
 * if that is a hole and there is a frame, and otherwise of the method's signature. */
static bool find_link(checker *c, const range_walk *r, uint16_t which, uint16_t held,
                      uint8_t listed, item *out) {
    if (which < REGISTERS)
        return ifv_register(c, r, (uint8_t)which, out) && held & SAYING(out->says);
    which -= REGISTERS;
    if (listed == SAYS_HOLE) return ifv_frame_item(c, r, which, out) && out->says == SAYS_HOLE;
    if (!listed || !ifv_nth_item(c, &r->own, which, listed >> 4 ? SCOPE_EXIT : SCOPE_OWN, out))
        return false;
    return listed >> 4 ? (out->when << 4 | out->says) == listed : out->says == listed;
}

/* Shows that the cells which are in both `goal` and `other` are covered. With no other, that is all
 * of the goal. `listed` has a WHEN_ in its high half for the holes of a signature. */
void ifv_cover(checker *c, range_walk *r, const item *goal, const item *other, uint16_t held,
               uint8_t listed) {
    uint16_t form = ifv_hint(c, r);
    uint8_t start = form % 3, end = form / 3 % 3, scope = SCOPE_OWN;
    cell array = ifv_subject(c, r, goal), alias = other ? ifv_subject(c, r, other) : 0;
    address reached = 0;
    item link;
    /* Through a view, one cell has two indexes. */
    if (!other || (ifv_colours(c, r, array) | ifv_colours(c, r, alias)) & COLOUR_VIEW) {
        if (!REQUIRE(c, start != BOUND_OTHER && end != BOUND_OTHER, WHY_NO_OTHER_RANGE)) return;
        alias = 0;
    }
    if (start != BOUND_ARRAY) {
        reached = (start == BOUND_OWN ? goal : other)->terms;
        scope = (start == BOUND_OWN ? goal : other)->scope;
    }
    for (form /= 9;; form--) {
        ifv_start_sum(r, 0);
        if (reached) ifv_add_term(c, r, reached, scope, 1);
        if (!form) break;
        if (!REQUIRE(c,
                     find_link(c, r, ifv_hint(c, r), held, listed, &link) &&
                         (ifv_same_array(c, r, ifv_subject(c, r, &link), array) ||
                          ifv_same_array(c, r, ifv_subject(c, r, &link), alias)),
                     WHY_NO_LINK))
            return;
        ifv_add_term(c, r, link.terms, link.scope, -1);
        ifv_prove_sum(c, r);
        reached = ifv_after_term(c, link.terms);
        scope = link.scope;
    }
    if (end == BOUND_OTHER) goal = other;
    if (end == BOUND_ARRAY) ifv_add_cell(c, r, array, -1);
    else ifv_add_term(c, r, ifv_after_term(c, goal->terms), goal->scope, -1);
    ifv_prove_sum(c, r);
}
