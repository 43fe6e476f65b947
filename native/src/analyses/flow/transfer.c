/* One instruction: the value that it gives, and what the heap's rows must allow.
 *
 * `result`, `fault` and `thrown` start as the open regions' condition, so whatever is pushed,
 * stored or raised inside a region takes that condition. */
#include "flow.h"

/* Joins so many of the instruction's operands, from this one. The first is deepest in the stack. */
static void add_operands(checker *c, flow *f, word *v, uint8_t first, uint8_t count) {
    while (count--) ifv_add(c, f, v, f->walker.slot[f->walker.top + first++]);
}

static void add_all_operands(checker *c, flow *f, word *v) {
    add_operands(c, f, v, 0, f->walker.at.takes);
}

/* Rule [branch-region]. A slot that is written inside a region takes its condition. */
void ifv_flow_copied(checker *c, walker *w, slot_index slot) {
    flow *f = FLOW(w);
    cell kept;
    if (!f->region) return;
    ifv_get(c, f, f->sum, w->slot[slot]);
    if (ifv_below(f, f->pc, f->sum, DEPENDS)) return;
    ifv_join(f, f->sum, f->pc, DEPENDS);
    kept = ifv_keep(c, f, f->sum);
    w->slot[slot] = kept;
}

static void increment(checker *c, flow *f) {
    slot_index local = (slot_index)f->walker.at.operand;
    if (IS_CONSTANT(f->walker.slot[local])) {
        cell kept = ifv_keep(c, f, f->pc);
        f->walker.slot[local] = kept;
    }
    ifv_flow_copied(c, &f->walker, local);
}

/* Rule [fault]. */
static void faults_on(flow *f, const word *cause) {
    ifv_join(f, f->fault, cause, DATA);
}

static void finish_load(checker *c, flow *f) {
    if (f->walker.at.kind == TYPE_VALUE) ifv_clear(f, f->result, POINTS);
    ifv_give_type(c, f, f->result, f->walker.at.kind);
    ifv_code_sees(c, f, f->result);
}

#ifdef IFV_EXACT
/* Rule [last-store]. A new array's zeros depend only on the condition. */
LEAF static void keep_stored(checker *c, flow *f) {
    const instruction *i = &f->walker.at;
    uint16_t claimed = ifv_claimed_here(c, EXACT_KEEP);
    uint8_t first = i->action == ACTION_ARRAY_STORE ? 2 : 1;
    cell kept;
    if (!claimed || !i->takes) return;
    ifv_assign(f, f->sum, f->pc, DEPENDS);
    add_operands(c, f, f->sum, first, i->takes - first);
    if (i->action == ACTION_PUT) ifv_give_type(c, f, f->sum, i->kind);
    kept = ifv_keep(c, f, f->sum);
    f->memos[MEMO_OF(claimed)] = kept;
}

/* The place holds just what was kept, and nothing else that is in its object's node. But a field in
 * a secret node counts as a secret whatever was put in it. */
static void load_place(checker *c, flow *f) {
    uint16_t claimed = ifv_claimed_here(c, EXACT_RELOAD);
    bool is_field = f->walker.at.action == ACTION_GET;
    if (claimed) ifv_add(c, f, f->result, f->memos[MEMO_OF(claimed)]);
    for (uint8_t node = 0; (node = ifv_next_pointer(f, f->term, node));) {
        if (!claimed || (is_field && node < f->first_private && ifv_is_secret(&f->own, node)))
            ifv_follow(c, f, f->result, node);
    }
}
#else
#define keep_stored(c, f) ((void)0)
#define load_place(c, f) ifv_load_through(c, f, (f)->result, (f)->term)
#endif

/* Leaves the array in `term`. The index chooses the place, and both decide whether it faults. */
static void take_element(checker *c, flow *f) {
    ifv_get(c, f, f->term, f->walker.slot[f->walker.top + 1]);
    ifv_join(f, f->result, f->term, DATA);
    if (ifv_safety(c, f) & SAFE_IN_BOUNDS) ifv_clear(f, f->term, DATA);
    add_operands(c, f, f->term, 0, 1);
    faults_on(f, f->term);
}

