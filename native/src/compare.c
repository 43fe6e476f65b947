/* The order on signatures: whether the linker's `assumed` allows all that its `actual` does. */
#include "checker.h"

static void open_pool_of(checker *c, pool *p, const statement *s) {
    if (s->flags & CLAIM_CONTRACT) *p = c->contracts;
    else ifv_open_pool(c, p, ifv_owner(c, s->owner));
}

static void open_bound(checker *c) {
    linker *l = LINK(c);
    open_pool_of(c, &l->to, &l->assumed);
    ifv_open_signature(c, &l->bound, &l->to, l->assumed.data);
    l->folds = l->bound.flags & SIGNATURE_FOLDED;
    l->covered = true;
    l->row_target = NO_NODE;
}

/* Finds the bound's row. It is often the same as last time. */
static HOT bool find_row(checker *c, uint8_t target) {
    linker *l = LINK(c);
    if (target != l->row_target)
        l->row_target = ifv_find_row(c, &l->bound, target, &l->row) ? target : NO_NODE;
    return l->row_target != NO_NODE;
}

static void need_row(checker *c, uint8_t target) {
    if (!find_row(c, target)) LINK(c)->covered = false;
}

static void need(checker *c, uint8_t target, uint8_t node, uint8_t kind) {
    linker *l = LINK(c);
    if (!find_row(c, target) || ifv_kind_in(c, &l->to, l->row, node) < kind) l->covered = false;
}

static uint8_t parameter_node(linker *l, uint16_t parameter, uint8_t part) {
    uint16_t node = (uint16_t)(FIRST_PARAMETER(&l->to) + (l->folds ? 0 : 3 * parameter) + part);
    return node < NO_NODE ? (uint8_t)node : NO_NODE;
}

/* The platform keeps no pointer that a callback of this group returns. It copies the contents, as
 * a key derivation does with its parameters, and its contract finds them in the secret part. */
static bool only_reads_result(linker *l) {
    return l->actual.flags & HOW_CALLBACK && l->assumed.groups == 1 << GROUP_TEXT;
}

/* The node of the bound that stands for a node of the actual signature. */
static uint8_t renamed(checker *c, uint8_t node) {
    linker *l = LINK(c);
    uint8_t how = l->actual.flags, first = FIRST_PARAMETER(&l->from), parameter, part;
    bool is_family = node >= NODE_FIRST_PARAMETER && node < first;
    if (is_family) {
        address label = ifv_label(c, &l->from, node - NODE_FIRST_PARAMETER + 1);
        return ifv_family(c, &l->to, ifv_u1(c, label), label + 1);
    }
    if (l->foreign && ifv_is_secret(&l->from, node))
        return ifv_family(c, &l->to, FAMILY_PLAIN, l->domain);
    if (node >= first && node < NO_NODE) {
        parameter = ifv_parameter(node - first);
        part = ifv_part(node - first);
        if (!(how & HOW_CONSTRUCTS) || parameter--) {
            if (!(how & HOW_LAMBDA)) return parameter_node(l, parameter, part);
            parameter = parameter < l->actual.captured ? 0 : parameter - l->actual.captured + 1;
            return parameter_node(l, parameter, part);
        }
        node = part == 2 ? NODE_SEC : NODE_RESULT;
    }
    if (node != NODE_RESULT || !(how & HOW_CALLBACK)) return node;
    return parameter_node(l, 0, only_reads_result(l) ? 2 : 1);
}

/* A value that was captured, boxed or folded is found in the parameter's public part too. */
static void need_source(checker *c, uint8_t target, uint8_t node, uint8_t kind, bool moved) {
    uint8_t first = FIRST_PARAMETER(&LINK(c)->to);
    node = renamed(c, node);
    need(c, target, node, kind);
    if (moved && node >= first && ifv_part(node - first) == 0) need(c, target, node + 1, kind);
}

/* The target must depend on every argument of the member at hand. */
static void need_arguments(checker *c, uint8_t target, uint8_t kind, bool is_static, bool secrets) {
    linker *l = LINK(c);
    address at = l->descriptor + 3;
    uint16_t parameter = 0;
    uint8_t slots, type = TYPE_VALUE;
    need_row(c, target);
    for (bool receiver = !is_static; receiver || !ifv_at_result(c, &at); receiver = false) {
        if (!receiver) type = ifv_type(c, &at, &slots);
        need(c, target, parameter_node(l, parameter, 0), kind);
        if (receiver || type != TYPE_VALUE) need(c, target, parameter_node(l, parameter, 1), kind);
        if (secrets && type == TYPE_DEEP) need(c, target, parameter_node(l, parameter, 2), kind);
        parameter++;
    }
}

