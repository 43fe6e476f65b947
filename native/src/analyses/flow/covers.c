/* Rule [covers]: whether an assumed signature, the *bound*, allows all that an actual one does.
 *
 * The two may number their nodes differently. Each has its own pool's families; a lambda's target
 * has captured parameters; a folded signature has one parameter for all. So each flow of the actual
 * signature is renamed, and then needed in the bound. */
#include "flow.h"

comparison *ifv_open_comparison(checker *c, const pair *p) {
    comparison *m = &ROOM(p)->comparison;
    m->pair = p;
    ifv_open_pool(c, &m->to, p->assumed.flags & CLAIM_CONTRACT ? 0 : p->assumed.owner);
    ifv_open_pool(c, &m->from, p->actual.how & HOW_CONTRACT ? 0 : p->actual.owner);
    ifv_open_signature(c, &m->bound, &m->to, p->assumed.summary);
    m->target = NO_NODE; /* whose row is always empty */
    m->passed.next = m->passed.node = m->passed.kind = 0;
    m->domain = DOMAIN_OF(&m->from);
    m->is_released = m->is_foreign = false;
    m->covered = true;
    return m;
}

/* Starts m->passed at the row's first flow. */
static bool find_row(checker *c, comparison *m, uint8_t target) {
    m->passed.node = m->passed.kind = 0;
    return ifv_find_row(c, &m->bound, m->target = target, &m->passed.next);
}

static void need_row(checker *c, comparison *m, uint8_t target) {
    if (!find_row(c, m, target)) m->covered = false;
}

/* The bound's row for `target` must have this flow from `node`. A row's flows are in the order of
 * their nodes, as most needs are, so the search goes on from where the last one ended. */
HOT void ifv_need(checker *c, comparison *m, uint8_t target, uint8_t node, uint8_t kind) {
    entry *e = &m->passed;
    if (target != m->target || node < e->node) find_row(c, m, target);
    while (e->node < node || (e->node == node && e->kind < kind)) {
        if (!ifv_next_entry(c, &m->to, e)) break;
    }
    if (e->node != node || e->kind < kind) m->covered = false;
}

/* In the bound. */
uint8_t ifv_parameter_node(const comparison *m, uint16_t parameter, uint8_t part) {
    uint16_t node = FIRST_PARAMETER(&m->to) + part;
    if (!(m->bound.flags & SIGNATURE_FOLDED)) node += PARTS * parameter;
    return node < NO_NODE ? (uint8_t)node : NO_NODE;
}

/* The target must depend on every argument of the method. */
void ifv_need_arguments(checker *c, comparison *m, uint8_t target, bool with_secrets) {
    uint16_t parameter = 0;
    shape s;
    need_row(c, m, target);
    ifv_open_shapes(&s, m->pair->member.type);
    s.kind = TYPE_FLAT; /* The receiver's public part is seen, and never its secret part. */
    for (bool is_receiver = !(m->pair->actual.access & ACCESS_STATIC);
         is_receiver || ifv_next_parameter(c, &s); is_receiver = false, parameter++) {
        uint8_t last = s.kind == TYPE_VALUE                ? PART_VALUE
                       : s.kind == TYPE_DEEP && with_secrets ? PART_SECRET
                                                             : PART_PUBLIC;
        for (uint8_t part = PART_VALUE; part <= last; part++)
            ifv_need(c, m, target, ifv_parameter_node(m, parameter, part), KIND_VALUE);
    }
}

/* Rule [callback]. The platform keeps no pointer that a callback of this group returns. It copies
 * the contents, as a key derivation does with its parameters, into the secret part. */
static bool result_is_copied(const pair *p) {
    return p->actual.how & HOW_CALLBACK && p->assumed.groups == 1 << GROUP_TEXT;
}

/* The node of the bound that stands for a node of the actual signature. If that `constructs`, its
 * first parameter is the new object, which the bound knows as the result. */
