/* Rule [apply-signature]: a callee's signature is applied to everything that its arguments reach.
 *
 * While a call is checked, f->result is its *context*: what decides that the callee's effects
 * happen. The arguments are one to a slot from the walker's top, and above them is their join. */
#include "flow.h"

/* A signature at one call. */
typedef struct {
    signature signature;
    uint8_t arguments;
    bool makes_result, makes_thrown; /* it may return, or throw, an object that it has made */
    bool on_this;                    /* in a strict class: the receiver is the caller's own */
    bool skips_static;               /* its guard holds */
} callee;

enum { CONDITIONS, CALLBACK_CONDITIONS, EFFECTS };

static cell joined_arguments(const flow *f) {
    return f->walker.slot[f->walker.top + f->held - 1];
}

static cell argument(checker *c, const flow *f, const callee *k, uint8_t index) {
    if (k->signature.flags & SIGNATURE_FOLDED) return joined_arguments(f);
    return REQUIRE(c, index < k->arguments, WHY_NO_SUCH_ARGUMENT)
               ? f->walker.slot[f->walker.top + index]
               : 0;
}

/* Rule [placement]. An alias from a node to itself says that the callee may put objects there. */
static bool places_in(checker *c, const callee *k, uint8_t node) {
    if (node == NODE_RESULT) return k->makes_result;
    if (node == NODE_THROWN) return k->makes_thrown;
    return ifv_kind(c, &k->signature, node, node) == KIND_REFERENCE;
}

static void open_callee(checker *c, callee *k, const pool *p, uint16_t at) {
    ifv_open_signature(c, &k->signature, p, at);
    k->makes_result = ifv_kind(c, &k->signature, NODE_RESULT, NODE_RESULT) == KIND_REFERENCE;
    k->makes_thrown = ifv_kind(c, &k->signature, NODE_THROWN, NODE_THROWN) == KIND_REFERENCE;
    k->on_this = k->skips_static = false;
}

/* Rule [strict-secret]. The callee's own secrets are another instance's, unless it is `this`. */
static bool is_others(checker *c, const callee *k, uint8_t node) {
    return ifv_family_kind(c, k->signature.pool, node) == FAMILY_OWN &&
           (!k->on_this || k->signature.flags & SIGNATURE_FOLDED);
}

/* Sets `term` to what a node of the callee stands for here: its nodes, and what is in them. */
static void work_out(checker *c, flow *f, const callee *k, uint8_t node) {
    uint8_t first = FIRST_PARAMETER(k->signature.pool), part = PART_PUBLIC;
    ifv_clear(f, f->term, EVERYTHING);
    if (node >= first) {
        part = ifv_part_of(node - first);
        ifv_add(c, f, f->term, argument(c, f, k, ifv_parameter_of(node - first)));
        ifv_clear(f, f->term, part == PART_VALUE ? POINTS : DATA);
        if (part == PART_VALUE) return;
        /* A null argument points into no node. But the callee may have put a new object in this
         * parameter's node, and without a node here the flows through that object would be lost. */
        if (!ifv_next_pointer(f, f->term, 0)) {
            if (places_in(c, k, node - part + PART_PUBLIC))
                ifv_set(f->term, ifv_place_in(c, f, f->site), POINTS);
            else if (places_in(c, k, node)) ifv_set(f->term, NODE_SEC, POINTS);
        }
    } else if (node != NODE_RESULT && node != NODE_THROWN) {
        ifv_set(f->term, node + is_others(c, k, node), POINTS);
    } else if (places_in(c, k, node)) {
        if (node == NODE_RESULT) node = f->site;
        else if (ifv_covering(c, &f->walker)) node = f->catch_node;
        ifv_set(f->term, ifv_place_in(c, f, node), POINTS);
    }
    ifv_reach(c, f, f->term);
    if (part == PART_SECRET) {
        /* The secret parts of all private objects are the one node Sec. If this method never writes
         * that node, its own new objects hold no secret yet, and reading them gives nothing. */
        uint16_t at;
        bool is_empty = ifv_next_pointer(f, f->term, 0) >= f->first_private && !f->own.families &&
                        !ifv_find_row(c, &f->signature, NODE_SEC, &at);
        ifv_to_secret(f, f->term);
        if (!is_empty) ifv_reach(c, f, f->term);
    }
}

