/* One instruction: what it does to the conditions, and the fact of what it gives. */
#include "access.h"

/* Rule [access-flag]. With another reference to a flag's array, code could set the flag unseen. */
static void check_guarded(checker *c, const access_walk *a) {
    const instruction *i = &a->walker.at;
    bool only_looks = i->action == ACTION_BRANCH || (i->action == ACTION_COMPUTE && !i->gives);
    bool takes_array = i->action == ACTION_ARRAY_LOAD || i->action == ACTION_ARRAY_STORE ||
                       i->action == ACTION_LENGTH || a->effects.accesses;
    for (uint8_t position = 0; position < i->takes && !only_looks; position++) {
        fact operand;
        ifv_operand(a, position, &operand);
        if (operand.flags & SLOT_IS_GUARDED)
            REQUIRE(c, takes_array && !position && operand.places, WHY_FLAG_ESCAPES);
    }
}

static uint16_t operand_shows(checker *c, const access_walk *a, uint8_t position, bool is_zero) {
    fact operand;
    ifv_operand(a, position, &operand);
    return ifv_learn(c, &a->book, &operand, is_zero, 0);
}

/* The sign of a byte or a short is one bit, though on the stack it fills all those above it. */
static bool is_one_bit(const fact *x, uint16_t bits) {
    if (bits == 0xFF80) return x->flags & SLOT_IS_BYTE;
    return bits == 0x8000 ? x->flags & SLOT_IS_SHORT : !(bits & (bits - 1));
}

/* Rule [access-test], for `has`. If `x & bits` is all of `bits`, then x has them. */
static void mask_value(checker *c, const access_walk *a, uint8_t masked, fact *result) {
    uint16_t shown = 0, widest = 0;
    fact x, bits;
    book_entry e;
    ifv_operand(a, masked, &x);
    ifv_operand(a, !masked, &bits);
    if (!(bits.flags & SLOT_IS_CONSTANT) || !x.places || x.flags & SLOT_IS_STALE) return;
    for (e.next = a->book.entries; ifv_next_book_entry(c, &a->book, &e);) {
        if (e.on != ON_VALUE || e.test != COMPARE_HAS || !(e.places & x.places) ||
            !ifv_passes(&e, bits.pivot))
            continue;
        shown |= e.mask;
        widest |= e.value;
    }
    if (!shown) return;
    if (is_one_bit(&x, bits.pivot)) {
        result->if_other |= shown; /* With one bit, it is enough that the result is not zero. */
    } else if (bits.pivot != 0x8000) {
        result->flags = widest <= 0xFF ? SLOT_IS_MASKED : 0;
        result->pivot = bits.pivot;
        result->if_equal = shown;
        result->if_other = 0;
    }
}

/* What is left of the first operand's fact once some of its bits may have been dropped. */
static void narrow(checker *c, const access_walk *a, fact *result) {
    ifv_fact_of(a, 0, result);
    result->if_other = operand_shows(c, a, 0, false);
}

/* Rule [access-verdict]. What a result of zero, and one that is not, shows of the operands. */
APART static void compute_fact(checker *c, const access_walk *a, fact *result) {
    switch (a->walker.at.operator) {
    case OPERATOR_NULL: result->flags = SLOT_IS_CONSTANT; break;
    case OPERATOR_AND: /* A zero shows nothing, since 1 & 2 is zero. */
        result->if_other = operand_shows(c, a, 0, false) | operand_shows(c, a, 1, false);
        mask_value(c, a, 0, result);
        if (!result->pivot) mask_value(c, a, 1, result);
        break;
    case OPERATOR_OR:
        result->if_equal = operand_shows(c, a, 0, true) | operand_shows(c, a, 1, true);
        /* fall through */
    case OPERATOR_ADD:
        result->if_other = operand_shows(c, a, 0, false) & operand_shows(c, a, 1, false);
        break;
    case OPERATOR_TO_BYTE:
    case OPERATOR_TO_SHORT:
        ifv_operand(a, 0, result);
        if (!(result->flags & SLOT_IS_MASKED)) narrow(c, a, result);
        break;
    default: break;
    }
}

/* Rule [access-call]. The call's own event has happened by the time that the callee runs. */
static void apply_summary(checker *c, access_walk *a, fact *result) {
    const summary *called = &a->used;
    uint16_t if_passed = called->owed && called->owed_slot < a->walker.at.takes
                             ? operand_shows(c, a, (uint8_t)called->owed_slot, false)
                             : 0;
    REQUIRE(c, HOLDS(a->state, called->needs), WHY_CALL_NEEDS);
    REQUIRE(c, HOLDS(a->state | if_passed, called->owed), WHY_CALL_OWES);
    ifv_kill(c, a, called->kills);
    a->effects.gives |= called->gives;
    *result = called->result;
    result->flags &= SLOT_IS_CONSTANT | SLOT_IS_FRESH | SLOT_IS_STALE | SLOT_IS_NARROW;
    result->if_equal &= ~VERDICT;
    result->if_other &= ~VERDICT;
    if (a->effects.is_verdict && !result->pivot) result->if_other |= VERDICT;
    if (ifv_never_returns(c, &a->walker.at)) a->walker.alive = false;
}

