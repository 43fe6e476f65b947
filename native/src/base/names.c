/* Names are compared whole and in place. A hash only says where to look. */
#include "base.h"

HOT address ifv_after(checker *c, address name) {
    return name + 2 + ifv_u2(c, name);
}

bool ifv_same(checker *c, address a, address b) {
    uint16_t length = ifv_u2(c, a);
    return length == ifv_u2(c, b) && ifv_same_bytes(c, a + 2, b + 2, length);
}

bool ifv_is(checker *c, address name, uint16_t known) {
    return ifv_same(c, name, ROM(known));
}

HOT bool ifv_starts(checker *c, address name, address prefix) {
    uint16_t length = ifv_u2(c, prefix);
    return length <= ifv_u2(c, name) && ifv_same_bytes(c, name + 2, prefix + 2, length);
}

uint16_t ifv_hash(checker *c, address name) {
    unsigned hash = 0;
    run text;
    ifv_open_run(c, &text, name + 2, ifv_u2(c, name));
    for (uint16_t at = 0; at < text.length; at++) hash = hash * 31 + ifv_run_byte(c, &text, at);
    return (uint16_t)hash;
}

/* The length of the package in a class's name, with its last slash. */
uint16_t ifv_package_length(checker *c, address name) {
    uint16_t length = ifv_u2(c, name);
    while (length && ifv_u1(c, name + 1 + length) != '/') length--;
    return length;
}
