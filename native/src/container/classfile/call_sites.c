/* Recognises the call sites that javac writes. A bootstrap method may run any code, so a claim
 * about a call site is believed only if the site has exactly one of these forms. */
#include "../container.h"

enum {
    HANDLE_GET_FIELD = 1,
    HANDLE_VIRTUAL = 5,
    HANDLE_STATIC,
    HANDLE_SPECIAL,
    HANDLE_NEW,
    HANDLE_INTERFACE
};

/* The method or field behind a method handle. */
static uint16_t handled(checker *c, uint16_t handle, uint8_t *kind) {
    address at = ifv_constant_body(c, handle, TAG_HANDLE);
    *kind = ifv_u1(c, at);
    return ifv_u2(c, at + 1);
}

static bool names_method(checker *c, uint16_t method, uint16_t class_name, uint16_t name) {
    return ifv_is(c, ifv_class_name(c, ifv_member_class(c, method)), class_name) &&
           (!name || ifv_is(c, ifv_member_name(c, method), name));
}

static bool is_static_handle(checker *c, uint16_t handle, uint16_t class_name, uint16_t name) {
    uint8_t kind;
    uint16_t method = handled(c, handle, &kind);
    return kind == HANDLE_STATIC && names_method(c, method, class_name, name);
}

/* Steps on from the bootstrap method found last, since compilers list them in the order of use. */
static address find_bootstrap(checker *c, const unit *u, uint16_t constant, call_site *site) {
    uint16_t wanted = ifv_member_class(c, constant);
    REQUIRE(c, u->bootstraps && wanted < ifv_u2(c, u->bootstraps), WHY_NO_BOOTSTRAP);
    if (!site->found || wanted < site->found_number) {
        site->found = u->bootstraps + 2;
        site->found_number = 0;
    }
    for (; site->found_number < wanted && OK(c); site->found_number++)
        site->found += 4 + 2 * (address)ifv_u2(c, site->found + 2);
    return site->found;
}

/* Rule [lambda]. The arguments are the method's type, the target, and the type as it is used. */
static void read_lambda(checker *c, uint16_t constant, call_site *site) {
    address types = ifv_constant_body(c, ifv_u2(c, site->arguments), TAG_METHOD_TYPE);
    uint8_t kind;
    site->target = handled(c, ifv_u2(c, site->arguments + 2), &kind);
    site->name = ifv_member_name(c, constant);
    site->type = ifv_utf8(c, ifv_u2(c, types));
    REQUIRE(c, kind >= HANDLE_VIRTUAL && kind <= HANDLE_INTERFACE, WHY_LAMBDA_HANDLE);
    /* Any other argument could be a constant that runs code. */
    REQUIRE(c, site->left == 3 && ifv_tag(c, ifv_u2(c, site->arguments + 4)) == TAG_METHOD_TYPE,
            WHY_LAMBDA_ARGUMENTS);
    site->calls = kind == HANDLE_STATIC ? CALLS_STATIC
                  : kind == HANDLE_NEW  ? CALLS_CONSTRUCTOR
                                        : CALLS_INSTANCE;
    /* Some VMs dispatch a special handle to the class's own method, as for any instance. */
    if (kind == HANDLE_SPECIAL && ifv_member_class(c, site->target) != c->this_class)
        site->calls = CALLS_SUPER;
}

APART void ifv_read_call_site(checker *c, const unit *u, uint16_t constant, call_site *site) {
    address bootstrap = find_bootstrap(c, u, constant, site);
    uint8_t kind;
    uint16_t factory = handled(c, ifv_u2(c, bootstrap), &kind);
    REQUIRE(c, ifv_tag(c, factory) == TAG_METHOD, WHY_FACTORY_KIND);
    site->left = ifv_u2(c, bootstrap + 2);
    site->arguments = bootstrap + 4;
    site->is_lambda = names_method(c, factory, NAME_LAMBDAS, NAME_METAFACTORY);
    if (site->is_lambda) read_lambda(c, constant, site);
    REQUIRE(c,
            site->is_lambda || names_method(c, factory, NAME_CONCATENATION, 0) ||
                names_method(c, factory, NAME_RECORDS, 0) ||
                names_method(c, factory, NAME_SWITCHES, NAME_TYPE_SWITCH) ||
                names_method(c, factory, NAME_SWITCHES, NAME_ENUM_SWITCH),
            WHY_FACTORY);
}

/* A computed constant may run any code. The one kind that is let through is a switch's label,
 * EnumDesc.of(ClassDesc.of("E"), "A"), which only names an enum's constant. */
static void check_enum_label(checker *c, const unit *u, uint16_t constant, call_site *site) {
    for (uint8_t count = 3; count > 1 && OK(c); count--) {
        uint16_t maker = count == 3 ? NAME_ENUM_DESCRIPTION : NAME_CLASS_DESCRIPTION;
        address at;
        ifv_constant_body(c, constant, TAG_DYNAMIC);
        at = find_bootstrap(c, u, constant, site);
        REQUIRE(c,
                is_static_handle(c, ifv_u2(c, at), NAME_CONSTANTS, NAME_INVOKE) &&
                    ifv_u2(c, at + 2) == count &&
                    is_static_handle(c, ifv_u2(c, at + 4), maker, NAME_OF) &&
                    ifv_tag(c, ifv_u2(c, at + 2 + 2 * count)) == TAG_STRING,
                WHY_COMPUTED_ARGUMENT);
        constant = ifv_u2(c, at + 6);
    }
}

/* Rule [pure-call-site]. The next field that the site is given a handle to read, or 0. */
APART uint16_t ifv_next_read_field(checker *c, const unit *u, call_site *site) {
    while (site->left && OK(c)) {
        uint16_t argument = ifv_u2(c, site->arguments), field;
        uint8_t tag = ifv_tag(c, argument), kind;
        site->left--;
        site->arguments += 2;
        if (tag == TAG_DYNAMIC) check_enum_label(c, u, argument, site);
        if (tag != TAG_HANDLE) continue;
        field = handled(c, argument, &kind);
        REQUIRE(c, kind == HANDLE_GET_FIELD && ifv_tag(c, field) == TAG_FIELD, WHY_SITE_HANDLE);
        return field;
    }
    return 0;
}
