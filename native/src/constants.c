/* Links what the class assumes of each constant that it refers to, and notes the result for the
 * instructions that use it. A method's note is its signature's offset, above four bits of mode
 * and CLAIM_; a field's is its label; a class's is its INIT_ and what it catches as a handler. */
#include "checker.h"

enum {
    HANDLE_GET_FIELD = 1,
    HANDLE_VIRTUAL = 5,
    HANDLE_STATIC,
    HANDLE_SPECIAL,
    HANDLE_NEW,
    HANDLE_INTERFACE
};

#define LAMBDA_IS_ENTRY CLAIM_RELEASED /* which a lambda cannot be */

static void assume(checker *c, address class_name, uint16_t data, uint8_t flags) {
    linker *l = LINK(c);
    l->class_name = class_name;
    l->assumed.owner = c->class;
    l->assumed.data = data;
    l->assumed.flags = flags;
    l->assumed.roles = l->assumed.captured = 0;
    ifv_assume(c);
}

/* A claim is a signature's offset, or 0 for the contract, above CLAIM_RELEASED and the mode. */
static uint24 assume_method(checker *c, address class_name, uint24 claim) {
    uint8_t flags = (uint8_t)((claim & 7) | (claim >> 3 ? 0 : CLAIM_CONTRACT));
    REQUIRE(c, claim & 3 && claim >> 3 < MAX_POOL, IFV_BAD_CERTIFICATE);
    if (ifv_u1(c, class_name + 2) == '[') class_name = ROM(NAME_ARRAY);
    assume(c, class_name, (uint16_t)(claim >> 3), flags);
    return (uint24)LINK(c)->assumed.data << 4 | flags;
}

static address name_member(checker *c, uint16_t index) {
    ifv_set_member(c, ifv_member_name(c, index), ifv_member_descriptor(c, index));
    return ifv_class_name(c, ifv_first_index(c, index));
}

uint24 ifv_assume_call(checker *c, uint16_t index, uint24 claim) {
    uint8_t tag = ifv_tag(c, index);
    REQUIRE(c, tag == TAG_METHOD || tag == TAG_INTERFACE_METHOD, IFV_BAD_CERTIFICATE);
    return assume_method(c, name_member(c, index), claim);
}

static uint24 link_class(checker *c, uint16_t index, uint24 init) {
    address name = ifv_class_name(c, index);
    REQUIRE(c, init <= INIT_ACTIVE, IFV_BAD_CERTIFICATE);
    if (!ifv_platform_flags(c, name)) {
        ifv_set_member(c, ROM(NAME_EMPTY), ROM(NAME_EMPTY));
        if (init == INIT_INERT) assume(c, name, 0, CLAIM_INERT);
        return init; /* The VM raises only the platform's exceptions. */
    }
    if (ifv_is(c, name, NAME_THROWABLE)) init |= STOPS_FAULTS | STOPS_ALL;
    if (ifv_is(c, name, NAME_EXCEPTION) || ifv_is(c, name, NAME_RUNTIME)) init |= STOPS_FAULTS;
    /* A status word is thrown, and is never a fault. */
    if (!ifv_is(c, name, NAME_STATUS_WORD)) init |= CATCHES_FAULTS;
    return init | CATCHES_ERRORS;
}

static uint24 link_field(checker *c, uint16_t index, uint24 label) {
    REQUIRE(c, (label & 3) <= LABEL_SECRET && label >> 2 <= c->own.families, IFV_BAD_CERTIFICATE);
    if (label) ifv_has_secrets(c);
    assume(c, name_member(c, index), (uint16_t)label, CLAIM_FIELD);
    return label;
}

/* The method or field behind a method handle. */
static uint16_t handled(checker *c, uint16_t handle, uint8_t *kind) {
    address at = ifv_constant(c, handle, TAG_HANDLE);
    *kind = ifv_u1(c, at);
    return ifv_u2(c, at + 1);
}

static uint8_t count_parameters(checker *c, address descriptor) {
    uint8_t count = 0, slots;
    for (descriptor += 3; !ifv_at_result(c, &descriptor); ifv_type(c, &descriptor, &slots)) {
        REQUIRE(c, ++count < NO_NODE / 3, IFV_TOO_MANY_NODES);
    }
    return count;
}

/* A lambda is an offer of its interface's method, which calls the target that the claim is about.
 */
