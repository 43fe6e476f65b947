/* Rule [slice]. Some cells of a secret array are only ever written through its shown view. Its
 * field's claim lists them, and lists as *free* some other cells. Every reference to the array is
 * closed, and a natural write through such a reference must be to cells that are free. */
#include "ranges.h"

/* Returns whether its ends are constants. One that is not counts as the furthest. */
static bool read_ends(checker *c, const item *range, int32_t *low, int32_t *high) {
    addends first, last;
    ifv_open_term(c, &first, range->terms);
    ifv_open_term(c, &last, ifv_after_term(c, range->terms));
    *low = first.left ? INT32_MIN : first.constant;
    *high = last.left ? INT32_MAX : last.constant;
    return !first.left && !last.left;
}

/* Whether a shown range of a claim is fixed, and apart from all that the claim calls free. */
bool ifv_is_slice(checker *c, const range_signature *claim, const item *shown) {
    int32_t low, high, first, end;
    bool holds = read_ends(c, shown, &low, &high);
    item each;
    for (ifv_first_item(&each, claim, SCOPE_CALL); ifv_next_item(c, claim, &each);) {
        if (each.says != SAYS_FREE) continue;
        read_ends(c, &each, &first, &end);
        holds &= end <= low || high <= first;
    }
    return holds;
}

/* Whether each slice of a field lies in one that the floor lists, as a first cell and an end. */
APART bool ifv_slices_within(checker *c, address owner, uint16_t field, address listed) {
    range_signature claim;
    span bytes;
    item each;
    ifv_listed_bytes(c, owner, LISTED(field, LISTED_FIELD), &bytes);
    ifv_open_ranges(c, &bytes, &claim);
    for (ifv_first_item(&each, &claim, SCOPE_CALL); ifv_next_item(c, &claim, &each);) {
        bool is_listed = false;
        int32_t low, high;
        if (each.says != SAYS_SHOWN) continue;
        read_ends(c, &each, &low, &high);
        for (address at = listed + 2; at + 4 <= ifv_after(c, listed) && OK(c); at += 4)
            is_listed |= ifv_u2(c, at) <= low && high <= ifv_u2(c, at + 2);
        if (!is_listed) return false;
    }
    return true;
}

/* For a natural write, or for what a callee is given. */
void ifv_prove_free(checker *c, range_walk *r, const item *cells) {
    if (ifv_colours(c, r, ifv_subject(c, r, cells)) & COLOUR_CLOSED)
        ifv_cover(c, r, cells, 0, SAYING(SAYS_FREE), SAYS_FREE);
}

/* Such a field takes only null, or an array that the instruction before has made, of which no slot
 * has a copy. All its cells are then as public as can be. */
void ifv_check_unshared(checker *c, const range_walk *r, cell array) {
    bool is_new = array && array == r->made;
    ifv_spend(c, r->walker.top);
    for (slot_index slot = 0; slot < r->walker.top; slot++) is_new &= r->walker.slot[slot] != array;
    REQUIRE(c, is_new || !ifv_colours(c, r, array), WHY_SLICED_SHARED);
}
