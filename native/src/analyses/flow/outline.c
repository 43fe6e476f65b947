/* Where each method's frames are. The flow section lists them, for every analysis to use. */
#include "flow.h"

enum { WIDE_OFFSETS = 1, WIDE_STATES = 2 };

void ifv_first_outline(checker *c, outline *o) {
    flow_section section;
    ifv_open_section(c, &section);
    o->tables = section.tables;
    o->next_method = ifv_bookmark(c, BOOKMARK_METHODS);
}

/* A proof starts with its frames: each an offset in the code, and a state in the tables. */
APART void ifv_next_outline(checker *c, outline *o, const code *in) {
    method_claims claims;
    ifv_read_method_claims(c, &o->next_method, &claims);
    o->frames = claims.proof;
    o->count = o->frames ? ifv_short(c, &o->frames) : 0;
    o->widths = (in->length > 0x100 ? WIDE_OFFSETS : 0) |
                (ifv_u2(c, o->tables - 2) > 0x100 ? WIDE_STATES : 0);
}

/* With the count of frames, this is where they end. */
LEAF address ifv_frame_at(const outline *o, uint16_t frame) {
    return o->frames + (address)frame * (uint8_t)(2 + (o->widths & 1) + (o->widths >> 1));
}

uint16_t ifv_frame_offset(checker *c, const outline *o, uint16_t frame) {
    address at = ifv_frame_at(o, frame);
    return o->widths & WIDE_OFFSETS ? ifv_u2(c, at) : ifv_u1(c, at);
}

address ifv_frame_state(checker *c, const outline *o, uint16_t frame) {
    address end = ifv_frame_at(o, frame + 1);
    return o->tables + (o->widths & WIDE_STATES ? ifv_u2(c, end - 2) : ifv_u1(c, end - 1));
}

uint16_t ifv_frame_height(checker *c, const outline *o, uint16_t frame) {
    address at = ifv_frame_state(c, o, frame);
    return ifv_short(c, &at);
}
