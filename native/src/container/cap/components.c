/* Finds the components of a load file, and its certificate. */
#include "cap.h"

#define CAP_MAGIC 0xDECAFFEDul
#define BIT(tag) (1u << (tag))
#define NEEDED                                                                                     \
    (BIT(COMPONENT_HEADER) | BIT(COMPONENT_IMPORT) | BIT(COMPONENT_CONSTANTS) |                    \
     BIT(COMPONENT_CLASS) | BIT(COMPONENT_METHOD) | BIT(COMPONENT_STATICS))

enum { HEADER_AT_MINOR = 6, HEADER_AT_MAJOR, HEADER_AT_FLAGS, HEADER_AT_PACKAGE };
enum { HEADER_IS_EXTENDED = 8, PAYLOAD_HEAD_BYTES = 8 };
enum { STATICS_AT_SIZE = 2, STATICS_AT_ARRAY_COUNT = 6, STATICS_AT_ARRAYS = 8 };

static address end_of_input(const checker *c) {
    return c->size[IFV_INPUT];
}

static address after_aid(checker *c, address aid) {
    return aid + 1 + ifv_u1(c, aid);
}

/* Only the static resources have four bytes of size. */
static address after_component(checker *c, address at) {
    if (ifv_u1(c, at) != COMPONENT_RESOURCES) return ifv_after(c, at + 1);
    REQUIRE(c, !ifv_u2(c, at + 1), WHY_RESOURCES_SIZE);
    return ifv_after(c, at + 3);
}

address ifv_component(checker *c, uint8_t tag) {
    for (address at = 0; at < end_of_input(c) && OK(c); at = after_component(c, at)) {
        if (ifv_u1(c, at) == tag) return at + 1;
    }
    return ROM(NAME_EMPTY);
}

/* What lies past a component's end here is not what would lie there on the card. */
void ifv_check_within(checker *c, uint8_t tag, address end) {
    REQUIRE(c, end <= ifv_after(c, ifv_component(c, tag)), WHY_PAST_COMPONENT);
}

uint8_t ifv_minor_version(checker *c) {
    return ifv_u1(c, 1 + HEADER_AT_MINOR);
}

/* Takes the bytes from `at` to `end` for the certificate, if they start as one does. */
static bool take_certificate(checker *c, address at, address end) {
    if (at + PAYLOAD_HEAD_BYTES > end || ifv_u4(c, at) != PAYLOAD_MAGIC) return false;
    at += PAYLOAD_HEAD_BYTES;
    REQUIRE(c, !c->certificate, WHY_TWO_CERTIFICATES);
    REQUIRE(c, ifv_u4(c, at - 4) <= end - at, WHY_PAYLOAD_LENGTH);
    c->certificate = at;
    return true;
}

/* The arrays that the static fields start with are each a type, and then laid out like a name. */
static address static_array(checker *c, address statics, uint16_t index) {
    address at = statics + STATICS_AT_ARRAYS;
    while (index-- && OK(c)) at = ifv_after(c, at + 1);
    return at + 1;
}

/* An applet may carry its certificate in its first static array. A library may have no such array,
 * so it ends its static fields with the certificate and the distance back to that. */
static void find_embedded(checker *c) {
    address statics = ifv_component(c, COMPONENT_STATICS), end = ifv_after(c, statics);
    uint16_t distance = ifv_u2(c, end - 2);
    if (ifv_u2(c, statics + STATICS_AT_ARRAY_COUNT)) {
        address array = static_array(c, statics, 0);
        ifv_check_within(c, COMPONENT_STATICS, ifv_after(c, array));
        take_certificate(c, array + 2, ifv_after(c, array));
    } else if (distance < end - statics) {
        take_certificate(c, end - distance, end);
    }
}

/* With a component twice, the VM might use the one that was not checked. A component of no known
 * kind may hold a vendor's native code. */
static void check_components(checker *c) {
    uint16_t seen = 0;
    address at = 0;
    for (; at < end_of_input(c) && OK(c); at = after_component(c, at)) {
        uint8_t tag = ifv_u1(c, at);
        if (tag >= COMPONENT_CUSTOM && take_certificate(c, at + 3, ifv_after(c, at + 1))) continue;
        if (!REQUIRE(c, tag && tag <= COMPONENT_RESOURCES, WHY_UNKNOWN_COMPONENT)) return;
        REQUIRE(c, !(seen & BIT(tag)), WHY_COMPONENT_TWICE);
        seen |= (uint16_t)BIT(tag);
    }
    REQUIRE(c, at == end_of_input(c), WHY_CUT_COMPONENT);
    REQUIRE(c, (seen & NEEDED) == NEEDED, WHY_COMPONENT_MISSING);
}

