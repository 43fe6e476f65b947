/* The pass over each method, and what every instruction does to the stack and to control. */
#include "walk.h"

static bool has_receiver(const instruction *i) {
    return i->action == ACTION_INVOKE ? i->operator != OPERATOR_STATIC
                                      : i->operator == OPERATOR_INSTANCE;
}

#ifdef IFV_CAP
#define may_initialise(c, i) false /* A load file has no initialiser. */
#define has_new_receiver(c, w) ifv_holds_new(w, (w)->top)
#else
/* Rule [initialiser]. Whether the instruction uses a class that is not known to be inert. */
static bool may_initialise(checker *c, const instruction *i) {
    uint16_t class = i->operand;
    if (i->operator == OPERATOR_STATIC) class = ifv_member_class(c, i->operand);
    else if (i->action != ACTION_NEW) return false;
    REQUIRE(c, ifv_refers_to(c, class) == REFERS_TO_CLASS, WHY_MEMBER_CLASS);
    return !(ifv_note(c, class) & NOTE_INERT);
}

static bool has_new_receiver(checker *c, const walker *w) {
    return w->at.action == ACTION_INVOKE && ifv_is_special(c, ifv_member_name(c, w->at.operand));
}
#endif

/* Rule [fault]. Whether the VM itself may raise an exception at the instruction. */
static bool may_fault(checker *c, const walker *w) {
    switch (w->at.action) {
    case ACTION_DIVIDE:
    case ACTION_LENGTH:
    case ACTION_ARRAY_LOAD:
    case ACTION_ARRAY_STORE:
    case ACTION_CAST:
    case ACTION_MONITOR: return true;
    case ACTION_NEW_ARRAY: return w->at.takes;
    case ACTION_RETURN: return ifv_covering(c, w); /* on a lock that is still held */
    default: return w->checks_null;
    }
}

/* The actions from ACTION_GET on name a class, and so do these two. On a card, the firewall may
 * stop any of them. */
static bool may_err(const instruction *i) {
    return i->action >= ACTION_GET || i->action == ACTION_TEST || i->action == ACTION_CONSTANT;
}

/* Sets all that the instruction could do. Its operands have been taken. */
static void foresee(checker *c, walker *w) {
    const instruction *i = &w->at;
    bool is_call = i->action == ACTION_INVOKE || i->action == ACTION_DYNAMIC;
    w->checks_null = has_receiver(i) && !ifv_holds_this(w, w->top) && !has_new_receiver(c, w);
    w->initialises = may_initialise(c, i);
    w->throws = is_call || w->initialises || i->action == ACTION_THROW;
    w->faults = is_call || may_fault(c, w);
    w->errs = w->code.handlers && (w->faults || may_err(i));
    w->alive = i->action != ACTION_RETURN && i->action != ACTION_THROW;
    w->is_exact = false;
    w->result = 0;
}

static void execute(checker *c, walker *w) {
    const instruction *i = &w->at;
    bool is_exact_throw = i->action == ACTION_THROW && w->exact_slot + 1 == w->top;
    uint16_t thrown_class = is_exact_throw ? w->exact_class : 0;
    if (i->action == ACTION_INCREMENT || i->action == ACTION_RESUME)
        ifv_check_local(c, w, 1, i->action == ACTION_INCREMENT);
    ifv_pop(c, w, i->takes);
    if (OK(c)) foresee(c, w);
    if (!OK(c)) return;
    ifv_analysis_transfer(c, w);
    if (w->alive) ifv_push(c, w, w->result, i->gives);
    if (w->is_exact && i->action == ACTION_NEW) {
        w->exact_class = i->operand;
        w->exact_slot = w->top - 1;
    }
    if (i->action >= ACTION_BRANCH && i->action <= ACTION_RESUME) ifv_follow_jumps(c, w);
    else if (w->throws || w->faults || w->errs) ifv_follow_handlers(c, w, thrown_class);
}

static bool only_moves(const instruction *i) {
    return i->action == ACTION_LOAD || i->action == ACTION_STORE ||
           i->action == ACTION_DUPLICATE || i->action == ACTION_SWAP;
}

static void step(checker *c, walker *w) {
#ifdef IFV_CAP
    if (w->at.on_this) ifv_insert_this(c, w);
    if (w->at.action == ACTION_INCREMENT && w->at.word == WORD_INT) {
        execute(c, w);
        w->at.operand++;
    }
#endif
    if (only_moves(&w->at)) ifv_move_slots(c, w);
    else execute(c, w);
#ifdef IFV_CAP
    if (w->at.action == ACTION_NEW) ifv_note_new(w, w->top - 1, true);
#endif
}

/* Code after a jump or a return that has no frame is passed over: no edge leads there. */
LEAF static void walk_code(checker *c, walker *w) {
    w->alive = true;
    ifv_forget_receivers(w);
    ifv_await_frame(c, w, 0);
    for (c->place.offset = 0; c->place.offset < w->code.length && OK(c);) {
        if (c->place.offset == w->next_frame_offset) ifv_reach_frame(c, w);
        ifv_decode(c, &w->code, c->place.offset, &w->at);
        if (w->alive && OK(c)) step(c, w);
        if (OK(c)) c->place.offset = w->at.next;
    }
    REQUIRE(c, !w->alive, WHY_RUNS_OFF_END);
    REQUIRE(c, w->next_frame == w->outline.count, WHY_FRAME_ORDER);
    if (OK(c)) c->place.offset = IFV_NOWHERE;
}

static void open_method(checker *c, walker *w, const declaration *method) {
    uint16_t locals;
    uint24 slots;
    bool is_static = method->access & ACCESS_STATIC;
    ifv_open_code(c, method->body, &w->code, &locals, &slots);
#ifndef IFV_CAP
    /* The VM runs an initialiser with no `this`, whatever its access bits say. */
    REQUIRE(c, is_static || !ifv_is(c, method->name, NAME_INITIALISER), WHY_INITIALISER_ACCESS);
#endif
    REQUIRE(c, w->code.handlers <= IFV_MAX_HANDLERS, WHY_HANDLERS);
    if (!REQUIRE(c, slots <= IFV_MAX_SLOTS, WHY_SLOTS)) return;
    w->limit = (slot_index)slots;
    w->top = w->locals = (slot_index)locals;
    for (slot_index slot = 0; slot < w->locals; slot++) w->slot[slot] = 0;
    w->keeps_this = c->declared & CLASS_KEEPS_THIS && !is_static;
}

/* The declaration is not needed while the code is walked, so it is kept off that stack. */
APART static void enter_method(checker *c, walker *w, address *methods) {
    declaration method;
    w->code.length = 0;
    ifv_read_method(c, methods, &method);
    if (method.body) open_method(c, w, &method);
    ifv_next_outline(c, &w->outline, &w->code);
    if (OK(c)) ifv_analysis_enter(c, w, &method);
}

/* `methods` is the unit's. */
APART void ifv_walk(checker *c, walker *w, address methods) {
    uint16_t count = ifv_count_members(c, &methods);
    ifv_first_outline(c, &w->outline);
    if (!OK(c)) return;
    for (c->place.method = 0; c->place.method < count; c->place.method++) {
        enter_method(c, w, &methods);
        if (w->code.length && OK(c)) walk_code(c, w);
        if (!OK(c)) return;
    }
    c->place.method = IFV_NOWHERE;
}
