/* One method's proof: the state at its start, its frames, and what each edge shows. */
#include "access.h"

bool ifv_access_begin(checker *c, walker *w, bool is_first) {
    access_walk *a = ACCESS_WALK(w);
    if (is_first) a->book.record = 0;
    while (ifv_next_book(c, &a->book)) {
        if (!ifv_book_binds(c, &a->book, c->class)) continue;
        ifv_find_proofs(c, &a->book, &a->proofs);
        return true;
    }
    return false;
}

static void forget_slots(access_walk *a) {
    for (slot_index slot = 0; slot < a->walker.top; slot++) a->walker.slot[slot] = 0;
    a->facts = a->loaded_slot = a->made = 0;
}

APART void ifv_access_enter(checker *c, walker *w, const declaration *method) {
    access_walk *a = ACCESS_WALK(w);
    uint16_t given;
    fact owed;
    /* Rule [access-unseen]. */
    REQUIRE(c, method->body || method->access & ACCESS_ABSTRACT, WHY_NATIVE_RULED);
    if (!method->body) return;
    a->name = method->name;
    a->type = method->type;
    a->frames = a->proofs;
    ifv_find_item(c, &a->frames, c->place.method, false);
    ifv_find_summary(c, &a->book, c->class, OF_METHOD(c->place.method), &a->own);
    forget_slots(a);
    /* Rule [access-inside]. What holds only while the method runs cannot be given to its caller. */
    a->effects.gives = 0;
    ifv_find_effects(c, a, ON_ENTER);
    given = a->own.gives | a->own.result.if_equal | a->own.result.if_other;
    REQUIRE(c, !(given & a->effects.gives), WHY_INSIDE_GIVEN);
    a->state = a->own.needs | a->effects.gives;
    ifv_fact_of(a, 0, &owed);
    owed.if_other = a->own.owed;
    if (a->own.owed_slot < w->locals) w->slot[a->own.owed_slot] = ifv_keep_fact(c, a, &owed);
}

/* Returns the conditions that a frame claims, and leaves `claims` at its slots. What one frame
 * claims goes for those after it too, up to the next that is listed. */
static uint16_t open_frame(checker *c, const access_walk *a, uint16_t frame, span *claims) {
    *claims = a->frames;
    ifv_spend(c, a->walker.top);
    return ifv_find_item(c, claims, frame, true) ? ifv_short(c, &claims->at) : 0;
}

static void next_fact(checker *c, const access_walk *a, span *claims, slot_index slot, fact *out) {
    address at = claims->at;
    ifv_fact_of(a, 0, out);
    if (at >= claims->end || ifv_number(c, &at) != slot) return;
    ifv_read_fact(c, &at, out);
    claims->at = at;
}

APART void ifv_access_arrive(checker *c, walker *w, uint16_t frame) {
    access_walk *a = ACCESS_WALK(w);
    span claims;
    a->state = open_frame(c, a, frame, &claims);
    forget_slots(a);
    for (slot_index slot = 0; slot < w->top && OK(c); slot++) {
        fact claim;
        next_fact(c, a, &claims, slot, &claim);
        w->slot[slot] = ifv_keep_fact(c, a, &claim);
    }
}

void ifv_access_copied(checker *c, walker *w, slot_index slot) {
    access_walk *a = ACCESS_WALK(w);
    (void)c;
    a->loaded_slot = w->at.action == ACTION_LOAD && w->at.gives == 1 ? slot : 0;
    a->loaded_local = (slot_index)w->at.operand;
}