/* Rule [access-call]. A VM may cut the value down to the result's type, so 2 may be returned as
 * `false`. Unless it is known to fit, all that is left is that a zero stays zero. */
APART static void check_return(checker *c, const access_walk *a, fact *returned) {
    if (a->walker.at.takes == 1) ifv_operand(a, 0, returned);
    if (!HOLDS(ifv_flags_of(returned), ifv_range_flags(ifv_range_of(c, a->type))))
        narrow(c, a, returned);
    REQUIRE(c, HOLDS(a->state, a->own.gives), WHY_GIVES_UNSEEN);
    REQUIRE(c, ifv_fact_covers(c, &a->book, a->state, returned, &a->own.result), WHY_RESULT_UNSEEN);
}

/* What the entries say of the result. Its tests count from now, whenever it is looked at. */
static void add_effects(checker *c, access_walk *a, fact *result) {
    const effects *all = &a->effects;
    uint8_t range = ifv_given_range(c, &a->walker.at);
    result->flags |= all->flags | (all->made ? SLOT_IS_FRESH : 0);
    if (all->flags & SLOT_IS_CONSTANT) result->pivot = all->constant;
    if (range != RANGE_CHAR) result->flags |= ifv_range_flags(range);
    a->made = all->made;
    a->made_at = a->walker.at.next;
    if (!all->places) return;
    if (result->flags & SLOT_IS_STALE) result->places = 0;
    result->flags &= ~SLOT_IS_STALE;
    result->places |= all->places;
    result->if_equal |= ifv_tests_passed(c, &a->book, all->places, true, result->pivot);
    result->if_other |= ifv_tests_passed(c, &a->book, all->places, false, result->pivot);
}

static uint8_t kind_of_event(const instruction *i) {
    if (i->action == ACTION_INVOKE) return ON_CALL;
    if (i->action == ACTION_GET) return ON_READ;
    if (i->action == ACTION_PUT) return ON_WRITE;
    return i->action == ACTION_ARRAY_LOAD ? ON_LOAD : i->action == ACTION_RETURN ? ON_RETURN : 0;
}

static void happen(checker *c, access_walk *a) {
    const instruction *i = &a->walker.at;
    uint8_t on = kind_of_event(i);
    effects *all = &a->effects;
    all->kills = all->gives = all->places = 0;
    all->flags = all->made = 0;
    all->accesses = all->is_verdict = all->takes_fresh = false;
    if (on && on <= ON_WRITE)
        ifv_find_summary(c, &a->book, c->class, OF_CONSTANT(i->operand), &a->used);
    if (on) ifv_find_effects(c, a, on);
    check_guarded(c, a);
    if (i->action == ACTION_ARRAY_STORE) ifv_store_elements(c, a, 1);
    if (all->accesses && all->width && i->takes > 2) ifv_store_elements(c, a, all->width);
    ifv_kill(c, a, all->kills);
    /* Rule [access-fresh]. Any copy of the object is no longer new. */
    for (uint16_t index = 0; all->takes_fresh && index < a->facts; index++)
        a->fact[index].flags &= ~SLOT_IS_FRESH;
}

APART static void give_result(checker *c, walker *w) {
    access_walk *a = ACCESS_WALK(w);
    const instruction *i = &w->at;
    fact result;
    ifv_fact_of(a, 0, &result);
    switch (i->action) {
    case ACTION_NUMBER:
        result.flags = SLOT_IS_CONSTANT;
        result.pivot = i->operand;
        break;
    case ACTION_COMPUTE: compute_fact(c, a, &result); break;
    case ACTION_CAST: ifv_operand(a, 0, &result); break;
    case ACTION_INCREMENT: w->slot[i->operand] = a->loaded_slot = 0; break;
    case ACTION_NEW: a->effects.made = MADE_OBJECT; break;
    case ACTION_NEW_ARRAY: a->effects.made = i->takes == 1 ? MADE_ARRAY : MADE_OBJECT; break;
    case ACTION_INVOKE: apply_summary(c, a, &result); break;
    case ACTION_RETURN: check_return(c, a, &result); break;
#ifndef IFV_CAP
    case ACTION_DYNAMIC: /* Rule [access-unseen]. With no note, it is reflection. */
        REQUIRE(c, ifv_refers_to(c, i->operand) == REFERS_TO_CALL_SITE && ifv_note(c, i->operand),
                WHY_SITE_RULED);
        break;
#endif
    default: break;
    }
    a->if_thrown = a->state;
    a->state |= a->effects.gives;
    add_effects(c, a, &result);
    if (i->gives == 1) w->result = ifv_keep_fact(c, a, &result);
    if (i->action != ACTION_BRANCH && i->action != ACTION_SWITCH && a->loaded_slot >= w->top)
        a->loaded_slot = 0;
}

APART void ifv_access_transfer(checker *c, walker *w) {
    happen(c, ACCESS_WALK(w));
    give_result(c, w);
}
