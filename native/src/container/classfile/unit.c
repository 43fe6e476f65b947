/* Finds the parts of a class file. */
#include "../container.h"

#define MAX_CLASS_BYTES (0xFFFFFFul & IFV_MAX_AREA_BYTES)

enum { ACC_FINAL = 0x10, ACC_NATIVE = 0x100, ACC_INTERFACE = 0x200, ACC_ABSTRACT = 0x400 };

/* Steps over a list of attributes. Returns the body of the one with this name, if there is one.
 * With two of that name, the VM might use the one that was not checked. */
static address find_attribute(checker *c, address *attributes, uint16_t known_name) {
    address at = *attributes + 2, found = 0;
    for (uint16_t count = ifv_u2(c, *attributes); count-- && OK(c);) {
        uint32_t length = ifv_u4(c, at + 2);
        if (known_name && ifv_is(c, ifv_utf8(c, ifv_u2(c, at)), known_name)) {
            REQUIRE(c, !found || known_name != NAME_CERTIFICATE, WHY_TWO_CERTIFICATES);
            REQUIRE(c, !found || known_name == NAME_CERTIFICATE, WHY_ATTRIBUTE_TWICE);
            found = at + 6;
        }
        if (REQUIRE(c, length <= c->size[IFV_INPUT], WHY_LONG_ATTRIBUTE)) at += 6 + length;
    }
    *attributes = at;
    return found;
}

static address skip_members(checker *c, address at) {
    uint16_t count = ifv_u2(c, at);
    for (at += 2; count-- && OK(c);) {
        at += 6;
        find_attribute(c, &at, 0);
    }
    return at;
}

APART void ifv_read_unit(checker *c, unit *u) {
    uint32_t size = c->config->size[IFV_INPUT];
    uint16_t version = ifv_u2(c, 6);
    address at, attributes;
    REQUIRE(c, ifv_u4(c, 0) == 0xCAFEBABEul, WHY_MAGIC);
    /* Before 45.3 some VMs read a method's code with shorter fields. */
    REQUIRE(c,
            (version > 45 || (version == 45 && ifv_u2(c, 4) >= 3)) && version <= 69 &&
                size <= MAX_CLASS_BYTES,
            WHY_CLASS_VERSION);
    at = ifv_index_constants(c, version);
    c->this_class = ifv_u2(c, at + 2);
    c->super_class = ifv_u2(c, at + 4);
    u->interfaces = at + 6;
    u->fields = at + 8 + 2 * (address)ifv_u2(c, at + 6);
    u->methods = skip_members(c, u->fields);
    at = attributes = skip_members(c, u->methods);
    u->bootstraps = find_attribute(c, &at, NAME_BOOTSTRAPS);
    REQUIRE(c, at == size, WHY_CLASS_LENGTH);
    c->certificate = find_attribute(c, &attributes, NAME_CERTIFICATE);
    REQUIRE(c, c->certificate, WHY_NO_CERTIFICATE);
}

uint16_t ifv_unit_flags(checker *c, const unit *u) {
    uint16_t access = ifv_u2(c, u->interfaces - 6);
    return (access & ACC_FINAL ? IS_FINAL : 0) | (access & ACC_INTERFACE ? IS_INTERFACE : 0) |
           (access & (ACC_INTERFACE | ACC_ABSTRACT) ? IS_ABSTRACT : 0);
}

uint16_t ifv_interface_count(checker *c, const unit *u) {
    return ifv_u2(c, u->interfaces);
}

uint16_t ifv_interface(checker *c, const unit *u, uint16_t position) {
    return ifv_u2(c, u->interfaces + 2 + 2 * (address)position);
}

uint16_t ifv_count_members(checker *c, address *members) {
    *members += 2;
    return ifv_u2(c, *members - 2);
}

static uint16_t read_member(checker *c, address *members, declaration *out, uint16_t body_name) {
    uint16_t access = ifv_u2(c, *members);
    out->access = (uint8_t)((access & (ACCESS_ABSTRACT - 1)) |
                            (access & ACC_ABSTRACT ? ACCESS_ABSTRACT : 0));
    out->name = ifv_utf8(c, ifv_u2(c, *members + 2));
    out->type = ifv_utf8(c, ifv_u2(c, *members + 4));
    *members += 6;
    out->body = find_attribute(c, members, body_name);
    return access;
}

void ifv_read_field(checker *c, address *members, declaration *out) {
    read_member(c, members, out, NAME_CONSTANT_VALUE);
}

void ifv_read_method(checker *c, address *members, declaration *out) {
    uint16_t access = read_member(c, members, out, NAME_CODE);
    /* The VM ignores an initialiser's access bits, so code is never taken to be absent. */
    REQUIRE(c, !out->body == !!(access & (ACC_NATIVE | ACC_ABSTRACT)), WHY_CODE_ACCESS);
}