/* Rule [access-verdict]. The operand is this number, or is not. */
static void learn_from(checker *c, const access_walk *a, uint8_t position, bool is_equal,
                       uint16_t number, lesson *l) {
    fact *f = &l->tested;
    ifv_operand(a, position, f);
    l->learnt |= ifv_learn(c, &a->book, f, is_equal, number);
    /* A fact has room for one number that the value is not. */
    if (!(f->flags & ~SLOT_IS_NARROW) && !(f->pivot | f->if_equal | f->if_other | f->places) &&
        !f->cases)
        f->pivot = number;
    l->refines = a->loaded_slot && a->loaded_slot == a->walker.top + position &&
                 !(f->flags & SLOT_IS_CONSTANT) && (is_equal || number == f->pivot);
    f->flags &= ~SLOT_IS_MASKED;
    f->if_equal = is_equal ? 0 : ALL_CONDITIONS;
    if (!is_equal) return;
    f->flags |= SLOT_IS_CONSTANT;
    f->pivot = number;
    f->if_other = 0;
    f->cases = 0;
}

APART static void learn_from_branch(checker *c, const access_walk *a, bool is_taken, lesson *l) {
    uint8_t test = a->walker.at.operator, position = 0;
    bool is_equal = test == (is_taken ? OPERATOR_EQ : OPERATOR_NE);
    bool allows_equal = test == OPERATOR_EQ || test == OPERATOR_GE || test == OPERATOR_LE;
    fact other;
    if (!is_equal && allows_equal == is_taken) return;
    other.pivot = 0;
    if (a->walker.at.takes == 2) {
        ifv_operand(a, 1, &other);
        if (!(other.flags & SLOT_IS_CONSTANT)) ifv_operand(a, position++, &other);
        if (!(other.flags & SLOT_IS_CONSTANT)) return;
    }
    learn_from(c, a, position, is_equal, other.pivot, l);
}

/* The default is taken if the value is none of the cases. */
APART static void learn_from_switch(checker *c, const access_walk *a, uint16_t way, lesson *l) {
    const walker *w = &a->walker;
    bool is_default = way == 1;
    uint16_t index = is_default ? 0 : way - 2, end = is_default ? w->at.operand : way - 1, number;
    for (; index < end && OK(c); index++) {
        if (ifv_case_value(c, &w->code, &w->at, index, &number))
            learn_from(c, a, 0, !is_default, number, l);
    }
    if (is_default) l->refines = false;
}

/* Rule [access-frame]. A handler gets nothing that the instruction would have given. */
APART void ifv_access_edge(checker *c, walker *w, const edge *e) {
    access_walk *a = ACCESS_WALK(w);
    uint16_t state = e->kind == EDGE_HANDLER || e->kind == EDGE_ERROR ? a->if_thrown : a->state;
    lesson *l = &a->lesson;
    l->learnt = 0;
    l->refines = false;
    if (e->kind == EDGE_JUMP || e->kind == EDGE_PASS) {
        if (w->at.action == ACTION_BRANCH) learn_from_branch(c, a, e->kind == EDGE_JUMP, l);
        if (w->at.action == ACTION_SWITCH) learn_from_switch(c, a, e->way, l);
    }
    state |= l->learnt;
    if (e->kind == EDGE_PASS) {
        a->state = state;
        a->loaded_slot = 0;
        if (l->refines) w->slot[a->loaded_local] = ifv_keep_fact(c, a, &l->tested);
        return;
    }
    REQUIRE(c, HOLDS(state, open_frame(c, a, e->frame, &a->claims)), WHY_FRAME_CONDITIONS);
    for (slot_index slot = 0; slot < w->top && OK(c); slot++) {
        next_fact(c, a, &a->claims, slot, &a->claim);
        if (l->refines && slot == a->loaded_local) a->present = l->tested;
        else ifv_fact_of(a, w->slot[slot], &a->present);
        REQUIRE(c, ifv_fact_covers(c, &a->book, state, &a->present, &a->claim), WHY_FRAME_FACT);
    }
}

cell ifv_access_caught(checker *c, walker *w, bool is_fault) {
    (void)c, (void)w, (void)is_fault;
    return 0;
}

/* A caller's handler is given nothing, so there is nothing to check. */
void ifv_access_escape(checker *c, walker *w) {
    (void)c, (void)w;
}
