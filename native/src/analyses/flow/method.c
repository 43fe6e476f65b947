/* One method's proof: the state at its start, the states of its frames, and its steps. */
#include "flow.h"

bool ifv_flow_begin(checker *c, walker *w, bool is_first) {
    flow *f = FLOW(w);
    ifv_open_pool(c, &f->own, c->class);
    ifv_open_pool(c, &f->contracts, 0);
    f->next_claims = ifv_bookmark(c, BOOKMARK_METHODS);
    return is_first;
}

/* Gives each parameter its cells, and returns how many there are. */
static uint16_t take_parameters(checker *c, flow *f, const declaration *method, uint8_t ports) {
    walker *w = &f->walker;
    uint16_t count = 0;
    slot_index slot = 0;
    cell given;
    shape s;
    ifv_open_own_shapes(c, &s, method);
    s.kind = f->tells_this ? TYPE_FLAT : TYPE_DEEP; /* of the receiver: see ifv_is_this */
    s.slots = 1;
    for (bool is_receiver = !(method->access & ACCESS_STATIC);
         is_receiver || ifv_next_parameter(c, &s); is_receiver = false, ports >>= 1, count++) {
        if (!REQUIRE(c, s.slots && s.slots <= w->locals - slot, WHY_PARAMETERS)) break;
        /* Rule [port]. `ports` has a bit for each parameter that the policy makes secret. */
        given = CELL_PARAMETER((uint8_t)count, s.kind) | (ports & 1 ? CELL_SECRET : 0);
        while (s.slots--) w->slot[slot++] = given;
    }
    f->result_kind = s.kind;
    return count;
}

/* A proof is its frames, its private nodes and its steps. A method may need none of them. */
static void open_proof(checker *c, flow *f, uint16_t parameters) {
    walker *w = &f->walker;
    address at = ifv_frame_at(&w->outline, w->outline.count);
    uint16_t first = (uint16_t)(FIRST_PARAMETER(&f->own) + PARTS * parameters), rows = 0;
    uint8_t private_nodes = at ? ifv_u1(c, at++) : 0;
    if (!REQUIRE(c, first + private_nodes <= IFV_MAX_NODES, WHY_NODES)) return;
    f->site = f->catch_node = f->first_private = (uint8_t)first;
    f->nodes = (uint8_t)(first + private_nodes);
    f->words = (uint8_t)(3 * ((f->nodes + WORD_BITS - 1) / WORD_BITS));
    f->steps_left = f->last_step = 0;
    if (at) {
        if (private_nodes) rows = ifv_short(c, &at);
        if (w->code.handlers) f->catch_node = ifv_u1(c, at++);
        if (w->outline.count) f->base = w->outline.tables + ifv_short(c, &at);
        f->steps_left = ifv_short(c, &at);
        f->steps = at;
    }
    ifv_open_signature(c, &f->private_rows, &f->own, rows);
    ifv_forget(&f->rows);
    ifv_clear(f, f->pc, EVERYTHING);
}

void ifv_flow_enter(checker *c, walker *w, const declaration *method) {
    flow *f = FLOW(w);
    method_claims claims;
    ifv_read_method_claims(c, &f->next_claims, &claims);
    if (!method->body) return;
    f->assumptions = claims.assumptions;
    f->result_is_seen = claims.ports & RESULT_SEEN;
    f->is_released = claims.roles & ROLE_RELEASE;
    f->tells_this = c->declared & CLASS_STRICT && !(method->access & ACCESS_STATIC);
    f->region = 0;
#ifdef IFV_RANGES
    ifv_find_marks(c, &f->marks);
    /* Rule [port]. What the result leads to is seen, so no array may have a hole by then. */
    REQUIRE(c, !f->result_is_seen || !ifv_has_range_signature(c), WHY_PORT_RANGES);
#endif
    f->held = 0;
    ifv_empty_flight(f);
    ifv_open_signature(c, &f->signature, &f->own, claims.signature);
    /* The other flags, and a guard, take flows away. Only a contract is believed to have them. */
    REQUIRE(c, !(f->signature.flags & ~SIGNATURE_OPEN) && !f->signature.guard, WHY_OWN_FLAGS);
    open_proof(c, f, take_parameters(c, f, method, claims.ports & ~RESULT_SEEN));
}