/* The same, once for each signature at each call. */
static HOT void expand(checker *c, flow *f, const callee *k, uint8_t node) {
    if (ifv_recall(f, &f->expansions, node, f->term)) return;
    work_out(c, f, k, node);
    ifv_remember(f, &f->expansions, node, f->term);
}

/* The operand whose cells a node of the callee stands for. With none, one that has no mark. */
static inline uint8_t operand_of(const callee *k, uint8_t node) {
    uint8_t first = FIRST_PARAMETER(k->signature.pool);
    bool is_cells = node >= first && ifv_part_of(node - first) == PART_PUBLIC;
    return is_cells && !(k->signature.flags & SIGNATURE_FOLDED) ? ifv_parameter_of(node - first)
                                                                : 0xFF;
}

/* Joins these planes of what a row's value stands for here. */
static void evaluate(checker *c, flow *f, const callee *k, const row *r, word *v, uint8_t planes) {
    const signature *s = &k->signature;
    entry e = {0, 0, 0};
    for (e.next = r->value; ifv_next_entry(c, s->pool, &e);) {
        uint8_t wanted = PLANES_OF_KIND(e.kind) & planes;
        /* Rule [flat-copy]. An array of primitives has no pointers to copy, nor any to fail on. */
        if (s->flags & SIGNATURE_COPIES && e.node == FIRST_PARAMETER(s->pool) + PART_PUBLIC &&
            !f->tells_this) {
            ifv_get(c, f, f->term, argument(c, f, k, 0));
            if (!ifv_has(f->term, NODE_DEEP, POINTS)) wanted &= r->target == ROW_FAULT ? 0 : DATA;
        }
        /* Rule [strict-secret]. A flow from an instance's secrets to themselves stays within that
         * instance. It must not be taken for a flow between two of the other instances. */
        if (!wanted || (e.node == r->target && is_others(c, k, e.node))) continue;
        /* Rule [safe]. A key's number fits its array, however long it is. */
        if (r->target == ROW_FAULT && ifv_safety(c, f) & SAFE_FITS &&
            (e.node == NODE_SEC || e.node == FIRST_PARAMETER(s->pool) + PART_SECRET))
            continue;
        expand(c, f, k, e.node);
        /* Rule [mark]. Only the operand is shown, and not new arrays that share its node. */
        if (IS_MARKED(f) &&
            (!ifv_reads_shown(c, f, operand_of(k, e.node)) || !places_in(c, k, e.node)))
            ifv_read_through_view(c, f, f->term, operand_of(k, e.node));
        ifv_join(f, v, f->term, wanted);
    }
}

#ifdef IFV_EXACT
/* Rule [fresh-empty]. Whether this is the row of a constructor's new object, and the constructor
 * keeps that object nowhere else. It then reaches only what the row itself links to it. */
LEAF static bool fills_new_object(checker *c, const flow *f, const callee *k, const row *r) {
    const signature *s = &k->signature;
    row other;
    if (r->target != FIRST_PARAMETER(s->pool) + PART_PUBLIC || s->flags & SIGNATURE_FOLDED ||
        s->groups || !ifv_claimed_here(c, EXACT_FRESH) ||
        !ifv_is_special(c, ifv_member_name(c, f->walker.at.operand)))
        return false;
    for (ifv_first_row(&other, s); ifv_next_row(c, s->pool, &other);) {
        if (ifv_kind(c, s, other.target, r->target) == KIND_REFERENCE) return false;
    }
    return true;
}
#else
#define fills_new_object(c, f, k, r) false
#endif