static HOT uint8_t renamed(checker *c, const comparison *m, uint8_t node, bool constructs) {
    const implementation *actual = &m->pair->actual;
    uint8_t first = FIRST_PARAMETER(&m->from);
    if (node >= NODE_FIRST_PARAMETER && node < first) {
        address label = ifv_label(c, &m->from, node - NODE_FIRST_PARAMETER + 1);
        return ifv_family(c, &m->to, ifv_u1(c, label), label + 1);
    }
    /* Rule [domain]. To its caller, all of another domain's plain secrets are one family. */
    if (m->is_foreign && ifv_is_secret(&m->from, node))
        return ifv_family(c, &m->to, FAMILY_PLAIN, m->domain);
    if (node >= first && node < NO_NODE) {
        uint8_t parameter = ifv_parameter_of(node - first), part = ifv_part_of(node - first);
        if (!constructs || parameter--) {
            /* Rule [lambda]. What it captured is inside the receiver. */
            if (actual->how & HOW_LAMBDA)
                parameter = parameter < actual->captured ? 0 : parameter - actual->captured + 1;
            return ifv_parameter_node(m, parameter, part);
        }
        node = part == PART_SECRET ? NODE_SEC : NODE_RESULT;
    }
    if (node != NODE_RESULT || !(actual->how & HOW_CALLBACK)) return node;
    return ifv_parameter_node(m, 0, result_is_copied(m->pair) ? PART_SECRET : PART_PUBLIC);
}

static void match_parameters(comparison *m, const signature *actual) {
    uint8_t how = m->pair->actual.how;
    m->moves = how & (HOW_LAMBDA | HOW_CALLBACK) ||
               (actual->flags ^ m->bound.flags) & SIGNATURE_FOLDED;
    m->constructs = how & HOW_CONSTRUCTS && !(actual->flags & SIGNATURE_FOLDED);
}

/* `node` is the actual signature's. A value that was captured, boxed or folded may be found in the
 * public part of the bound's parameter too. */
static HOT void need_source(checker *c, comparison *m, uint8_t target, uint8_t node, uint8_t kind) {
    uint8_t first = FIRST_PARAMETER(&m->to);
    node = renamed(c, m, node, m->constructs);
    ifv_need(c, m, target, node, kind);
    if (m->moves && node >= first && ifv_part_of(node - first) == PART_VALUE)
        ifv_need(c, m, target, node + PART_PUBLIC, kind);
}

/* What the method does depends on its receiver if that chooses it, or if it takes its lock. */
static bool depends_on_receiver(const implementation *actual) {
    return actual->how & HOW_DISPATCHES ||
           (actual->access & (ACCESS_SYNCHRONIZED | ACCESS_STATIC)) == ACCESS_SYNCHRONIZED;
}

static void need_flows(checker *c, comparison *m, const row *r) {
    uint8_t how = m->pair->actual.how, target = renamed(c, m, r->target, m->constructs);
    bool is_released = m->is_released && !ifv_is_secret(&m->from, r->target);
    bool is_copied = r->target == NODE_RESULT && result_is_copied(m->pair);
    entry e = {0, 0, 0};
    /* A write needs a row even if nothing flows, since it shows that the call was made. Under RIFL,
     * that is released too when a platform method is. */
    if (!(is_released && how & HOW_CONTRACT && c->declared & CLASS_NAMED_ONLY && target < NO_NODE))
        need_row(c, m, target);
    if (depends_on_receiver(&m->pair->actual))
        need_source(c, m, target, FIRST_PARAMETER(&m->from), KIND_IMPLICIT);
    for (e.next = r->value; ifv_next_entry(c, &m->from, &e);) {
        uint8_t data = e.kind == KIND_REFERENCE ? KIND_VALUE : e.kind;
        /* A new result holds only what the rest of its row says, so a copy takes no more. */
        if (is_copied && e.node == NODE_RESULT) continue;
        /* Rule [release]. Data goes to the row of IO^s instead, and aliases stay where they are. */
        if (!is_released || e.kind == KIND_REFERENCE)
            need_source(c, m, target, e.node, is_copied ? data : e.kind);
        if (is_released) need_source(c, m, NODE_IO_SECRET, e.node, data);
        /* A lambda casts or unboxes its result. */
        if (how & HOW_LAMBDA && target == ROW_R) need_source(c, m, ROW_FAULT, e.node, data);
    }
}

