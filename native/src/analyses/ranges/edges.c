/* Rule [range-frame]: what each edge shows, and that this implies the frame where it leads.
 *
 * A frame is a head, some cells and some items. One that is left out claims nothing, and so allows
 * no hole. */
#include "ranges.h"

/* Returns its head. */
static uint24 open_range_frame(checker *c, range_walk *r, uint16_t offset) {
    span frame = r->frames;
    uint24 head = 0, length = 0;
    if (ifv_find_item(c, &frame, offset, false)) {
        head = ifv_number(c, &frame.at);
        r->frame_unset = ifv_number(c, &frame.at);
        length = ifv_number(c, &frame.at);
    } else {
        r->frame_unset = 0;
    }
    r->frame_cells.at = frame.at;
    r->frame_items.at = r->frame_cells.end = frame.at + length;
    r->frame_items.end = frame.end;
    return head;
}

APART void ifv_ranges_arrive(checker *c, walker *w, uint16_t frame) {
    range_walk *r = RANGE_WALK(w);
    uint24 head = open_range_frame(c, r, c->place.offset);
    address at = r->frame_items.at;
    (void)frame;
    if (head & FRAME_THROUGH) w->alive = r->fell_through;
    r->fell_through = false;
    if (head & FRAME_THROUGH) return;
    r->is_unsent = head & FRAME_UNSENT;
    r->unset = r->frame_unset;
    r->making = r->made = 0;
    for (uint8_t number = 0; number < REGISTERS; number++)
        r->known[number] = at < r->frame_items.end ? ifv_short(c, &at) : 0;
    REQUIRE(c, at >= r->frame_items.end, WHY_FRAME_ITEMS);
    for (slot_index slot = 0; slot < w->top; slot++) w->slot[slot] = 0;
    for (at = r->frame_cells.at; at < r->frame_cells.end && OK(c);) {
        uint16_t slot = ifv_short(c, &at) >> 1;
        cell claimed = ifv_short(c, &at);
        if (REQUIRE(c, slot < w->top, WHY_FRAME_SLOT)) w->slot[slot] = claimed;
    }
}

static bool is_renamed(checker *c, const range_walk *r, const item *each) {
    for (address at = r->frame_cells.at; at < r->frame_cells.end && OK(c);) {
        uint16_t slot = ifv_short(c, &at), claimed = ifv_short(c, &at);
        if (slot & 1 && ifv_item_mentions(c, each, SYMBOL_IN(claimed))) return true;
    }
    return false;
}

/* Only one slot may name a symbol, and another that claims it must be known to hold the same. Two
 * slots of which nothing is known have equal cells, but not equal values. */
static void check_cell(checker *c, range_walk *r, slot_index slot, cell claimed, bool is_named) {
    uint16_t name = SYMBOL_IN(claimed);
    cell present = r->walker.slot[slot];
    bool fits;
    if (claimed == CELL_UNUSED || present == CELL_UNUSED) {
        fits = claimed == CELL_UNUSED && !is_named;
    } else if (is_named) {
        fits = claimed == CELL_OF(name) && SYMBOL_INDEX(name) >= INDEX_LOCAL &&
               ifv_naming_slot(c, r, name) == slot;
        ifv_bind(c, r, name, ifv_colours(c, r, claimed), present);
    } else if (KIND_OF(claimed) == CELL_REFERENCE) {
        fits = claimed == CELL_OF(name) && present &&
               ifv_meaning(c, r, name, SCOPE_FRAME) == present;
    } else {
        fits = KIND_OF(present) == KIND_OF(claimed);
        ifv_start_sum(r, 0);
        ifv_add_cell(c, r, present, -1);
        if (claimed & CELL_NUMBER) ifv_add_cell(c, r, claimed, 1);
        else if (claimed & CELL_SYMBOL)
            ifv_add_cell(c, r, ifv_meaning(c, r, name, SCOPE_FRAME), 1);
        else ifv_add_term(c, r, r->pool + TERM_OF(claimed), SCOPE_FRAME, 1);
        ifv_require_zero(c, r);
    }
    REQUIRE(c, fits, WHY_FRAME_CELL);
}

/* The cells are in the order of their slots. Rule [colour]: one that is closed must be among them.
 */
static void check_cells(checker *c, range_walk *r) {
    const walker *w = &r->walker;
    address at = r->frame_cells.at;
    ifv_spend(c, w->top);
    for (slot_index slot = 0; slot < w->top && OK(c); slot++) {
        address next = at;
        uint16_t listed = at < r->frame_cells.end ? ifv_short(c, &next) : 0;
        bool is_listed = next != at && listed >> 1 == slot;
        cell present = w->slot[slot];
        if (is_listed) {
            check_cell(c, r, slot, ifv_short(c, &next), listed & 1);
            at = next;
        }
        if (ifv_colours(c, r, present) & COLOUR_CLOSED)
            REQUIRE(c, is_listed && present != r->making, WHY_CLOSED_FORGOTTEN);
    }
    REQUIRE(c, at >= r->frame_cells.end, WHY_FRAME_CELLS);
}

static bool is_held(const range_walk *r, uint16_t offset) {
    for (uint8_t number = 0; number < REGISTERS; number++) {
        if (r->known[number] == offset) return true;
    }
    return false;
}

