/* One instruction: the term of what it computes, or the signature that it applies. */
#include "ranges.h"

#ifdef IFV_CAP
#define IS_NARROW(i) true
#else
#define IS_NARROW(i) ((i)->operator== OPERATOR_TO_SHORT)
#endif

/* Takes one operand from the sum. Returns whether it was exactly known. */
static bool subtract(checker *c, range_walk *r, cell named, int32_t times) {
    REQUIRE(c, KIND_OF(named) != CELL_REFERENCE, WHY_NOT_A_NUMBER);
    ifv_add_cell(c, r, named, -times);
    return KIND_OF(named) == CELL_EXACT;
}

static bool subtract_operands(checker *c, range_walk *r) {
    const instruction *i = &r->walker.at;
    cell first = r->bound[0], second = r->bound[1];
    if (i->action == ACTION_NUMBER) {
        r->constant -= (int16_t)i->operand;
        return true;
    }
    if (i->action == ACTION_INCREMENT) {
        r->constant -= ifv_increment(c, &r->walker.code, i);
        return subtract(c, r, r->walker.slot[i->operand], 1);
    }
    switch (i->operator) {
    case OPERATOR_TO_SHORT: return subtract(c, r, first, 1);
    case OPERATOR_NEG: return subtract(c, r, first, -1);
    case OPERATOR_ADD:
    case OPERATOR_SUB: {
        bool is_exact = subtract(c, r, second, i->operator == OPERATOR_ADD ? 1 : -1);
        return subtract(c, r, first, 1) && is_exact;
    }
    case OPERATOR_MUL:
        if (IS_SMALL_NUMBER(first)) return subtract(c, r, second, NUMBER_IN(first));
        if (IS_SMALL_NUMBER(second)) return subtract(c, r, first, NUMBER_IN(second));
        break;
    default:
        if (IS_SMALL_NUMBER(second) && (uint16_t)NUMBER_IN(second) < 15)
            return subtract(c, r, first, (int32_t)1 << NUMBER_IN(second));
    }
    return REQUIRE(c, false, WHY_NOT_LINEAR);
}

/* Rule [wrapping]. The script gives the result's cell. It is exact only if nothing overflows. */
APART static cell compute_term(checker *c, range_walk *r, cell named) {
    bool is_narrow = IS_NARROW(&r->walker.at), is_exact;
    ifv_start_sum(r, 0);
    ifv_add_cell(c, r, named, 1);
    is_exact = subtract_operands(c, r);
    ifv_require_zero(c, r);
    REQUIRE(c,
            KIND_OF(named) == CELL_LOOSE ||
                (KIND_OF(named) == CELL_EXACT ? is_exact || is_narrow
                                              : KIND_OF(named) == CELL_WRAPPED && is_narrow),
            WHY_MAY_WRAP);
    if (KIND_OF(named) == CELL_EXACT)
        ifv_prove_sort(c, r, named, is_narrow ? SORT_SHORT : SORT_INT);
    return named;
}

static bool is_linear(const instruction *i) {
    if (i->action != ACTION_COMPUTE)
        return i->action == ACTION_NUMBER || i->action == ACTION_INCREMENT;
    return (i->operator>= OPERATOR_ADD && i->operator<= OPERATOR_MUL) ||
           i->operator== OPERATOR_NEG || i->operator== OPERATOR_SHL || i->operator==
           OPERATOR_TO_SHORT;
}

static void compute(checker *c, range_walk *r) {
    walker *w = &r->walker;
    cell named = ifv_hint(c, r);
    if (named) {
        w->result = compute_term(c, r, named);
    } else if (w->at.action == ACTION_NUMBER && (uint16_t)(w->at.operand + 0x1000) < 0x2000) {
        w->result = (cell)(CELL_ZERO + w->at.operand);
    } else if ((named = ifv_hint(c, r))) {
        REQUIRE(c, SORT_OF(named) <= (IS_NARROW(&w->at) ? SORT_SHORT : SORT_INT),
                WHY_COMPUTED_SORT);
        w->result = ifv_fresh(c, r, named);
    }
    if (w->at.action == ACTION_INCREMENT) w->slot[w->at.operand] = w->result;
}

static uint8_t builtin_of_operator(uint8_t operator) {
    switch (operator) {
    case OPERATOR_NULL: return BUILTIN_NULL;
    case OPERATOR_DIV: return BUILTIN_DIV;
    case OPERATOR_REM: return BUILTIN_REM;
    case OPERATOR_SHR:
    case OPERATOR_USHR: return BUILTIN_SHIFT;
    case OPERATOR_AND: return BUILTIN_AND;
    case OPERATOR_OR:
    case OPERATOR_XOR: return BUILTIN_OR;
    case OPERATOR_TO_BYTE: return BUILTIN_TO_BYTE;
    default: return BUILTIN_QUIET;
    }
}

