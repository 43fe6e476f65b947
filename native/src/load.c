/* The public functions, and the order of a load. */
#include "checker.h"

typedef char workspace_is_large_enough[sizeof(checker) <= sizeof(ifv_workspace) ? 1 : -1];

/* The callers cast the workspace themselves: an optimiser can then see that its address is a
 * constant, and drop the parameter from every function. */
static void prepare(checker *c, const ifv_config *config) {
    uint8_t *byte = (uint8_t *)c;
    while (byte < (uint8_t *)(&c->u.load + 1)) *byte++ = 0;
    c->config = config;
#ifndef IFV_SMALL
    for (uint8_t area = 0; area < 4; area++) {
        c->memory[area] = config->memory[area];
        c->mapped[area] = config->memory[area] ? config->size[area] : 0;
    }
#endif
    c->place.method = c->place.offset = c->place.constant = IFV_NOWHERE;
    /* The checker finds names in the image by their offsets. In any other layout it would take
     * "<clinit>" for some other name, and pass over what it must judge. */
    REQUIRE(c, config->size[IFV_CONTRACTS] > ROM_OPCODES && ifv_u4(c, ROM(ROM_LAYOUT)) == LAYOUT,
            IFV_BAD_CONTRACTS);
    ifv_open_pool(c, &c->contracts, ifv_address(c, ROM(ROM_POOL)));
}

/* The certificate's pool is copied into the store, where later classes will read it. */
APART static void open_certificate(checker *c) {
    address record, pool_at = c->cursor + 2;
    REQUIRE(c, ifv_u1(c, c->cursor) == CERTIFICATE_FORMAT, IFV_BAD_VERSION);
    c->class_bits = ifv_u1(c, c->cursor + 1);
    REQUIRE(c, LEVEL(c) && ifv_u2(c, pool_at) <= MAX_POOL, IFV_BAD_CERTIFICATE);
    REQUIRE(c,
            !c->floor_level || (LEVEL(c) >= (c->floor_level & 3) &&
                                !(c->class_bits & ~c->floor_level & CLASS_NAMED_ONLY)),
            IFV_WEAK_POLICY);
    if (!(c->class_bits & CLASS_ALL_PUBLIC)) c->state |= STATE_NEEDS_ENTRY;
    c->tables = ifv_after(c, pool_at) + 2;
    c->cursor = ifv_after(c, c->tables - 2);
    ifv_begin(c);
    record = ifv_append(c, RECORD_POOL, &LINK(c)->actual);
    ifv_put_name(c, pool_at);
    ifv_seal(c, record, (uint16_t)record);
    ifv_open_pool(c, &c->own, record + AT_NAMES);
    ifv_add_class(c, record + AT_NAMES);
}

static void name_member(checker *c, address member) {
    ifv_set_member(c, ifv_utf8(c, ifv_u2(c, member + 2)), ifv_utf8(c, ifv_u2(c, member + 4)));
}

static void add_member(checker *c, uint8_t kind) {
    linker *l = LINK(c);
    address record;
    REQUIRE(c, !ifv_find_member(c, c->class, kind), IFV_BAD_CLASS);
    record = ifv_append(c, kind, &l->actual);
    ifv_put_name(c, l->name);
    ifv_put_name(c, l->descriptor);
    ifv_seal(c, record, (uint16_t)(l->hash + ifv_u2(c, c->class + AT_HASH)));
}

APART static void add_fields(checker *c) {
    statement *field = &LINK(c)->actual;
    address at = c->u.load.fields + 2;
    for (uint16_t count = ifv_u2(c, c->u.load.fields); count-- && OK(c);) {
        field->data = ifv_short(c, &c->cursor);
        field->flags = ifv_u1(c, at + 1) & ACCESS_STATIC;
        if (field->data) {
            ifv_has_secrets(c);
            ifv_check_label(c, field->data, field->flags);
        }
        name_member(c, at);
        add_member(c, RECORD_FIELD);
        at += 6;
        ifv_attribute(c, &at, 0);
    }
}