static void apply_effect(checker *c, flow *f, const callee *k, const row *r) {
    if (r->target == ROW_EX) {
        f->walker.throws = true;
        evaluate(c, f, k, r, f->thrown, DATA);
    }
    if (r->target >= NO_NODE || (k->skips_static && r->target == NODE_STATIC)) return;
    if (r->target == NODE_THROWN) evaluate(c, f, k, r, f->thrown, POINTS);
    /* Unless it makes them, these two rows only say which old objects it returns or throws. */
    if ((r->target == NODE_THROWN || r->target == NODE_RESULT) && !places_in(c, k, r->target))
        return;
    ifv_assign(f, f->sum, f->result, DATA);
    evaluate(c, f, k, r, f->sum, EVERYTHING);
    if (fills_new_object(c, f, k, r)) {
        ifv_get(c, f, f->term, argument(c, f, k, 0));
        ifv_join(f, f->term, f->sum, POINTS);
    } else {
        expand(c, f, k, r->target);
        ifv_write_through_view(c, f, f->term, operand_of(k, r->target));
    }
    ifv_write_through(c, f, f->term, f->sum, EVERYTHING);
}

/* Rule [safe]. Only a null can make the call fail, and one that points nowhere is always null. */
static void fault_on_references(checker *c, flow *f, const callee *k) {
    for (uint8_t index = 0; index < k->arguments; index++) {
        ifv_get(c, f, f->term, f->walker.slot[f->walker.top + index]);
        if (ifv_next_pointer(f, f->term, 0)) ifv_join(f, f->fault, f->term, DATA);
    }
}

/* The conditions come first, since every effect depends on them. */
static void apply(checker *c, flow *f, const callee *k, uint8_t phase) {
    row r;
    /* Rule [open-world]. */
    REQUIRE(c, !(k->signature.flags & ~f->signature.flags & SIGNATURE_OPEN), WHY_OPEN_OMITTED);
    for (ifv_first_row(&r, &k->signature); ifv_next_row(c, k->signature.pool, &r);) {
        if (phase == EFFECTS) {
            apply_effect(c, f, k, &r);
            continue;
        }
        if (r.target == ROW_FAULT && ifv_safety(c, f) != SAFE_TOTAL) {
            f->walker.faults = true;
            if (ifv_safety(c, f) & SAFE_IN_BOUNDS) fault_on_references(c, f, k);
            else evaluate(c, f, k, &r, f->fault, DATA);
        }
        if (phase == CALLBACK_CONDITIONS && r.target >= ROW_FAULT)
            evaluate(c, f, k, &r, f->result, DATA);
    }
}

/* The signature that the class assumes of the callbacks in one group. */
static uint16_t callback_signature(checker *c, uint8_t group) {
    address at = ifv_bookmark(c, BOOKMARK_CLAIMS);
    uint8_t assumed = ifv_u1(c, at++);
    REQUIRE(c, assumed & group, WHY_NO_CALLBACK);
    while (group >>= 1) {
        if (assumed & group) ifv_number(c, &at);
    }
    return ifv_short(c, &at);
}

/* Rule [callback]. The overrides that the callee may call, and those that they may. Their results
 * and faults, and the objects that select them, decide everything else that the callee does. */
static void call_back(checker *c, flow *f, uint8_t groups, uint8_t phase) {
    for (uint8_t done = 0, left; (left = groups & (uint8_t)~done) && OK(c);) {
        uint8_t group = left & (uint8_t)-left;
        callee k;
        open_callee(c, &k, &f->own, callback_signature(c, group));
        done |= group;
        groups |= k.signature.groups;
        k.signature.flags |= SIGNATURE_FOLDED;
        if (k.signature.rows && phase != EFFECTS) {
            ifv_get(c, f, f->term, joined_arguments(f));
            ifv_reach(c, f, f->term);
            ifv_join(f, f->result, f->term, DEPENDS);
        }
        ifv_forget(&f->expansions);
        apply(c, f, &k, phase);
        ifv_forget(&f->expansions);
    }
}