static uint8_t builtin_of(const instruction *i) {
    bool is_flat = i->operator== OPERATOR_OTHER;
    switch (i->action) {
    case ACTION_COMPUTE:
    case ACTION_DIVIDE: return builtin_of_operator(i->operator);
    case ACTION_LENGTH: return BUILTIN_LENGTH;
    case ACTION_ARRAY_LOAD: return is_flat ? BUILTIN_LOAD : BUILTIN_LOAD_REFERENCE;
    case ACTION_ARRAY_STORE: return is_flat ? BUILTIN_STORE : BUILTIN_STORE_REFERENCE;
    case ACTION_NEW: return BUILTIN_NEW;
    case ACTION_NEW_ARRAY:
        return is_flat ? BUILTIN_NEW_ARRAY : i->takes == 1 ? BUILTIN_NEW_REFERENCES : BUILTIN_NEW;
    case ACTION_BRANCH:
    case ACTION_RETURN: return BUILTIN_LOOK;
    case ACTION_THROW: return BUILTIN_THROW;
    case ACTION_DYNAMIC:
    case ACTION_MONITOR: return BUILTIN_DEFAULT;
    default: return BUILTIN_QUIET;
    }
}

static void apply_instruction(checker *c, range_walk *r) {
    walker *w = &r->walker;
    span bytes;
    if (w->at.action == ACTION_INVOKE) {
        ifv_listed_bytes(c, c->class, LISTED(w->at.operand, LISTED_CONSTANT), &bytes);
        ifv_open_ranges(c, &bytes, &r->called);
    } else {
        ifv_use_builtin(c, r, builtin_of(&w->at));
    }
    /* A card that is out of memory raises an ordinary exception. */
    w->faults |= w->at.action == ACTION_NEW;
    if (w->at.action == ACTION_INVOKE || w->at.action == ACTION_DYNAMIC) ifv_check_unset(c, r);
    ifv_apply_signature(c, r);
    if (w->at.action == ACTION_INVOKE && ifv_never_returns(c, &w->at)) w->alive = false;
    if (w->at.action == ACTION_CAST) w->result = r->bound[0];
    else if (w->alive && w->at.gives) ifv_name_result(c, r);
    if (w->at.action == ACTION_NEW) ifv_check_unset(c, r);
}

static void return_value(checker *c, range_walk *r) {
    REQUIRE(c, !r->unset, WHY_LEFT_UNSET);
    ifv_give(c, r, &r->own, r->walker.at.takes == 1 ? r->bound[0] : 0, r->result_range, SCOPE_EXIT);
    ifv_leave_holes(c, r, WHEN_RETURNED);
}

/* A return can fail too, if the method holds a lock; that its signature does not show. */
static void check_unseen(checker *c, range_walk *r) {
    REQUIRE(c,
            r->walker.at.action != ACTION_MONITOR ||
                (r->own.items.at == r->own.items.end && !(r->own.flags & FLAG_FAULTLESS)),
            WHY_LOCK_IN_SIGNATURE);
    if (!r->walker.initialises) return;
    ifv_use_builtin(c, r, BUILTIN_DEFAULT);
    ifv_check_unset(c, r);
    ifv_touch_anywhere(c, r, &r->called);
}

void ifv_ranges_transfer(checker *c, walker *w) {
    range_walk *r = RANGE_WALK(w);
    const instruction *i = &w->at;
    ifv_open_script(c, r, i->offset, PART_OF_MAIN);
    r->mark = r->marks;
    ifv_find_item(c, &r->mark, i->offset, false);
    r->stage = 0;
    for (uint8_t index = 0; index < INDEX_APDU; index++)
        r->bound[index] = index < i->takes && index < INDEX_GHOST ? w->slot[w->top + index] : 0;
    if (is_linear(i)) {
        compute(c, r);
        return;
    }
    if (i->action == ACTION_COMPUTE && !i->gives) return;
    if (i->action != ACTION_PUT) r->made = 0;
    check_unseen(c, r);
    if (i->action == ACTION_GET) ifv_get_field(c, r);
    else if (i->action == ACTION_PUT) ifv_put_field(c, r);
    else apply_instruction(c, r);
    if (i->action == ACTION_RETURN) return_value(c, r);
    if (!w->alive) return;
    r->stage = WHEN_RETURNED;
    ifv_take_holes(c, r, WHEN_RETURNED);
    ifv_run_commands(c, r, 0);
}

void ifv_ranges_copied(checker *c, walker *w, slot_index slot) {
    (void)c, (void)w, (void)slot;
}

cell ifv_ranges_caught(checker *c, walker *w, bool is_fault) {
    (void)c, (void)w, (void)is_fault;
    return 0;
}