/* A step names the regions that an instruction opens, or the node for new objects from there on.
 * Or it asks to follow the class or the constant that is pushed; that is what this returns. Each
 * is checked where it is used. */
HOT bool ifv_take_steps(checker *c, flow *f) {
    bool follows = false;
    f->next_region = 0;
    while (f->steps_left && OK(c)) {
        address at = f->steps;
        uint24 head = ifv_number(c, &at), offset = f->last_step + (head >> 1);
        bool is_here = offset == f->walker.at.offset;
        if (offset > f->walker.at.offset) break;
        if ((head & 1) == STEP_REGION) {
            uint16_t regions = ifv_short(c, &at);
            if (is_here) f->next_region = regions;
        } else {
            uint8_t node = ifv_u1(c, at++);
            if (node) f->site = node;
            else follows = is_here;
        }
        f->last_step = (uint16_t)offset;
        f->steps = at;
        f->steps_left--;
    }
    return follows;
}

/* Reads the cells that a frame claims, in the order of the slots. */
typedef struct {
    address at, base;
    uint8_t forms; /* two bits for each of four slots */
} claimed_slots;

static HOT cell next_claimed(checker *c, const walker *w, claimed_slots *s, slot_index slot) {
    cell claimed = slot < w->locals ? ifv_short(c, &s->base) : 0;
    uint8_t form;
    s->forms = slot % 4 ? s->forms >> 2 : ifv_u1(c, s->at++);
    form = s->forms & 3;
    if (form == SLOT_GIVEN) claimed = ifv_short(c, &s->at);
    if (form == SLOT_EMPTY) claimed = 0;
    REQUIRE(c, claimed < MAX_POOL || IS_CONSTANT(claimed), WHY_SLOT_VALUE);
    return form == SLOT_DEAD || !OK(c) ? CELL_DEAD : claimed;
}

/* Returns the regions that are open at the frame. */
LEAF static uint16_t open_state(checker *c, const flow *f, uint16_t frame, claimed_slots *s) {
    s->at = ifv_frame_state(c, &f->walker.outline, frame);
    ifv_number(c, &s->at); /* the height, which the walker has checked */
    s->base = f->base;
    ifv_spend(c, f->walker.top);
    return ifv_short(c, &s->at);
}

void ifv_flow_arrive(checker *c, walker *w, uint16_t frame) {
    flow *f = FLOW(w);
    claimed_slots s;
    ifv_enter_regions(c, f, open_state(c, f, frame, &s));
    ifv_empty_flight(f);
    for (slot_index slot = 0; slot < w->top && OK(c); slot++) {
        cell claimed = next_claimed(c, w, &s, slot);
        /* Rule [agreed-constant]. A constant that is the same on every edge does not tell which was
         * taken. It depends only on the regions that are still open. */
        w->slot[slot] = IS_CONSTANT(claimed) ? ifv_keep(c, f, f->pc) : claimed;
    }
}

/* Rule [frame]. A dead slot may hold anything, since reading it is rejected. */
void ifv_flow_edge(checker *c, walker *w, const edge *e) {
    flow *f = FLOW(w);
    claimed_slots s;
    uint16_t regions;
    if (e->kind == EDGE_PASS) return;
    regions = open_state(c, f, e->frame, &s);
    if (e->kind != EDGE_ERROR) ifv_keep_regions(c, f, regions, e->target);
    for (slot_index slot = 0; slot < w->top && OK(c); slot++) {
        cell claimed = next_claimed(c, w, &s, slot), present = w->slot[slot];
        if (claimed == CELL_DEAD || claimed == present) continue;
        if (!REQUIRE(c, !IS_CONSTANT(claimed), WHY_OTHER_CONSTANT) || !present) continue;
        ifv_get(c, f, f->term, present);
        ifv_get(c, f, f->row, claimed);
        REQUIRE(c, ifv_below(f, f->term, f->row, EVERYTHING), WHY_ABOVE_FRAME);
    }
}