/* Rule [lambda]. The code around the target casts the arguments, may make an object, and may run
 * an initialiser. */
static void need_lambda(checker *c, comparison *m) {
    uint8_t how = m->pair->actual.how, result = renamed(c, m, NODE_RESULT, false);
    ifv_need_arguments(c, m, ROW_FAULT, false);
    if (how & HOW_CONSTRUCTS) ifv_need(c, m, result, result, KIND_REFERENCE);
    if (how & HOW_INITIALISES) {
        need_row(c, m, NODE_STATIC);
        need_row(c, m, ROW_EX);
        ifv_need(c, m, NODE_THROWN, NODE_STATIC, KIND_REFERENCE);
    }
}

/* Rule [domain]. A library's method runs in the domain of the class that it is selected for. */
static void find_domain(checker *c, comparison *m) {
    const pair *p = m->pair;
    address caller = DOMAIN_OF(&m->to);
    if (p->receiver && !(p->actual.how & HOW_CONTRACT) && !ifv_u2(c, m->domain)) {
        pool receiver;
        ifv_open_pool(c, &receiver, p->receiver);
        m->domain = DOMAIN_OF(&receiver);
    }
    m->is_foreign = ifv_u2(c, m->domain) && !ifv_same(c, m->domain, caller);
    /* Rule [proved-base]. A library that was proved alone cannot name the applet that overrides its
     * method. It runs in its caller's domain, which is that applet's if there is no other. Nor can
     * another package call a method of an applet's class: the card's firewall stops it. */
    if (m->is_foreign && !ifv_u2(c, caller) &&
        ifv_family(c, &m->to, FAMILY_CODE, m->domain) == NO_NODE) {
        bool has_firewall = p->receiver && ifv_class_flags(c, p->assumed.class) & IS_APPLET;
        m->is_foreign = false;
        ifv_add_facts(c, has_firewall ? FACT_NEEDS_FIREWALL : FACT_OWNERLESS_SECRET);
    }
}

/* What a signature has beside its rows. */
static bool flags_are_covered(const comparison *m, const signature *actual) {
    const signature *bound = &m->bound;
    bool needs_folding = actual->flags & SIGNATURE_FOLDED || m->pair->actual.how & HOW_CALLBACK;
    if (needs_folding && !(bound->flags & SIGNATURE_FOLDED)) return false;
    if (actual->flags & ~bound->flags & SIGNATURE_OPEN) return false;
    if (actual->groups & ~bound->groups) return false;
    /* Rules [guard] and [flat-copy] take flows away, so the bound may have them only if the code
     * does, and on the same parameter. */
    if (bound->guard && (m->moves || bound->guard != actual->guard)) return false;
    if (bound->flags & SIGNATURE_COPIES && (m->moves || !(actual->flags & SIGNATURE_COPIES)))
        return false;
    return true;
}

APART bool ifv_covers(checker *c, comparison *m) {
    signature actual;
    row r;
    ifv_open_signature(c, &actual, &m->from, m->pair->actual.summary);
    if ((actual.flags | m->bound.flags) & SIGNATURE_HANDLES_SECRETS) ifv_has_secrets(c);
    find_domain(c, m);
    match_parameters(m, &actual);
    if (!flags_are_covered(m, &actual)) return false;
    if (m->pair->actual.how & HOW_LAMBDA) need_lambda(c, m);
    for (ifv_first_row(&r, &actual); ifv_next_row(c, &m->from, &r);) need_flows(c, m, &r);
    /* Rule [code-sees]. Being called is information, and so is each argument. */
    if (m->is_foreign)
        ifv_need_arguments(c, m, ifv_family(c, &m->to, FAMILY_CODE, m->domain), false);
    return m->covered;
}
