/* The certificate's envelope. docs/certificate.md gives the bytes. */
#include "base.h"

static address end_of_certificate(checker *c) {
    return c->certificate + ifv_u4(c, c->certificate - 4);
}

/* Steps over one section, and gives where its contents start. Returns its tag. */
static uint8_t next_section(checker *c, address *cursor, address *start) {
    uint8_t tag = ifv_u1(c, (*cursor)++);
    uint24 length = ifv_number(c, cursor);
    address end = end_of_certificate(c);
    *start = *cursor;
    REQUIRE(c, *start <= end && length <= end - *start, WHY_SECTION_PAST_END);
    *cursor = OK(c) ? *start + length : end;
    return tag;
}

void ifv_check_format(checker *c) {
    REQUIRE(c, ifv_u1(c, c->certificate) == CERTIFICATE_FORMAT, WHY_FORMAT);
}

/* A section that this build cannot check is refused, so that no one takes it for checked. */
APART void ifv_check_envelope(checker *c, uint8_t known_sections) {
    address at = c->certificate + 1, start;
    uint8_t last = 0;
    ifv_check_format(c);
    REQUIRE(c, ifv_u1(c, at) == SECTION_FLOW, WHY_NO_FLOW_SECTION);
    do {
        uint8_t tag = next_section(c, &at, &start);
        REQUIRE(c, tag > last, WHY_SECTION_ORDER);
        REQUIRE(c, tag < 8 && known_sections >> tag & 1, WHY_UNKNOWN_SECTION);
        last = tag;
    } while (at < end_of_certificate(c) && OK(c));
}

/* Where a section's contents start and end. Returns 0 if the certificate has no such section. */
address ifv_section(checker *c, uint8_t section, address *end) {
    address start;
    for (*end = c->certificate + 1; *end < end_of_certificate(c) && OK(c);) {
        if (next_section(c, end, &start) == section) return start;
    }
    return 0;
}

APART static uint24 rest_of_number(checker *c, address *cursor, uint8_t first) {
    uint8_t byte = ifv_u1(c, (*cursor)++);
    uint16_t number = (uint16_t)((first & 0x7Fu) << 7 | (byte & 0x7F));
    return byte & 0x80 ? (uint24)number << 7 | (ifv_u1(c, (*cursor)++) & 0x7F) : number;
}

/* Seven bits a byte, the highest first, in at most three bytes. */
HOT uint24 ifv_number(checker *c, address *cursor) {
    uint8_t byte = ifv_u1(c, (*cursor)++);
    return byte & 0x80 ? rest_of_number(c, cursor, byte) : byte;
}

/* Such a number that must fit in 16 bits. */
uint16_t ifv_short(checker *c, address *cursor) {
    uint24 number = ifv_number(c, cursor);
    return REQUIRE(c, number <= 0xFFFF, WHY_LONG_NUMBER) ? (uint16_t)number : 0;
}

#ifndef IFV_FLOWS_ONLY
/* A list's items are each a number, a length and so many bytes. This narrows the list to the bytes
 * of the wanted item or, if `or_earlier`, of the last item that is not after it. */
bool ifv_find_item(checker *c, span *list, uint24 wanted, bool or_earlier) {
    address at = list->at, end = list->end;
    bool found = false;
    list->end = list->at;
    while (at < end && OK(c)) {
        uint24 item = ifv_number(c, &at), length = ifv_number(c, &at);
        ifv_spend(c, 1);
        if (item > wanted) break;
        if (item == wanted || or_earlier) {
            list->at = at;
            list->end = at + length;
            found = true;
        }
        at += length;
    }
    return found;
}
#endif
