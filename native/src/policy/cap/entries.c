/* Rule [entry], for packages. The entries are found from the Applet component, the classes' tables
 * and the exports, and never taken from the certificate. */
#include "../policy.h"

static bool is_install(checker *c, uint16_t position) {
    uint16_t install;
    uint8_t applet = 0;
    while ((install = ifv_install_method(c, applet++)) != NO_METHOD && install != position)
        continue;
    return install == position;
}

/* Rule [floor]. A method must declare the roles that the floor gives it, unless it is judged. */
static void check_roles(checker *c, const pair *p, const standing *s) {
    uint8_t judged = s->is_platform_entry || ifv_is_public_entry(c, &p->actual) ? ROLE_ENTRY : 0;
    REQUIRE(c, !(s->demanded & ~s->declared & ~judged), WHY_ROLE_MISSING);
}

static void set_type(checker *c, pair *p) {
    p->member.type = ifv_row_of(c, &p->member) + METHOD_AT_TYPE;
}

/* Each method as code, whichever tables it is in. */
APART static void admit_bodies(checker *c, const unit *u, pair *p) {
    for (c->place.method = 0; c->place.method < ifv_u2(c, u->methods); c->place.method++) {
        standing s;
        ifv_set_body(&p->member, c->class, c->place.method);
        ifv_find_method(c, &p->member, &p->actual);
        set_type(c, p);
        ifv_find_standing(c, c->class, &p->member, 0, &s);
        s.is_platform_entry = is_install(c, c->place.method);
        /* Otherwise its first argument would be taken for `this`, and never be null. */
        REQUIRE(c, !s.is_platform_entry || p->actual.access & ACCESS_STATIC, WHY_INSTALL);
        /* A call by its offset would meet no signature, and run whatever follows its header. */
        REQUIRE(c, ~p->actual.access & (ACCESS_ABSTRACT | ACCESS_PRIVATE), WHY_ABSTRACT_UNLISTED);
        check_roles(c, p, &s);
        REQUIRE(c, !(p->actual.roles & ROLE_RELEASE) || ifv_floor_releases(c, &p->member, 0),
                WHY_METHOD_RELEASED);
        if (!(p->actual.access & ACCESS_ABSTRACT)) ifv_judge_if_entry(c, p, &s);
        if (!OK(c)) return;
    }
    c->place.method = IFV_NOWHERE;
}

static bool is_same_standing(const standing *a, const standing *b) {
    return a->declared == b->declared && a->demanded == b->demanded && a->groups == b->groups &&
           a->is_platform_entry == b->is_platform_entry && a->is_shareable == b->is_shareable &&
           a->overrides_platform == b->overrides_platform;
}

/* Holds p->actual to what the superclass has for its token. Returns whether it is still to be
 * judged: an inherited method is only if a new interface, or a rule, makes more of it here. */
APART static bool compare_with_superclass(checker *c, const pair *p, const standing *s) {
    address superclass = ifv_superclass(c, p->member.class), row;
    uint8_t held = s->declared | s->demanded;
    standing before;
    key above;
    ifv_set_virtual(&above, superclass,
                    ifv_token_in(c, p->member.class, superclass, (uint8_t)p->member.token));
    row = ifv_row_of(c, &above);
    if (row != ifv_row_of(c, &p->member)) {
        /* Rule [call-mode]. Calls of a final method are checked against that alone. */
        REQUIRE(c, !row || !(ifv_u1(c, row + METHOD_AT_ACCESS) & ACCESS_FINAL),
                WHY_OVERRIDES_FINAL);
        check_roles(c, p, s);
        return true;
    }
    ifv_find_standing(c, superclass, &above, 0, &before);
    held &= (uint8_t) ~(before.declared | before.demanded);
    /* The platform's code is not checked, so it can be no entry. Nor can an inherited method
     * become a source or a sink, or get a port: a call that names its own class runs it too. */
    REQUIRE(c, !held || !(p->actual.how & HOW_CONTRACT), WHY_PLATFORM_HAS_ROLE);
    REQUIRE(c,
            (!(held & ROLES_OBSERVED) || p->actual.access & ACCESS_ABSTRACT) &&
                !(ifv_floor_ports(c, &p->member) & ~ifv_floor_ports(c, &above)),
            WHY_INHERITED_GAINS_ROLE);
    return !(p->actual.how & HOW_CONTRACT) && !is_same_standing(s, &before);
}