/* Native code is not checked, so its signature must allow what native code can do. */
static void check_native(checker *c) {
    linker *l = LINK(c);
    l->assumed = l->actual;
    l->assumed.flags = 0;
    ifv_recall(c, ifv_address(c, ROM(ROM_NATIVE)), &l->actual);
    l->actual.flags = HOW_CONTRACT | (l->assumed.roles & ROLE_RELEASE ? HOW_RELEASED : 0);
    REQUIRE(c, ifv_covers(c, 0), IFV_BAD_SIGNATURE);
}

static void add_method(checker *c, address code) {
    linker *l = LINK(c);
    if (l->actual.roles & (ROLE_SOURCE | ROLE_SINK)) c->state |= STATE_HAS_ROLES;
    if (l->actual.roles & ROLE_SOURCE || l->actual.groups & ~RESULT_SEEN) ifv_has_secrets(c);
    ifv_check_ports(c, 0, l->actual.groups);
    l->actual.groups =
        (uint8_t)(c->place.method >> 8); /* A class's method has its position there. */
    l->actual.captured = (uint8_t)c->place.method;
    add_member(c, RECORD_METHOD);
    if (ifv_is(c, l->name, NAME_INITIALISER)) {
        if (REQUIRE(c, code, IFV_BAD_CLASS) && !ifv_is_inert(c, code)) {
            ifv_write(c, c->class + AT_FLAGS, ifv_flags(c, c->class) | IS_ACTIVE, 2);
        }
    } else if (!code && !(l->actual.flags & ACCESS_ABSTRACT)) {
        check_native(c);
    }
}

/* What the method at hand assumes apart from its class: a call that it alone releases, or one
 * that it makes both virtually and to `super`. */
static void link_method(checker *c, address at) {
    LINK(c)->within_name = LINK(c)->name;
    LINK(c)->within_descriptor = LINK(c)->descriptor;
    for (uint8_t count = ifv_u1(c, at++); count-- && OK(c);) {
        uint16_t index = (uint16_t)(ifv_number(c, &at) >> 1);
        uint24 claim = ifv_number(c, &at);
        REQUIRE(c, claim >> 3, IFV_BAD_CERTIFICATE);
        c->place.constant = index;
        ifv_assume_call(c, index, claim);
        if (OK(c)) c->place.constant = IFV_NOWHERE;
    }
}

static void visit_methods(checker *c, bool link) {
    address at = c->u.load.methods + 2, code, proof[2];
    uint16_t count = ifv_u2(c, c->u.load.methods);
    if (!OK(c)) return;
    for (c->place.method = 0; c->place.method < count && OK(c);) {
        address method = at;
        code = ifv_read_method(c, &at, &LINK(c)->actual, proof);
        if (!link || proof[0]) name_member(c, method);
        if (!link) add_method(c, code);
        else if (proof[0]) link_method(c, proof[0]);
        if (OK(c)) c->place.method++;
    }
    if (OK(c)) c->place.method = IFV_NOWHERE;
}

APART static void link_class(checker *c) {
    address methods;
    ifv_check_domain(c);
    add_fields(c);
    /* A clone would be another instance with the same secrets. */
    REQUIRE(c, !(ifv_flags(c, c->class) & IS_STRICT) || !ifv_extends(c, NAME_CLONEABLE),
            IFV_NOT_SHARED);
    methods = c->cursor;
    visit_methods(c, false);
    ifv_judge_members(c);
    ifv_answer_assumptions(c);
    ifv_link_constants(c);
    REQUIRE(c, c->cursor == c->u.load.certificate_end, IFV_BAD_CERTIFICATE);
    c->cursor = methods;
    visit_methods(c, true);
    c->cursor = methods;
    /* What is loose may implement a Shareable interface, so another applet may call it. */
    if (c->state & STATE_HAS_LOOSE && c->state & STATE_ON_CARD) c->state |= STATE_OPEN;
    /* The firewall does not run between the classes of one package. */
    if (c->state & STATE_PROVED_BASE && c->state & STATE_CLASS_DOMAIN)
        c->state |= STATE_OWNERLESS_SECRET;
    /* These depend on the whole store, so any of the classes involved may be the one to fail. */
    REQUIRE(c, !ifv_leaks(c, STATE_ENTRIES), IFV_LEAK);
    REQUIRE(c, !(c->state & STATE_OPEN && ifv_leaks(c, STATE_OVERRIDES)), IFV_LEAK);
    REQUIRE(c, !(c->state & STATE_OWNERLESS_SECRET && c->state & STATE_SEVERAL_DOMAINS),
            IFV_NOT_SHARED);
    REQUIRE(c, !(c->state & STATE_BARE_KEYS && c->state & STATE_EXPOSED_KEYS), IFV_WEAK_POLICY);
    ifv_finish(c);
}

