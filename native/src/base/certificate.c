/* The certificate's envelope. docs/certificate.md gives the bytes. */
#include "base.h"

void ifv_check_envelope(checker *c, uint8_t known_sections) {
    (void)known_sections;
    REQUIRE(c, ifv_u1(c, c->certificate) == CERTIFICATE_FORMAT, WHY_FORMAT);
}

/* Where a section's contents start and end. Returns 0 if the certificate has no such section. */
address ifv_section(checker *c, uint8_t section, address *end) {
    *end = c->certificate + ifv_u4(c, c->certificate - 4);
    return section == SECTION_FLOW ? c->certificate + 1 : 0;
}

/* Seven bits a byte, the highest first, in at most three bytes. */
uint24 ifv_number(checker *c, address *cursor) {
    uint24 number = 0;
    uint8_t byte, left = 3;
    do {
        byte = ifv_u1(c, (*cursor)++);
        number = number << 7 | (byte & 0x7F);
    } while (byte & 0x80 && --left);
    return number;
}

/* Such a number that must fit in 16 bits. */
uint16_t ifv_short(checker *c, address *cursor) {
    uint24 number = ifv_number(c, cursor);
    return REQUIRE(c, number <= 0xFFFF, WHY_LONG_NUMBER) ? (uint16_t)number : 0;
}