/* p->member is a token of a class, and p->actual its method. Returns whether that is an entry. */
APART static bool admit_token(checker *c, pair *p) {
    bool is_entry;
    standing s;
    set_type(c, p);
    ifv_find_standing(c, p->member.class, &p->member, 0, &s);
    if (!compare_with_superclass(c, p, &s)) return false;
    p->actual.roles = p->actual.roles & ROLE_RELEASE ? 0 : s.declared | s.demanded;
    /* If the outside can call a source, no signature shows that its result is secret. */
    if (s.overrides_platform && (s.declared | s.demanded) & ROLE_SOURCE)
        c->facts.overrides_leak = LEVEL_FAULTS;
    if (p->actual.access & ACCESS_ABSTRACT) return false;
    is_entry = ifv_judge_if_entry(c, p, &s);
    /* The runtime asks an exception that escapes for its status word. */
    if (ifv_class_flags(c, p->member.class) & IS_THROWABLE && s.groups)
        ifv_analyses_judge(c, p, ENTRY_OTHER);
    if (s.overrides_platform) ifv_analyses_judge(c, p, ENTRY_OVERRIDE);
    if (s.groups) ifv_offer_callback(c, p, s.groups);
    return is_entry;
}

static void blame_method(checker *c, address owner, uint16_t position) {
    if (!OK(c) && owner == c->class && c->place.method == IFV_NOWHERE) c->place.method = position;
}

/* Whoever calls an entry of an instance must first be able to make one. Its constructors are the
 * exported methods that have a receiver. */
static void judge_constructors(checker *c, pair *p, address class) {
    ifv_write(c, class + AT_CLASS_FLAGS, ifv_class_flags(c, class) | IS_ENTERED, 2);
    for (uint8_t token = ifv_table_size(c, class, TABLE_STATICS); token-- && OK(c);) {
        ifv_set_body(&p->member, c->class, ifv_look_up(c, class, TABLE_STATICS, token));
        ifv_find_method(c, &p->member, &p->actual);
        set_type(c, p);
        if (!(p->actual.access & ACCESS_STATIC)) ifv_analyses_judge(c, p, ENTRY_CONSTRUCTOR);
        blame_method(c, c->class, p->actual.item);
    }
}

APART static void admit_class(checker *c, pair *p, address class) {
    uint16_t flags = ifv_class_flags(c, class);
    bool is_entered;
    if (flags & (IS_KEY | IS_LOOSE)) ifv_add_facts(c, FACT_EXPOSED_KEYS);
    if (flags & IS_LOOSE) ifv_add_facts(c, FACT_HAS_LOOSE);
    if (flags & IS_INTERFACE) return;
    is_entered = ifv_class_flags(c, ifv_superclass(c, class)) & IS_ENTERED;
    for (uint16_t token = 0; token < NO_TOKEN && OK(c); token++) {
        ifv_set_virtual(&p->member, class, token);
        if (!ifv_find_method(c, &p->member, &p->actual)) continue;
        if (admit_token(c, p)) is_entered = true;
        blame_method(c, p->actual.owner, p->actual.item);
    }
    if (is_entered) judge_constructors(c, p, class);
}

void ifv_admit_members(checker *c, const unit *u, pair *p) {
    ifv_add_facts(c, FACT_ON_CARD);
    ifv_check_build(c);
    ifv_admit_fields(c);
    if (OK(c)) admit_bodies(c, u, p);
    for (address class = c->class; (class = ifv_next_record(c, class, RECORD_CLASS));)
        admit_class(c, p, class);
}