APART void ifv_read_unit(checker *c, unit *u) {
    REQUIRE(c, ifv_u1(c, 0) == COMPONENT_HEADER && ifv_u4(c, 3) == CAP_MAGIC, WHY_MAGIC);
    REQUIRE(c, ifv_u1(c, 1 + HEADER_AT_MAJOR) == 2 && (uint8_t)(ifv_minor_version(c) - 1) < 3,
            WHY_CAP_VERSION);
    REQUIRE(c, !(ifv_u1(c, 1 + HEADER_AT_FLAGS) & HEADER_IS_EXTENDED), WHY_EXTENDED);
    check_components(c);
    ifv_check_within(c, COMPONENT_HEADER, after_aid(c, ifv_own_package() + PACKAGE_AT_AID));
    find_embedded(c);
    if (!REQUIRE(c, c->certificate, WHY_NO_CERTIFICATE)) return;
    /* The outline is read before the envelope is checked, and another format may have none. */
    ifv_check_format(c);
    c->pool = ifv_component(c, COMPONENT_CONSTANTS) + 2;
    c->methods = ifv_component(c, COMPONENT_METHOD) + 2;
    ifv_read_outline(c, u);
}

/* ---- Packages and applets ---- */

address ifv_own_package(void) {
    return 1 + HEADER_AT_PACKAGE;
}

address ifv_import(checker *c, uint8_t token) {
    address at = ifv_component(c, COMPONENT_IMPORT) + 2;
    if (token >= ifv_u1(c, at++)) return 0;
    while (token--) at = after_aid(c, at + PACKAGE_AT_AID);
    ifv_check_within(c, COMPONENT_IMPORT, after_aid(c, at + PACKAGE_AT_AID));
    return at;
}

uint16_t ifv_install_method(checker *c, uint8_t applet) {
    address at = ifv_component(c, COMPONENT_APPLET);
    if (!ifv_u2(c, at) || applet >= ifv_u1(c, at + 2)) return NO_METHOD;
    for (at += 3; applet--;) at = after_aid(c, at) + 2;
    at = after_aid(c, at);
    ifv_check_within(c, COMPONENT_APPLET, at + 2);
    return ifv_method_at(c, ifv_u2(c, at));
}

/* CRC-32, as zlib has it, of the three components that give tokens and offsets their meaning. */
APART uint32_t ifv_checksum(checker *c) {
    uint32_t sum = 0xFFFFFFFFul;
    for (uint8_t tag = COMPONENT_CONSTANTS; tag <= COMPONENT_METHOD; tag++) {
        address at = ifv_component(c, tag), end = ifv_after(c, at);
        for (at += 2; at < end; at++) {
            sum ^= ifv_u1(c, at);
            for (uint8_t bits = 8; bits; bits--) {
                uint8_t lowest = sum & 1;
                sum >>= 1;
                if (lowest) sum ^= 0xEDB88320ul;
            }
        }
    }
    return ~sum;
}

/* ---- The static fields ---- */

address ifv_initial_array(checker *c, uint16_t offset) {
    address statics = ifv_component(c, COMPONENT_STATICS);
    return offset / 2 < ifv_u2(c, statics + STATICS_AT_ARRAY_COUNT)
               ? static_array(c, statics, offset / 2)
               : 0;
}

/* The image's last bytes are those that are not zero. They follow the arrays, and two counts. */
address ifv_initial_value(checker *c, uint16_t offset) {
    address statics = ifv_component(c, COMPONENT_STATICS);
    address values = static_array(c, statics, ifv_u2(c, statics + STATICS_AT_ARRAY_COUNT)) + 1;
    uint16_t from_end = ifv_u2(c, statics + STATICS_AT_SIZE) - offset;
    return from_end <= ifv_u2(c, values) ? ifv_after(c, values) - from_end : 0;
}

#ifdef IFV_RANGES
/* Before an array's length is its type, of which the last two have elements of 2 and 4 bytes. */
int32_t ifv_initial_length(checker *c, const declaration *field) {
    enum { SHORTS = 4 };
    uint16_t offset = ifv_u2(c, field->name + 2);
    address array = ifv_initial_array(c, offset);
    uint8_t type;
    if (!(field->access & ACCESS_STATIC)) return STARTS_NULL;
    if (!array)
        return ifv_initial_value(c, offset) || ifv_initial_value(c, offset + 1) ? STARTS_OTHERWISE
                                                                                : STARTS_NULL;
    type = ifv_u1(c, array - 1);
    return ifv_u2(c, array) >> (type < SHORTS ? 0 : type == SHORTS ? 1 : 2);
}
#endif