#ifdef IFV_RANGES
static void load_cell(checker *c, flow *f) {
    ifv_clear(f, f->sum, EVERYTHING);
    ifv_join(f, f->sum, f->result, EVERYTHING);
    load_place(c, f);
    ifv_read_through_view(c, f, f->result, 0);
    ifv_join(f, f->result, f->sum, EVERYTHING);
}
#else
#define load_cell load_place
#endif

/* Rule [load-from-node]. */
static void load_element(checker *c, flow *f) {
    take_element(c, f);
    ifv_join(f, f->result, f->term, DATA);
    load_cell(c, f);
    finish_load(c, f);
}

/* Rule [store-in-row]. */
static void store_element(checker *c, flow *f) {
    add_operands(c, f, f->result, 2, f->walker.at.takes - 2);
    if (f->walker.at.kind == TYPE_DEEP) faults_on(f, f->result); /* on its class */
    take_element(c, f);
    ifv_join(f, f->result, f->term, DEPENDS);
    ifv_write_through_view(c, f, f->term, 0);
    ifv_write_through(c, f, f->term, f->result, EVERYTHING);
}

/* Rule [secret-field]. Turns `term`, an object, into the nodes that hold a secret field of it. */
static void to_labelled(checker *c, flow *f, uint8_t label) {
    uint8_t node = NODE_FIRST_PARAMETER - 1 + LABEL_FAMILY(label);
    if (!LABEL_FAMILY(label)) {
        ifv_to_secret(f, f->term);
        return;
    }
    /* Rule [strict-secret]. Through any reference but `this`, it is the next family: OTHER. */
    if (ifv_family_kind(c, &f->own, node) == FAMILY_OWN && !ifv_is_this(f, f->term)) node++;
    ifv_clear(f, f->term, EVERYTHING);
    ifv_set(f->term, node, POINTS);
}

/* Leaves in `term` the nodes that hold the field itself, and returns its label. */
static uint8_t take_holder(checker *c, flow *f, uint8_t planes) {
    const walker *w = &f->walker;
    uint8_t label = (uint8_t)ifv_note(c, w->at.operand);
    ifv_clear(f, f->term, EVERYTHING);
    if (w->at.operator== OPERATOR_STATIC) ifv_set(f->term, NODE_STATIC, POINTS);
    else add_operands(c, f, f->term, 0, 1);
    faults_on(f, f->term);
    ifv_join(f, f->result, f->term, planes);
    if (LABEL_KIND(label) == LABEL_SECRET) to_labelled(c, f, label);
    return label;
}

/* Rule [released-read]. All that was read goes to the row of IO^s. What is pushed depends only on
 * what chose the object, which is in `fault`. An array then passes for one in Static^p, so that no
 * secret can be written through this reference unseen. */
static void release_read(checker *c, flow *f) {
    ifv_reach(c, f, f->result);
    ifv_write_row(c, f, NODE_IO_SECRET, f->result, DATA);
    ifv_assign(f, f->result, f->fault, DATA);
    if (f->walker.at.kind != TYPE_VALUE) ifv_set(f->result, NODE_STATIC, POINTS);
}

/* Rule [secret-field]. With LABEL_CONTENTS the reference is public, and points into the secret. */
static void get_field(checker *c, flow *f) {
    uint8_t label = take_holder(c, f, DATA);
    load_place(c, f);
    if (LABEL_KIND(label) == LABEL_CONTENTS) {
        to_labelled(c, f, label);
        ifv_clear(f, f->result, POINTS);
        ifv_join(f, f->result, f->term, POINTS);
    }
    if (label == LABEL_SECRET) ifv_set(f->result, NODE_SEC, DATA);
    finish_load(c, f);
    if (LABEL_KIND(label) && MAY_BE_FLAT(f->walker.at.kind) &&
        ifv_own_claim(c, f->assumptions, &f->walker.at))
        release_read(c, f);
}