/* Leaves the arguments one to a slot, each with its parameter's type. */
APART static void take_arguments(checker *c, flow *f, bool has_receiver) {
    cell *slots = f->walker.slot + f->walker.top;
    uint8_t from = has_receiver, count = has_receiver;
    shape s;
    f->held = f->walker.at.takes;
    for (ifv_open_shapes(&s, ifv_call_type(c, &f->walker.at)); ifv_next_parameter(c, &s);) {
        if (s.is_string) {
            cell kept;
            ifv_get(c, f, f->sum, slots[from]);
            ifv_give_type(c, f, f->sum, TYPE_VALUE);
            kept = ifv_keep(c, f, f->sum);
            slots[from] = kept;
        }
        slots[count++] = slots[from];
        from += s.slots;
    }
    f->held = count;
}

/* Sets f->sum to the join of all the arguments. */
static void join_arguments(checker *c, flow *f) {
    ifv_clear(f, f->sum, EVERYTHING);
    for (slot_index index = 0; index < f->held; index++)
        ifv_add(c, f, f->sum, f->walker.slot[f->walker.top + index]);
}

/* Rule [guard]. Whether the guarded argument, or each of its elements, is null, a string or a box.
 * The platform then draws no identity hash code for it, and has no override to call. */
static bool guard_holds(checker *c, flow *f, const callee *k) {
    uint8_t guard = k->signature.guard;
    ifv_get(c, f, f->term, argument(c, f, k, (guard & ~(SIGNATURE_KEY | SIGNATURE_ELEMENTS)) - 1));
    if (!(guard & SIGNATURE_ELEMENTS)) return !ifv_next_pointer(f, f->term, 0);
    ifv_clear(f, f->sum, EVERYTHING);
    ifv_load_through(c, f, f->sum, f->term);
    return !ifv_next_pointer(f, f->sum, 0);
}

/* A signature with no row for R never returns. */
static void take_result(checker *c, flow *f, const callee *k) {
    walker *w = &f->walker;
    row r;
    w->alive = false;
    for (ifv_first_row(&r, &k->signature); ifv_next_row(c, k->signature.pool, &r);) {
        if (r.target == ROW_R) w->alive = true;
        if (w->at.gives && r.target == ROW_R) evaluate(c, f, k, &r, f->result, DATA);
        if (w->at.gives && r.target == NODE_RESULT) evaluate(c, f, k, &r, f->result, POINTS);
    }
    if (!w->at.gives || !w->alive) return;
    ifv_give_type(c, f, f->result, w->at.kind);
    ifv_code_sees(c, f, f->result);
}

/* The arguments are taken, and `result` and `fault` hold what the receiver adds. */
static void call(checker *c, flow *f, callee *k) {
    walker *w = &f->walker;
    uint8_t groups = k->signature.groups;
    /* The walker had to allow for anything. The signature says what can happen. */
    w->throws = w->initialises;
    w->faults = w->checks_null;
    k->arguments = (uint8_t)f->held;
    ifv_forget(&f->expansions);
    if (groups || k->signature.flags & SIGNATURE_FOLDED) {
        cell joined;
        join_arguments(c, f);
        joined = ifv_keep(c, f, f->sum);
        w->slot[w->top + f->held++] = joined;
    }
    k->skips_static = k->signature.guard && guard_holds(c, f, k);
    if (k->skips_static && !(k->signature.guard & SIGNATURE_KEY)) groups = 0;
    call_back(c, f, groups, CALLBACK_CONDITIONS);
    apply(c, f, k, CONDITIONS);
    /* If a fault may be caught here, it decides which of the callee's writes were made. */
    if (w->faults && ifv_covering(c, w) & NOTE_CATCHES_FAULTS)
        ifv_join(f, f->result, f->fault, DEPENDS);
    ifv_apply_call_marks(c, f, &k->signature);
    call_back(c, f, groups, EFFECTS);
    apply(c, f, k, EFFECTS);
    ifv_join(f, f->fault, f->result, DATA);
    ifv_join(f, f->thrown, f->result, DATA);
    take_result(c, f, k);
    f->held = 0;
}