/* With no renaming, one walk along both values shows that the bound's row has every entry. */
static bool row_is_covered(checker *c, const signature *actual) {
    linker *l = LINK(c);
    entry e = {0, 0, 0}, allowed = {0, 0, 0};
    if (!find_row(c, actual->target)) return false;
    allowed.next = l->row;
    for (e.next = actual->value; ifv_next_entry(c, actual->pool, &e);) {
        while (allowed.node != e.node || allowed.kind < e.kind) {
            if (!ifv_next_entry(c, &l->to, &allowed)) return false;
        }
    }
    return true;
}

static void need_rows(checker *c, signature *actual, bool moved) {
    linker *l = LINK(c);
    uint8_t how = l->actual.flags;
    bool plain = HAS_SHORT_CUTS && !(how & ~(HOW_CONTRACT | HOW_BOUND)) && !l->folds &&
                 !l->foreign && !l->from.families && !l->to.families;
    if (plain && how & l->assumed.flags & CLAIM_CONTRACT && l->assumed.data == l->actual.data)
        return;
    while (ifv_next_row(c, actual)) {
        if (plain && row_is_covered(c, actual)) continue;
        uint8_t target = renamed(c, actual->target);
        bool released = how & HOW_RELEASED && !ifv_is_secret(actual->pool, actual->target);
        bool is_copied = actual->target == NODE_RESULT && only_reads_result(l);
        entry e = {0, 0, 0};
        /* Under RIFL, a released contract's outputs are not even seen to happen. */
        if (!(released && how & HOW_CONTRACT && c->class_bits & CLASS_NAMED_ONLY &&
              target < NO_NODE))
            need_row(c, target);
        if (how & HOW_DISPATCHES) {
            need_source(c, target, FIRST_PARAMETER(actual->pool), KIND_IMPLICIT, moved);
        }
        for (e.next = actual->value; ifv_next_entry(c, actual->pool, &e);) {
            uint8_t data = e.kind == KIND_REFERENCE ? KIND_VALUE : e.kind;
            if (!released || e.kind == KIND_REFERENCE)
                need_source(c, target, e.node, is_copied ? data : e.kind, moved);
            if (released) need_source(c, NODE_IO_SECRET, e.node, data, moved);
            /* A lambda casts or unboxes its result. */
            if (how & HOW_LAMBDA && target == ROW_R) need_source(c, ROW_FAULT, e.node, data, moved);
        }
    }
}

/* What the code around a lambda's target does. */
static void need_lambda(checker *c) {
    uint8_t how = LINK(c)->actual.flags, result = renamed(c, NODE_RESULT);
    need_arguments(c, ROW_FAULT, KIND_VALUE, false, false);
    if (how & HOW_CONSTRUCTS) need(c, result, result, KIND_REFERENCE);
    if (how & HOW_INITIALISES) {
        need_row(c, NODE_STATIC);
        need_row(c, ROW_EX);
        need(c, NODE_THROWN, NODE_STATIC, KIND_REFERENCE);
    }
}