static void put_field(checker *c, flow *f) {
    const instruction *i = &f->walker.at;
    uint8_t first = i->operator== OPERATOR_INSTANCE, label;
    add_operands(c, f, f->result, first, i->takes - first);
    ifv_give_type(c, f, f->result, i->kind);
    label = take_holder(c, f, DEPENDS);
    if (LABEL_KIND(label) != LABEL_CONTENTS) {
        ifv_write_through(c, f, f->term, f->result, EVERYTHING);
        return;
    }
    /* The reference itself is public, and the object that it points to becomes secret. */
    ifv_write_through(c, f, f->term, f->result, DATA);
    to_labelled(c, f, label);
    ifv_write_through(c, f, f->term, f->result, POINTS);
}

/* Rule [placement]. An array's length is part of the value of the reference to it. */
static void allocate(checker *c, flow *f) {
    const instruction *i = &f->walker.at;
    uint8_t node;
#ifdef IFV_CAP
    if (i->action == ACTION_NEW)
        REQUIRE(c, !(ifv_note(c, i->operand) & NOTE_ABSTRACT), WHY_MADE_IN_NO_DOMAIN);
#endif
    node = ifv_place_in(c, f, f->site);
    add_all_operands(c, f, f->result);
    faults_on(f, f->result);
    ifv_set(f->result, node, POINTS);
    /* The inner arrays of `new int[a][b]` are stored in the outer one. */
    if (i->takes > 1) ifv_write_row(c, f, node, f->result, EVERYTHING);
    ifv_give_type(c, f, f->result, i->action == ACTION_NEW ? TYPE_DEEP : i->kind);
}

static void give_back(checker *c, flow *f) {
    add_all_operands(c, f, f->result);
    ifv_give_type(c, f, f->result, f->result_kind);
    ifv_leave(c, f);
    ifv_write_row(c, f, ROW_R, f->result, f->walker.at.takes ? DATA : 0);
    if (ifv_next_pointer(f, f->result, 0)) ifv_write_row(c, f, NODE_RESULT, f->result, POINTS);
    /* Rule [port]. */
    if (f->result_is_seen) {
        ifv_reach(c, f, f->result);
        ifv_write_row(c, f, NODE_IO, f->result, DATA);
    }
}

static void apply_rule(checker *c, flow *f) {
    const instruction *i = &f->walker.at;
    switch (i->action) {
    case ACTION_DIVIDE:
    case ACTION_LENGTH:
        add_operands(c, f, f->fault, i->takes - i->gives, i->gives); /* the divisor, or the array */
        /* fall through */
    case ACTION_COMPUTE:
    case ACTION_TEST:
        if (i->gives) add_all_operands(c, f, f->result);
        ifv_clear(f, f->result, POINTS);
        break;
    case ACTION_CONSTANT: /* an object that the VM keeps, such as a Class */
        ifv_set(f->result, NODE_STATIC, POINTS);
        ifv_set(f->result, NODE_DEEP, POINTS);
        break;
    case ACTION_INCREMENT: increment(c, f); break;
    case ACTION_ARRAY_LOAD: load_element(c, f); break;
    case ACTION_ARRAY_STORE: store_element(c, f); break;
    case ACTION_RESUME:
        /* Rule [subroutine]. If both arms of a secret branch call one subroutine, only the return
         * address still tells which was taken. So returning is a branch on that address. */
        ifv_add(c, f, f->result, f->walker.slot[i->operand]);
        /* fall through */
    case ACTION_BRANCH:
    case ACTION_SWITCH:
        add_all_operands(c, f, f->result);
        ifv_branch(c, f, f->result);
        break;
    case ACTION_RETURN: give_back(c, f); break;
    case ACTION_GET: get_field(c, f); break;
    case ACTION_PUT: put_field(c, f); break;
    case ACTION_INVOKE: ifv_invoke(c, f); break;
#ifndef IFV_CAP
    case ACTION_DYNAMIC: ifv_dynamic(c, f); break;
#endif
    case ACTION_NEW:
    case ACTION_NEW_ARRAY: allocate(c, f); break;
    case ACTION_THROW: add_all_operands(c, f, f->thrown); break;
    case ACTION_CAST:
        add_all_operands(c, f, f->result);
        faults_on(f, f->result);
        if (i->kind == TYPE_FLAT) ifv_give_type(c, f, f->result, TYPE_FLAT);
        break;
    case ACTION_MONITOR: /* Rule [lock]. Who holds a lock can be asked, so it is public state. */
        add_all_operands(c, f, f->result);
        faults_on(f, f->result);
        ifv_write_row(c, f, NODE_STATIC, f->result, DEPENDS);
        break;
    default: break; /* A number, a goto or a jsr gives only the condition. */
    }
}

