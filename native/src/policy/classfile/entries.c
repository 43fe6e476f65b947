/* Rule [entry]: finds every method that can be called from outside the checked code, and has the
 * analyses judge it. The platform's entries are found from the hierarchy, and never taken from the
 * certificate. */
#include "../policy.h"

/* Code that no analysis can follow. It counts as a leak as soon as there is a secret. */
static void forbid_secrets(checker *c) {
    c->facts.entries_leak = LEVEL_FAULTS;
}

/* Offers p->actual to those who may call it without naming its class: the platform's callbacks in
 * these groups and, if it `is_loose`, all who call a method with its key. */
static void publish(checker *c, pair *p, uint8_t groups, bool is_loose) {
    if (is_loose) {
        address known = ifv_find_by_key(c, &p->member);
        if (known) groups |= ifv_u1(c, known + AT_GROUPS);
        p->actual.groups = ALL_GROUPS;
        ifv_offer(c, p);
    }
    if (!groups) return;
    /* Rule [callback]. All callbacks meet under one key, and differ by their groups. */
    p->actual.groups = groups;
    p->actual.how |= HOW_CALLBACK;
    ifv_set_key(c, &p->member, ROM(NAME_EMPTY), ROM(NAME_VALUE_OF_TYPE));
    ifv_offer(c, p);
}

/* Rule [lambda]. It implements any interface's method with its key. The floor lists those that
 * are entries, or have ports, with no class. */
APART void ifv_admit_lambda(checker *c, pair *p, bool is_entry) {
    for (address rule = 0; (rule = ifv_next_general_rule(c, rule, ROLE_ENTRY));) {
        if (!ifv_rule_covers(c, rule + AT_NAMES + 2, &p->member)) continue;
        REQUIRE(c, !ifv_u1(c, rule + AT_PORTS), WHY_LAMBDA_PORT);
        is_entry = true;
    }
    ifv_add_facts(c, FACT_HAS_LOOSE);
    if (is_entry || c->declared & CLASS_ALL_PUBLIC)
        ifv_analyses_judge(c, p, is_entry ? ENTRY_NAMED : ENTRY_OTHER);
    if (ifv_cannot_be_followed(c, &p->member, false)) forbid_secrets(c);
    ifv_analyses_judge(c, p, ENTRY_OVERRIDE);
    publish(c, p, 0, true);
}

/* Whether the platform starts a program there. An unknown supertype may be a vendor's applet. */
static bool is_start(checker *c, const pair *p) {
    address known = ifv_find_by_key(c, &p->member);
    uint8_t traits = known ? ifv_u1(c, known + AT_TRAITS) : 0;
    return (traits & TRAIT_START && !(p->actual.access & ACCESS_PRIVATE)) ||
           (traits & TRAIT_VENDOR_START && ifv_own_flags(c) & IS_LOOSE);
}

/* Whether a nearer class's method runs in place of the inherited p->actual. */
static bool is_replaced(checker *c, const pair *p) {
    address at = c->class;
    for (; at && at != p->actual.owner && !(ifv_class_flags(c, at) & IS_PLATFORM);
         at = ifv_superclass(c, at)) {
        address nearer = ifv_find_member(c, at, RECORD_METHOD, &p->member);
        if (nearer && (p->actual.access & NOT_SELECTED || !(ifv_access(c, nearer) & NOT_SELECTED)))
            return true;
    }
    return false;
}

/* Whether the class being loaded may implement an interface's method, p->actual, by inheriting
 * the platform's. That code is not checked, so it can be no entry, source or sink. */
static bool is_left_to_platform(checker *c, const pair *p) {
    if (!(ifv_class_flags(c, p->actual.owner) & ~ifv_own_flags(c) & IS_INTERFACE))
        return false;
    for (address at = c->class; at; at = ifv_superclass(c, at)) {
        uint16_t flags = ifv_class_flags(c, at);
        if (flags & IS_INCOMPLETE ||
            (flags & IS_PLATFORM && ifv_find_member(c, at, RECORD_METHOD, &p->member)))
            return true;
    }
    return false;
}

/* Rules [floor] and [inherited-role]: the roles that p->actual declares must be enough. */
static void check_declared_roles(checker *c, const pair *p, const standing *s) {
    const implementation *method = &p->actual;
    uint8_t held = s->declared | s->demanded;
    if (method->owner == c->class) {
        uint8_t judged = s->is_platform_entry || ifv_is_public_entry(c, method) ? ROLE_ENTRY : 0;
        REQUIRE(c, !(s->demanded & ~s->declared & ~judged), WHY_ROLE_MISSING);
        REQUIRE(c,
                !c->floor || !(method->roles & ROLE_RELEASE) ||
                    ifv_floor(c, c->class, &p->member, 0) & ROLE_RELEASE,
                WHY_METHOD_RELEASED);
    } else if (method->access & ACCESS_ABSTRACT) {
        REQUIRE(c, !held || !is_left_to_platform(c, p), WHY_PLATFORM_HAS_ROLE);
    } else {
        /* An inherited method cannot become a source or a sink here. A call that names only its own
         * class would run it too, and was never made to show the role. */
        REQUIRE(c, !(held & ~method->roles & ROLES_OBSERVED), WHY_INHERITED_GAINS_ROLE);
        ifv_check_ports(c, &p->member, method->owner, 0);
    }
}