/* An item that is held already, and none of whose symbols the frame renames, needs no proof. */
static void check_items(checker *c, range_walk *r) {
    item each;
    for (address at = r->frame_items.at; at < r->frame_items.end && OK(c);) {
        uint16_t offset = ifv_short(c, &at);
        ifv_read_item(c, r->pool + offset, SCOPE_FRAME, &each);
        if (each.says == SAYS_HOLE) continue;
        if (ifv_hint(c, r)) ifv_establish(c, r, &each);
        else REQUIRE(c, is_held(r, offset) && !is_renamed(c, r, &each), WHY_NOT_CARRIED);
    }
}

/* Whether a hole needs no chain: the frame has that very item or, by rule [safe], the edge is taken
 * only if its array is null. The script says which. */
bool ifv_is_excused(checker *c, range_walk *r, const item *hole, bool has_frame) {
    uint16_t why = ifv_hint(c, r);
    item listed;
    if (why == EXCUSE_NONE) return false;
    if (why == EXCUSE_NULL)
        return REQUIRE(
            c, r->null == CELL_OF(hole->symbol) && !(ifv_colours(c, r, r->null) & COLOUR_APDU),
            WHY_NOT_THE_NULL);
    for (uint16_t position = 0; has_frame && ifv_frame_item(c, r, position, &listed); position++) {
        if (listed.next == hole->next && listed.terms == hole->terms && listed.says == SAYS_HOLE &&
            listed.symbol == hole->symbol && !is_renamed(c, r, hole))
            return true;
    }
    return REQUIRE(c, false, WHY_HOLE_NOT_CARRIED);
}

/* What holds on one edge is put aside afterwards, since the walk goes on along another. */
static void begin_edge(checker *c, range_walk *r, uint24 tag) {
    ifv_open_script(c, r, r->walker.at.offset, PART_OF_EDGES);
    ifv_find_item(c, &r->script, tag, false);
    for (uint8_t number = 0; number < REGISTERS; number++) r->saved[number] = r->known[number];
}

static void end_edge(range_walk *r) {
    for (uint8_t number = 0; number < REGISTERS; number++) r->known[number] = r->saved[number];
}

static void begin_failure(checker *c, range_walk *r, uint24 tag) {
    begin_edge(c, r, tag);
    if (r->is_late) ifv_take_holes(c, r, WHEN_THROWN);
    ifv_run_commands(c, r, 0);
}

/* A test is a signature that returns only if the test holds. */
static void learn_test(checker *c, range_walk *r, bool is_taken) {
    const instruction *i = &r->walker.at;
    uint8_t test = (uint8_t)(BUILTIN_EQ + ((i->operator- OPERATOR_EQ) ^ !is_taken));
    if (i->takes == 1) r->bound[1] = CELL_ZERO;
    ifv_use_builtin(c, r, i->takes == 1 && test == BUILTIN_NE ? BUILTIN_NOT_ZERO : test);
}

APART void ifv_ranges_edge(checker *c, walker *w, const edge *e) {
    range_walk *r = RANGE_WALK(w);
    uint24 head = e->kind == EDGE_PASS ? 0 : open_range_frame(c, r, e->target);
    if (head & FRAME_THROUGH) {
        r->fell_through = REQUIRE(c, e->kind == EDGE_NEXT, WHY_NOT_THROUGH);
        return;
    }
    if (e->kind == EDGE_HANDLER || e->kind == EDGE_ERROR) {
        begin_failure(c, r, e->target + 1ul);
    } else {
        r->null = 0;
        r->stage = e->kind != EDGE_NEXT && w->at.action == ACTION_BRANCH ? WHEN_RETURNED : 0;
        if (r->stage) learn_test(c, r, e->kind == EDGE_JUMP);
        if (e->kind == EDGE_JUMP) begin_edge(c, r, e->target + 1ul);
        else if (e->kind == EDGE_PASS) ifv_open_script(c, r, w->at.offset, PART_OF_PASS);
        else ifv_open_script(c, r, e->target, PART_OF_ARRIVE);
        ifv_run_commands(c, r, e->kind == EDGE_NEXT || w->at.action == ACTION_GOTO ? w->top : 0);
        if (e->kind == EDGE_PASS) return;
    }
    REQUIRE(c, (r->is_unsent || !(head & FRAME_UNSENT)) && !(r->unset & ~r->frame_unset),
            WHY_FRAME_HEAD);
    check_cells(c, r);
    check_items(c, r);
    /* Even a wipe may err, so the promise leaves out a hole that is open at that moment.
     * But code can count on a card to refuse a store of the APDU buffer in a field. */
    if (e->kind != EDGE_ERROR || w->at.action == ACTION_PUT) ifv_leave_holes(c, r, 0);
    if (e->kind != EDGE_NEXT) end_edge(r);
}

/* Unless the signature says that it may throw others, a handler of RuntimeException stops it. */
APART void ifv_ranges_escape(checker *c, walker *w) {
    range_walk *r = RANGE_WALK(w);
    uint16_t throws = w->initialises ? FLAG_THROWS : r->called.flags & FLAG_THROWS;
    if (!throws && ifv_covering(c, w) & NOTE_STOPS_FAULTS) return;
    REQUIRE(c, !(r->own.flags & FLAG_FAULTLESS) && !(throws & ~r->own.flags), WHY_FAILS);
    begin_failure(c, r, 0);
    ifv_leave_holes(c, r, WHEN_THROWN);
    end_edge(r);
}