/* Rule [handler]. An instruction that may throw is a branch. One that may fault is too, if a
 * handler here may catch that; otherwise the row Fault shows it. */
static void branch_on_exception(checker *c, flow *f) {
    const walker *w = &f->walker;
    bool is_caught = w->faults && ifv_covering(c, w) & NOTE_CATCHES_FAULTS;
    if (!w->throws && !is_caught) return;
    ifv_clear(f, f->sum, EVERYTHING);
    if (w->throws) ifv_join(f, f->sum, f->thrown, DATA);
    if (is_caught) ifv_join(f, f->sum, f->fault, DATA);
    ifv_code_sees(c, f, f->sum);
    ifv_branch(c, f, f->sum);
}

static void start_as_condition(const flow *f, word *v) {
    ifv_assign(f, v, f->pc, DEPENDS);
}

void ifv_flow_transfer(checker *c, walker *w) {
    flow *f = FLOW(w);
    const instruction *i = &w->at;
    w->is_exact = ifv_take_steps(c, f);
    /* Rule [agreed-constant]. Only a constant that fits a byte is followed. */
    if (w->is_exact && i->action == ACTION_NUMBER && (uint16_t)(i->operand + 0x80) < 0x100) {
        w->result = CELL_CONSTANT((uint8_t)i->operand);
        return;
    }
    ifv_take_mark(c, f);
    /* Rule [fresh-not-null]. */
    if (w->checks_null && ifv_claimed_here(c, EXACT_FRESH)) w->checks_null = w->faults = false;
    start_as_condition(f, f->result);
    if (w->throws || w->faults || i->action > ACTION_RETURN) {
        start_as_condition(f, f->fault);
        start_as_condition(f, f->thrown);
    }
    if (w->initialises) ifv_run_initialiser(c, f);
    apply_rule(c, f);
    keep_stored(c, f);
    if (w->alive && i->gives) w->result = ifv_keep(c, f, f->result);
    branch_on_exception(c, f);
    /* A proof may open a region that is not needed here, and count on it later. */
    if (f->next_region) ifv_branch(c, f, f->pc);
}

/* The VM's own exception is a new object, in the node that the proof names for those. */
cell ifv_flow_caught(checker *c, walker *w, bool is_fault) {
    flow *f = FLOW(w);
    ifv_clear(f, f->sum, EVERYTHING);
    if (w->throws) ifv_join(f, f->sum, f->thrown, EVERYTHING);
    if (is_fault) ifv_join(f, f->sum, f->fault, DATA);
    if (w->throws || is_fault) ifv_join(f, f->sum, f->pc, DEPENDS);
    ifv_set(f->sum, ifv_place_in(c, f, f->catch_node), POINTS);
    ifv_set(f->sum, NODE_DEEP, POINTS);
    return ifv_keep(c, f, f->sum);
}

void ifv_flow_escape(checker *c, walker *w) {
    flow *f = FLOW(w);
    if (w->faults) ifv_write_row(c, f, ROW_FAULT, f->fault, DATA);
    if (!w->throws) return;
    ifv_leave(c, f);
    ifv_write_row(c, f, ROW_EX, f->thrown, DATA);
    if (ifv_next_pointer(f, f->thrown, 0)) ifv_write_row(c, f, NODE_THROWN, f->thrown, POINTS);
}