static void link_lambda(checker *c, uint16_t index, address arguments, uint24 claim) {
    linker *l = LINK(c);
    uint8_t kind, how = HOW_LAMBDA;
    uint16_t target = handled(c, ifv_u2(c, arguments + 2), &kind),
             class = ifv_first_index(c, target);
    uint24 note = ifv_assume_call(c, target, claim & ~(uint24)LAMBDA_IS_ENTRY);
    /* Some VMs dispatch a special handle to the class's own method, if it can be overridden. */
    REQUIRE(c,
            kind == HANDLE_STATIC || kind == HANDLE_NEW ||
                (kind >= HANDLE_VIRTUAL && kind <= HANDLE_INTERFACE &&
                 (claim & 3) >= (kind == HANDLE_SPECIAL && class != c->this_class ? MODE_VIRTUAL
                                                                                  : MODE_FINAL)),
            IFV_NO_ASSUMPTION);
    /* Any other argument could be a constant that runs code. */
    REQUIRE(
        c, ifv_u2(c, arguments - 2) == 3 && ifv_tag(c, ifv_u2(c, arguments + 4)) == TAG_METHOD_TYPE,
        IFV_NO_ASSUMPTION);
    if ((claim & 3) == MODE_VIRTUAL) how |= HOW_DISPATCHES;
    if (kind == HANDLE_NEW) how |= HOW_CONSTRUCTS;
    if ((kind == HANDLE_NEW || kind == HANDLE_STATIC) && (ifv_note(c, class) & 3) != INIT_INERT) {
        how |= HOW_INITIALISES;
    }
    l->actual.owner = c->class;
    l->actual.data = NOTE_DATA(note);
    l->actual.flags = (uint8_t)(how | (note & CLAIM_CONTRACT));
    l->actual.roles = l->groups = 0;
    l->actual.captured = count_parameters(c, ifv_member_descriptor(c, index));
    ifv_set_member(c, ifv_member_name(c, index),
                   ifv_utf8(c, ifv_u2(c, ifv_constant(c, ifv_u2(c, arguments), TAG_METHOD_TYPE))));
    ifv_admit_lambda(c, claim & LAMBDA_IS_ENTRY);
}

/* Steps on from the bootstrap method found last, since compilers list them in the order of use. */
static void find_bootstrap(checker *c, uint16_t wanted, uint16_t *number, address *at) {
    address table = c->u.load.bootstraps;
    REQUIRE(c, table && wanted < ifv_u2(c, table), IFV_BAD_CLASS);
    if (!*at || wanted < *number) {
        *at = table + 2;
        *number = 0;
    }
    for (; *number < wanted && OK(c); ++*number) *at += 4 + 2 * (address)ifv_u2(c, *at + 2);
}

static bool is_static_handle(checker *c, uint16_t handle, uint16_t class_name, uint16_t name) {
    uint8_t kind;
    uint16_t method = handled(c, handle, &kind);
    return kind == HANDLE_STATIC && ifv_is(c, name_member(c, method), class_name) &&
           ifv_is(c, LINK(c)->name, name);
}

/* A computed constant may run any code. The one kind that is let through is a switch's label,
 * EnumDesc.of(ClassDesc.of("E"), "A"), which only names an enum's constant. */
static void check_label(checker *c, uint16_t constant) {
    for (uint8_t count = 3; count > 1 && OK(c); count--) {
        uint16_t number = 0, maker = count == 3 ? NAME_ENUM_DESCRIPTION : NAME_CLASS_DESCRIPTION;
        address at = 0;
        find_bootstrap(c, ifv_u2(c, ifv_constant(c, constant, TAG_DYNAMIC)), &number, &at);
        REQUIRE(c,
                is_static_handle(c, ifv_u2(c, at), NAME_CONSTANTS, NAME_INVOKE) &&
                    ifv_u2(c, at + 2) == count &&
                    is_static_handle(c, ifv_u2(c, at + 4), maker, NAME_OF) &&
                    ifv_tag(c, ifv_u2(c, at + 2 + 2 * count)) == TAG_STRING,
                IFV_NO_ASSUMPTION);
        constant = ifv_u2(c, at + 6);
    }
}

/* Concatenation, a record's own methods and a switch on types do no more to their arguments than
 * String.valueOf can, provided that their handles only read public fields. */
