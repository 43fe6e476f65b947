/* Where control goes from an instruction, other than straight on: jumps and handlers. */
#include "walk.h"

#define COVERS 0x80u
#define CATCHES_EVERYTHING \
    (NOTE_CATCHES_ERRORS | NOTE_CATCHES_FAULTS | NOTE_STOPS_FAULTS | NOTE_STOPS_ALL)

/* The frame that the walk will come to next. */
void ifv_await_frame(checker *c, walker *w, uint16_t frame) {
    w->next_frame = frame;
    w->next_frame_offset =
        frame < w->outline.count ? ifv_frame_offset(c, &w->outline, frame) : w->code.length;
}

static void take_edge(checker *c, walker *w, const edge *e) {
    uint16_t height = ifv_frame_height(c, &w->outline, e->frame);
    if (REQUIRE(c, height == (slot_index)(w->top - w->locals), WHY_STACK_HEIGHT))
        ifv_analysis_edge(c, w, e);
}

/* Rule [frame]. Before an instruction that has the next frame: that frame becomes the state. A
 * frame that is out of order, or inside an instruction, is never reached, and the walker's end
 * finds that out. */
void ifv_reach_frame(checker *c, walker *w) {
    edge e;
    uint16_t height = ifv_frame_height(c, &w->outline, w->next_frame);
    e.kind = EDGE_NEXT;
    e.way = 0;
    e.target = w->next_frame_offset;
    e.frame = w->next_frame;
    if (w->alive) take_edge(c, w, &e);
    ifv_await_frame(c, w, e.frame + 1);
    if (!REQUIRE(c, height <= (slot_index)(w->limit - w->locals), WHY_FRAME_TOO_HIGH)) return;
    w->top = (slot_index)(w->locals + height);
    ifv_forget_receivers(w);
    w->alive = true;
    ifv_analysis_arrive(c, w, e.frame);
}

/* Rule [frame]. Finds the target's frame, and checks the edge against it. The flow analysis walks
 * first, and rejects an edge with no frame. A later analysis may find more edges, since it does not
 * know which calls never throw or return. One of those that has no frame is never taken. */
static void follow_edge(checker *c, walker *w, edge *e) {
    uint16_t low = 0, high = w->outline.count;
    while (low < high) {
        uint16_t offset = ifv_frame_offset(c, &w->outline, e->frame = low + (high - low) / 2);
        if (offset == e->target) {
            take_edge(c, w, e);
            return;
        }
        if (offset < e->target) low = e->frame + 1;
        else high = e->frame;
    }
    REQUIRE(c, w->analysis != SECTION_FLOW, WHY_NO_FRAME);
}

APART void ifv_follow_jumps(checker *c, walker *w) {
    edge e = {EDGE_JUMP, 0, 0, 0};
    while (ifv_next_target(c, &w->code, &w->at, &e.way, &e.target)) follow_edge(c, w, &e);
    w->alive = w->at.action == ACTION_BRANCH;
    e.kind = EDGE_PASS;
    if (w->alive) ifv_analysis_edge(c, w, &e);
}

/* COVERS and the note of the handler's class; or 0 if it does not cover the instruction. */
static uint8_t read_covering(checker *c, const walker *w, uint16_t position, handler *h) {
    ifv_spend(c, 1);
    ifv_read_handler(c, &w->code, position, h);
    if (w->at.offset < h->start || w->at.offset >= h->end) return 0;
    if (!h->class) return COVERS | CATCHES_EVERYTHING;
    REQUIRE(c, ifv_refers_to(c, h->class) == REFERS_TO_CLASS, WHY_HANDLER_CLASS);
    return (uint8_t)(COVERS | ifv_note(c, h->class));
}

/* Not 0 if some handler covers the instruction, with NOTE_CATCHES_FAULTS if one may catch one. */
uint8_t ifv_covering(checker *c, const walker *w) {
    uint8_t notes = 0;
    handler h;
    for (uint16_t position = 0; position < w->code.handlers; position++)
        notes |= read_covering(c, w, position, &h);
    return notes;
}

/* For the edge alone, the stack is just the exception. */
static void enter_handler(checker *c, walker *w, uint16_t target, bool is_fault) {
    cell caught = ifv_analysis_caught(c, w, is_fault), below = w->slot[w->locals];
    slot_index top = w->top;
    edge e = {EDGE_ERROR, 0, 0, 0};
    if (w->throws || is_fault) e.kind = EDGE_HANDLER;
    e.target = target;
    w->slot[w->locals] = caught;
    w->top = w->locals + 1;
    follow_edge(c, w, &e);
    w->slot[w->locals] = below;
    w->top = top;
}

/* Rule [handler]. What is thrown may reach any handler that covers the instruction, up to one that
 * catches everything. A fault reaches only handlers of the platform's classes. So does an error of
 * linking or of memory, which carries no flow; but its handler can run, so it must be checked. */
APART void ifv_follow_handlers(checker *c, walker *w, uint16_t thrown_class) {
    bool errs = w->errs;
    for (uint16_t position = 0; position < w->code.handlers && OK(c); position++) {
        handler h;
        uint8_t note = read_covering(c, w, position, &h);
        if (!note) continue;
        if (w->throws || (errs && note & NOTE_CATCHES_ERRORS))
            enter_handler(c, w, h.target, w->faults && note & NOTE_CATCHES_FAULTS);
        if (note & NOTE_STOPS_FAULTS) w->faults = false;
        if (note & NOTE_STOPS_ALL) w->throws = errs = false;
        /* Rule [exact-throw]. `throw new E()` goes no further than a handler of E itself. */
        if (thrown_class && h.class == thrown_class) w->throws = false;
    }
    if (w->throws || w->faults) ifv_analysis_escape(c, w);
}