/* Rules [open-world] and [hidden-call]: what the platform may do with an instance method. */
static void admit_override(checker *c, pair *p, const standing *s) {
    uint16_t flags = ifv_own_flags(c);
    if (ifv_cannot_be_followed(c, &p->member, s->overrides_platform)) forbid_secrets(c);
    /* The VM asks an exception that escapes for its text. */
    if (flags & IS_THROWABLE && s->groups) ifv_analyses_judge(c, p, ENTRY_OTHER);
    if (s->overrides_platform) ifv_analyses_judge(c, p, ENTRY_OVERRIDE);
    publish(c, p, s->groups, flags & IS_LOOSE);
}

/* p->actual is a method that the class being loaded declares or inherits. Returns whether it is
 * an entry that needs an instance. */
APART static bool admit_method(checker *c, pair *p) {
    implementation *method = &p->actual;
    bool is_special = ifv_is_special(c, p->member.name), is_entry, starts;
    bool is_instance = !is_special && !(method->access & ACCESS_STATIC);
    standing s;
    uint8_t held;
    if (method->owner != c->class && (is_special || is_replaced(c, p))) return false;
    ifv_find_standing(c, c->class, &p->member, 0, &s);
    starts = is_start(c, p);
    s.is_platform_entry |= starts;
    check_declared_roles(c, p, &s);
    held = s.declared | s.demanded;
    /* Rule [firewall]. Only a card gives an entry a context, and it calls none of these. */
    if (c->declared & CLASS_WALLED &&
        (starts || held & ROLE_ENTRY || c->declared & CLASS_ALL_PUBLIC))
        ifv_add_facts(c, FACT_NO_FIREWALL);
    method->roles = method->roles & ROLE_RELEASE ? 0 : held;
    /* If the outside can call a source, no signature shows that its result is secret. */
    if (s.overrides_platform && held & ROLE_SOURCE && is_instance)
        c->facts.overrides_leak = LEVEL_FAULTS;
    if (method->access & ACCESS_ABSTRACT) {
        /* The platform may call back a lambda that implements this source or sink. A lambda has no
         * roles of its own, so the abstract method is offered, to make callers show them. */
        if (held & ROLES_OBSERVED) publish(c, p, s.groups, false);
        return false;
    }
    is_entry = ifv_judge_if_entry(c, p, &s);
    if (ifv_runs_unseen(c, &p->member)) ifv_analyses_judge(c, p, ENTRY_UNSEEN);
    /* For the JVM, even a package-private method overrides a public one. */
    if (is_instance && !(method->access & ACCESS_PRIVATE)) admit_override(c, p, &s);
    return is_entry && is_instance;
}

static void take_member(checker *c, pair *p, address member) {
    ifv_recall_member(c, member, &p->actual);
    ifv_key_at(c, &p->member, member + AT_NAMES);
}

/* The record of a rejected class's own method will be gone by the time that anyone looks. */
static void blame_member(checker *c, address member) {
    if (OK(c)) return;
    c->place.record = OFFSET(member);
    if (ifv_owner(c, member) == c->class && ifv_u1(c, member + AT_KIND) == RECORD_METHOD)
        c->place.method = ifv_u2(c, member + AT_ITEM);
}

static void admit_class(checker *c, pair *p) {
    uint16_t flags = ifv_own_flags(c);
    if (flags & (IS_KEY | IS_LOOSE)) ifv_add_facts(c, FACT_EXPOSED_KEYS);
    if (flags & IS_LOOSE) ifv_add_facts(c, FACT_HAS_LOOSE);
    if (flags & (IS_APPLET | IS_SHAREABLE)) ifv_add_facts(c, FACT_ON_CARD);
    if (ifv_unboxes_unseen(c)) forbid_secrets(c);
    /* If `entry A.run` was compiled when A was a class, no lambda was made an entry for it, and
     * the floor has a rule for A with no member. Were A now an interface, a lambda could
     * implement `run` and go unjudged. */
    ifv_set_key(c, &p->member, ROM(NAME_EMPTY), ROM(NAME_EMPTY));
    REQUIRE(c, !(flags & IS_INTERFACE) || !ifv_floor(c, c->class, &p->member, 0),
            WHY_NOW_INTERFACE);
}

/* Whoever calls an entry of an instance must first be able to make one. */
static void judge_constructors(checker *c, pair *p) {
    ifv_add_class_flags(c, IS_ENTERED);
    for (address member = c->class; (member = ifv_next_member(c, member));) {
        if (ifv_u1(c, member + AT_KIND) != RECORD_METHOD || !ifv_is_special(c, member + AT_NAMES))
            continue;
        take_member(c, p, member);
        ifv_analyses_judge(c, p, ENTRY_CONSTRUCTOR);
        blame_member(c, member);
    }
}

/* An inherited member can gain a role here only from a new interface, or from a rule that names
 * this class. Otherwise it was admitted with its own class. */
APART void ifv_admit_members(checker *c, const unit *u, pair *p) {
    bool may_gain = ifv_interface_count(c, u) ||
                    ifv_find(c, IFV_STORE, RECORD_FLOOR, ifv_hash_of(c, c->class));
    bool is_entered = ifv_own_flags(c) & IS_ENTERED;
    address class;
    admit_class(c, p);
    for (uint8_t index = 0; (!index || may_gain) && (class = ifv_supertype(c, c->class, index));
         index++) {
        if (ifv_class_flags(c, class) & IS_PLATFORM) continue;
        for (address member = class; (member = ifv_next_member(c, member));) {
            take_member(c, p, member);
            if (ifv_u1(c, member + AT_KIND) == RECORD_FIELD) ifv_admit_field(c, p, member);
            else if (admit_method(c, p)) is_entered = true;
            blame_member(c, member);
        }
    }
    if (is_entered) judge_constructors(c, p);
}