static void open_note(checker *c, flow *f, callee *k, uint24 note) {
    open_callee(c, k, note & CLAIM_CONTRACT ? &f->contracts : &f->own, NOTE_SUMMARY(note));
}

/* Rule [initialiser]. What an initialiser does is judged with its own class, as an entry. What is
 * left is that it runs, and may throw, here: under a secret condition that would be seen. */
void ifv_run_initialiser(checker *c, flow *f) {
    ifv_write_row(c, f, NODE_STATIC, f->pc, DEPENDS);
    ifv_set(f->thrown, NODE_STATIC, POINTS);
}

void ifv_invoke(checker *c, flow *f) {
    walker *w = &f->walker;
    uint24 note = ifv_assumed_at(c, f->assumptions, &w->at);
    bool has_receiver = w->at.operator!= OPERATOR_STATIC;
    callee k;
    /* Rule [call-mode]; or rule [exact-class], by which the call's own claim has been linked. */
    REQUIRE(c,
            MODE_OF(note) >= ifv_least_mode(c, &w->at) ||
                (ifv_claimed_here(c, EXACT_RECEIVER) && ifv_own_claim(c, f->assumptions, &w->at)),
            WHY_CALL_MODE);
    take_arguments(c, f, has_receiver);
    open_note(c, f, &k, note);
    if (!OK(c)) return;
    if (has_receiver) {
        ifv_get(c, f, f->term, w->slot[w->top]);
        k.on_this = ifv_is_this(f, f->term);
        if (MODE_OF(note) == MODE_VIRTUAL) ifv_join(f, f->result, f->term, DEPENDS);
        if (w->checks_null) ifv_join(f, f->fault, f->term, DATA);
    }
    call(c, f, &k);
}

/* By the class's claim, if that speaks of all that the instruction may run. */
APART bool ifv_never_returns(checker *c, const instruction *i) {
    uint24 note = ifv_note(c, i->operand);
    uint16_t found;
    pool claimed;
    signature s;
    if (MODE_OF(note) < ifv_least_mode(c, i)) return false;
    ifv_open_pool(c, &claimed, note & CLAIM_CONTRACT ? 0 : c->class);
    ifv_open_signature(c, &s, &claimed, NOTE_SUMMARY(note));
    return !ifv_find_row(c, &s, ROW_R, &found);
}

#ifndef IFV_CAP
/* Rule [lambda]. It is a new object that holds what it captures. */
static void make_lambda(checker *c, flow *f) {
    uint8_t node = ifv_place_in(c, f, f->site);
    ifv_run_initialiser(c, f); /* of its interface */
    join_arguments(c, f);
    ifv_join(f, f->sum, f->pc, DEPENDS);
    if (f->held) ifv_write_row(c, f, node, f->sum, EVERYTHING);
    ifv_set(f->result, node, POINTS);
    ifv_set(f->result, NODE_DEEP, POINTS);
    f->walker.faults = false;
    f->held = 0;
}

/* A call site, or a constant that a bootstrap method computes. Rule [outside]: with no claim, it is
 * reflection. */
void ifv_dynamic(checker *c, flow *f) {
    uint16_t constant = f->walker.at.operand;
    uint24 note = ifv_refers_to(c, constant) == REFERS_TO_CALL_SITE ? ifv_note(c, constant) : 0;
    callee k;
    take_arguments(c, f, false);
    if (note == NOTE_LAMBDA) {
        make_lambda(c, f);
        return;
    }
    if (!note) {
        address stand_in = ifv_address(c, ROM(ROM_REFLECTION));
        note = ifv_call_note(ifv_u2(c, stand_in + AT_DATA), CLAIM_CONTRACT);
    }
    open_note(c, f, &k, note);
    k.signature.flags |= SIGNATURE_FOLDED;
    if (OK(c)) call(c, f, &k);
}
#endif