static void check_pure(checker *c, address class_name, address name, address arguments) {
    uint16_t count = ifv_u2(c, arguments - 2);
    uint8_t kind;
    REQUIRE(c,
            ifv_is(c, class_name, NAME_CONCATENATION) || ifv_is(c, class_name, NAME_RECORDS) ||
                (ifv_is(c, class_name, NAME_SWITCHES) &&
                 (ifv_is(c, name, NAME_TYPE_SWITCH) || ifv_is(c, name, NAME_ENUM_SWITCH))),
            IFV_NO_ASSUMPTION);
    for (; count-- && OK(c); arguments += 2) {
        uint16_t argument = ifv_u2(c, arguments), field;
        uint8_t tag = ifv_tag(c, argument);
        if (tag == TAG_DYNAMIC) check_label(c, argument);
        if (tag != TAG_HANDLE) continue;
        field = handled(c, argument, &kind);
        REQUIRE(c,
                kind == HANDLE_GET_FIELD && ifv_tag(c, field) == TAG_FIELD && !ifv_note(c, field),
                IFV_NO_ASSUMPTION);
    }
}

/* A call site with no claim is taken for reflection. */
static uint24 link_call_site(checker *c, uint16_t index, address bootstrap, uint24 claim) {
    uint8_t kind;
    uint16_t factory = handled(c, ifv_u2(c, bootstrap), &kind);
    address class_name, name;
    REQUIRE(c, ifv_tag(c, factory) == TAG_METHOD, IFV_NO_ASSUMPTION);
    class_name = name_member(c, factory);
    name = LINK(c)->name;
    if (ifv_is(c, class_name, NAME_LAMBDAS) && ifv_is(c, name, NAME_METAFACTORY)) {
        link_lambda(c, index, bootstrap + 4, claim);
        return DYNAMIC_LAMBDA;
    }
    check_pure(c, class_name, name, bootstrap + 4);
    REQUIRE(c, (claim & 7) == MODE_EXACT, IFV_NO_ASSUMPTION);
    ifv_set_member(c, ROM(NAME_VALUE_OF), ROM(NAME_VALUE_OF_TYPE));
    return assume_method(c, ROM(NAME_STRING), claim);
}

static void link_callbacks(checker *c) {
    linker *l = LINK(c);
    uint8_t groups, group;
    c->callbacks = c->cursor;
    groups = ifv_u1(c, c->cursor++);
    ifv_set_member(c, ROM(NAME_EMPTY), ROM(NAME_VALUE_OF_TYPE));
    for (group = 1; group; group = (uint8_t)(group << 1)) {
        if (!(groups & group)) continue;
        l->assumed.owner = c->class;
        l->assumed.data = ifv_short(c, &c->cursor);
        l->assumed.flags = MODE_VIRTUAL;
        l->assumed.groups = group;
        ifv_demand(c);
    }
}

/* Call sites come last, since they look at the notes of other constants. */
APART void ifv_link_constants(checker *c) {
    uint16_t index, bootstrap_number = 0;
    address bootstrap = 0;
    LINK(c)->within_name = LINK(c)->within_descriptor = ROM(NAME_EMPTY);
    for (index = 1; index < c->constants && OK(c); index++) {
        uint8_t tag = ifv_tag(c, index);
        uint24 claim;
        if (tag != TAG_CLASS && (tag < TAG_FIELD || tag > TAG_INTERFACE_METHOD)) continue;
        c->place.constant = index;
        claim = ifv_number(c, &c->cursor);
        ifv_set_note(c, index,
                     tag == TAG_CLASS   ? link_class(c, index, claim)
                     : tag == TAG_FIELD ? link_field(c, index, claim)
                     : claim            ? ifv_assume_call(c, index, claim)
                                        : 0);
    }
    for (index = 1; index < c->constants && OK(c); index++) {
        uint24 claim;
        if (ifv_tag(c, index) != TAG_INVOKE_DYNAMIC) continue;
        c->place.constant = index;
        claim = ifv_number(c, &c->cursor);
        find_bootstrap(c, ifv_first_index(c, index), &bootstrap_number, &bootstrap);
        ifv_set_note(c, index, claim ? link_call_site(c, index, bootstrap, claim) : 0);
    }
    if (OK(c)) c->place.constant = IFV_NOWHERE;
    link_callbacks(c);
}