/* A library's method runs in the domain of the class that it is selected for, if one is given. */
bool ifv_covers(checker *c, address class) {
    linker *l = LINK(c);
    uint8_t how = l->actual.flags;
    signature actual;
    bool folded, moved;
    open_bound(c);
    open_pool_of(c, &l->from, &l->actual);
    ifv_open_signature(c, &actual, &l->from, l->actual.data);
    if ((actual.flags | l->bound.flags) & SIGNATURE_HANDLES_SECRETS) ifv_has_secrets(c);
    l->domain = DOMAIN(&l->from);
    if (how & HOW_BOUND && !ifv_same(c, l->domain, DOMAIN(&l->to))) return false;
    if (class && !(how & HOW_CONTRACT) && !ifv_u2(c, l->domain))
        l->domain = ifv_owner(c, class) + 4;
    l->foreign = ifv_u2(c, l->domain) && !ifv_same(c, l->domain, DOMAIN(&l->to));
    /* A library that was proved alone cannot name the applet that overrides its method. It runs in
     * its caller's domain, which is that applet's if there is no other. Nor can another package
     * call a method of an applet's class: the card's firewall stops it. */
    if (l->foreign && !ifv_u2(c, DOMAIN(&l->to)) &&
        ifv_family(c, &l->to, FAMILY_CODE, l->domain) == NO_NODE) {
        l->foreign = false;
        c->state |= class && ifv_flags(c, l->class) & IS_APPLET ? STATE_PROVED_BASE
                                                                : STATE_OWNERLESS_SECRET;
    }

    folded = actual.flags & SIGNATURE_FOLDED;
    moved = how & (HOW_LAMBDA | HOW_CALLBACK) || folded != l->folds;
    if ((folded || how & HOW_CALLBACK) && !l->folds) return false;
    if (actual.flags & ~l->bound.flags & SIGNATURE_OPEN || actual.groups & ~l->bound.groups) {
        return false;
    }
    /* A guard and COPIES take flows away, so the bound may have them only if the code does. */
    if (l->bound.guard && (moved || l->bound.guard != actual.guard)) return false;
    if (l->bound.flags & SIGNATURE_COPIES && (moved || !(actual.flags & SIGNATURE_COPIES))) {
        return false;
    }
    if (how & HOW_LAMBDA) need_lambda(c);
    if (folded) l->actual.flags &= (uint8_t)~HOW_CONSTRUCTS;
    need_rows(c, &actual, moved);
    l->actual.flags = how;
    if (l->foreign) {
        need_arguments(c, ifv_family(c, &l->to, FAMILY_CODE, l->domain), KIND_VALUE,
                       l->actual.captured == 0xFF, false);
    }
    return l->covered;
}

/* The first node that a source fills if it writes it. The program's own method may fill `this`.
 * The platform's object only holds a position or a mode, so there it is the arguments alone. */
static uint8_t first_filled(checker *c, bool is_static, bool *returns_object) {
    linker *l = LINK(c);
    address at = l->descriptor + 3;
    bool fills_this = !is_static && !(l->actual.flags & HOW_CONTRACT), fills = fills_this;
    uint8_t slots;
    while (!ifv_at_result(c, &at)) fills |= ifv_type(c, &at, &slots) != TYPE_VALUE;
    *returns_object = ifv_type(c, &at, &slots) != TYPE_VALUE;
    return fills ? parameter_node(l, !is_static && !fills_this, 1) : NO_NODE;
}

static bool is_filled(uint8_t node, uint8_t first) {
    return node >= first && node < NO_NODE && ifv_part(node - first) == 0;
}

/* An assumption about a sink must show what it sees, and one about a source what it gives. */
void ifv_check_roles(checker *c, uint8_t roles, bool is_static) {
    linker *l = LINK(c);
    signature rows;
    bool returns_object;
    uint8_t first;
    if (!(roles & (ROLE_SINK | ROLE_SOURCE))) return;
    open_bound(c);
    first = first_filled(c, is_static, &returns_object);
    if (roles & ROLE_SOURCE) ifv_has_secrets(c);
    if (roles & ROLE_SINK) need_arguments(c, NODE_IO, KIND_VALUE, is_static, true);
    for (rows = l->bound; roles & ROLE_SOURCE && ifv_next_row(c, &rows);) {
        entry e = {0, 0, 0};
        /* With a contract's release withdrawn, whether it fails is secret too. */
        if (rows.target == ROW_R || is_filled(rows.target, first) ||
            (rows.target == ROW_FAULT && l->actual.roles & BUILT_IN_RELEASE))
            need(c, rows.target, NODE_IO_SECRET, KIND_VALUE);
        /* It may fill an argument that it has kept, and what it returns may be kept too. */
        for (e.next = rows.value; ifv_next_entry(c, &l->to, &e);) {
            if (e.kind == KIND_REFERENCE &&
                ((rows.target == NODE_RESULT && returns_object) || is_filled(e.node, first)))
                need(c, e.node, NODE_IO_SECRET, KIND_VALUE);
        }
    }
    REQUIRE(c, l->covered, IFV_WEAK_POLICY);
}