ifv_status ifv_load(ifv_workspace *workspace, const ifv_config *config) {
    checker *c = (checker *)(void *)workspace;
    uint8_t status;
    prepare(c, config);
    ifv_open(c);
    if (!OK(c)) return (ifv_status)c->status;
    ifv_read_class(c);
    if (OK(c)) open_certificate(c);
    if (OK(c)) link_class(c);
    if (OK(c)) ifv_check_methods(c);
    ifv_write(c, STORE(STORE_SELECTOR), ~ifv_u1(c, STORE(STORE_SELECTOR)) & 1, 1);
    status = c->status;
    c->status = IFV_OK;
    if (status != IFV_OK && status != IFV_WRITE_FAILED) ifv_open(c);
    return (ifv_status)status;
}

/* A policy is its level, and then rules: a ROLE_ byte, ports and six names each. */
ifv_status ifv_format(ifv_workspace *workspace, const ifv_config *config, uint16_t buckets) {
    checker *c = (checker *)(void *)workspace;
    statement *rule = &LINK(c)->actual;
    address at = 1, size = config->size[IFV_INPUT];
    uint16_t mask = 0;
    prepare(c, config);
    while (buckets >>= 1) mask = (uint16_t)(mask << 1 | 1);
    ifv_write(c, STORE(STORE_VERSION), 0, 1);
    c->end = STORE(STORE_CONTRACTS);
    for (uint8_t i = 0; i < 4; i++) ifv_put(c, ifv_u1(c, ROM(ROM_ID) + i), 1);
    ifv_put(c, mask, 2);
    ifv_put(c, size ? ifv_u1(c, 0) : DEFAULT_FLOOR, 1);
    while (c->end < ifv_first_record(c) && OK(c)) ifv_put(c, 0, 1);
    while (at < size && OK(c)) {
        address record;
        rule->roles = ifv_u1(c, at++);
        rule->groups = ifv_u1(c, at++);
        if (rule->roles & (ROLE_SOURCE | ROLE_SINK)) c->state |= STATE_HAS_ROLES;
        record = ifv_append(c, RECORD_FLOOR, rule);
        for (uint8_t name = 0; name < 6; name++, at = ifv_after(c, at)) ifv_put_name(c, at);
        ifv_seal(c, record, ifv_hash(c, record + AT_NAMES));
    }
    ifv_finish(c);
    ifv_write(c, STORE(STORE_SELECTOR), 1, 1);
    ifv_write(c, STORE(STORE_VERSION), STORE_FORMAT, 1);
    return (ifv_status)c->status;
}

ifv_status ifv_verdict(ifv_workspace *workspace, const ifv_config *config) {
    checker *c = (checker *)(void *)workspace;
    address record;
    prepare(c, config);
    ifv_open(c);
    /* With no entry, every public method is one. */
    REQUIRE(c,
            c->state & STATE_HAS_ENTRY || !(c->state & STATE_NEEDS_ENTRY) ||
                !(c->state >> STATE_WANTED & 3),
            IFV_LEAK);
    for (record = ifv_first_record(c); record < c->end && OK(c);
         record += ifv_u2(c, record + AT_SIZE)) {
        address name = record + AT_NAMES;
        REQUIRE(c, ifv_u2(c, record + AT_SIZE), IFV_BAD_STORE);
        if (ifv_u1(c, record + AT_KIND) != RECORD_ASSUMPTION) continue;
        if (!REQUIRE(c, ifv_loaded_class(c, name, ifv_u1(c, record + AT_LOADER)), IFV_PENDING)) {
            c->place.record = OFFSET(record);
        }
    }
    return (ifv_status)c->status;
}

uint32_t ifv_store_used(ifv_workspace *workspace, const ifv_config *config) {
    checker *c = (checker *)(void *)workspace;
    prepare(c, config);
    ifv_open(c);
    return OK(c) ? OFFSET(c->end) : 0;
}
