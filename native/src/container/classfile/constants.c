/* A class file's constant pool. The scratch area holds each constant's offset, and its note. */
#include "../container.h"

#define INDEX_OF(constant) ADDRESS(IFV_SCRATCH, (address)IFV_SCRATCH_BYTES(1) * (constant))

uint24 ifv_note(checker *c, uint16_t constant) {
    return OK(c) ? ifv_u3(c, INDEX_OF(constant) + 3) : 0;
}

void ifv_set_note(checker *c, uint16_t constant, uint24 note) {
    ifv_write(c, INDEX_OF(constant) + 3, note, 3);
}

address ifv_bookmark(checker *c, uint8_t which) {
    return ifv_u3(c, INDEX_OF(0) + 3u * which);
}

void ifv_set_bookmark(checker *c, uint8_t which, address place) {
    ifv_write(c, INDEX_OF(0) + 3u * which, place, 3);
}

static HOT address locate(checker *c, uint16_t constant) {
    return constant && constant < c->constants && OK(c) ? ifv_u3(c, INDEX_OF(constant)) : 0;
}

/* A number that names nothing reads the file's first byte, which is no tag. */
HOT uint8_t ifv_tag(checker *c, uint16_t constant) {
    return ifv_u1(c, locate(c, constant));
}

uint8_t ifv_refers_to(checker *c, uint16_t constant) {
    uint8_t tag = ifv_tag(c, constant);
    if (tag == TAG_METHOD || tag == TAG_INTERFACE_METHOD) return REFERS_TO_METHOD;
    if (tag == TAG_INVOKE_DYNAMIC) return REFERS_TO_CALL_SITE;
    if (tag == TAG_FIELD) return REFERS_TO_FIELD;
    return tag == TAG_CLASS ? REFERS_TO_CLASS : REFERS_TO_OTHER;
}

/* The bytes after the tag of a constant that must have this one. */
HOT address ifv_constant_body(checker *c, uint16_t constant, uint8_t tag) {
    address at = locate(c, constant);
    return REQUIRE(c, ifv_u1(c, at) == tag, WHY_CONSTANT_KIND) ? at + 1 : ROM(NAME_EMPTY);
}

address ifv_utf8(checker *c, uint16_t constant) {
    return ifv_constant_body(c, constant, TAG_UTF8);
}

address ifv_class_name(checker *c, uint16_t constant) {
    return ifv_utf8(c, ifv_u2(c, ifv_constant_body(c, constant, TAG_CLASS)));
}

uint16_t ifv_member_class(checker *c, uint16_t constant) {
    return ifv_u2(c, locate(c, constant) + 1);
}

static address name_and_type(checker *c, uint16_t constant) {
    return ifv_constant_body(c, ifv_u2(c, locate(c, constant) + 3), TAG_NAME_AND_TYPE);
}

address ifv_member_name(checker *c, uint16_t constant) {
    return ifv_utf8(c, ifv_u2(c, name_and_type(c, constant)));
}

address ifv_member_type(checker *c, uint16_t constant) {
    return ifv_utf8(c, ifv_u2(c, name_and_type(c, constant) + 2));
}

/* Old class versions may spell a character in more bytes than it needs. Some VMs then take two
 * spellings for one name, where the checker would see two different members. */
static void check_spelling(checker *c, address name) {
    address end = ifv_after(c, name);
    for (name += 2; name < end && OK(c); name++) {
        uint8_t byte = ifv_u1(c, name);
        if (byte < 0xC0) continue;
        REQUIRE(c,
                byte == 0xC0   ? ifv_u1(c, name + 1) == 0x80
                : byte == 0xE0 ? ifv_u1(c, name + 1) >= 0xA0
                               : byte != 0xC1,
                WHY_SPELLING);
    }
}

/* Returns where the pool ends. */
APART address ifv_index_constants(checker *c, uint16_t version) {
    address at = 10;
    c->constants = ifv_u2(c, 8);
    for (uint16_t constant = 1; constant < c->constants && OK(c); constant++) {
        uint8_t tag = ifv_u1(c, at);
        ifv_write(c, INDEX_OF(constant), at++, 3);
        if (tag == TAG_UTF8) {
            if (version < 48) check_spelling(c, at);
            at = ifv_after(c, at);
        } else if (tag == TAG_LONG || tag == TAG_DOUBLE) {
            if (REQUIRE(c, ++constant < c->constants, WHY_HALF_CONSTANT))
                ifv_write(c, INDEX_OF(constant), 0, 3);
            at += 8;
        } else if (tag == TAG_CLASS || tag == TAG_STRING || tag == TAG_METHOD_TYPE) {
            at += 2;
        } else {
            REQUIRE(c,
                    (tag >= TAG_INTEGER && tag <= TAG_NAME_AND_TYPE) || tag == TAG_HANDLE ||
                        tag == TAG_DYNAMIC || tag == TAG_INVOKE_DYNAMIC,
                    WHY_UNKNOWN_CONSTANT);
            at += tag == TAG_HANDLE ? 3 : 4;
        }
    }
    return at;
}
