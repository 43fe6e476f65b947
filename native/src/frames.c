/* Frames, and the regions that carry implicit flows.
 *
 * A region is a condition and the offset where it ends. Each edge must keep it open until that
 * offset, and the method may be left only from regions that end at its exit. So the end
 * post-dominates the branch, and nobody had to be believed. */
#include "checker.h"

#define EXIT 0xFFFFu

typedef struct {
    uint16_t next, end, condition;
    uint8_t depth;
} region;

/* Start with {offset}. */
static bool next_region(checker *c, region *r) {
    address at = c->tables + r->next;
    if (!r->next || !REQUIRE(c, r->depth++ < IFV_MAX_REGIONS, IFV_TOO_MANY_REGIONS)) return false;
    ifv_spend(c, 1);
    r->end = (uint16_t)(ifv_short(c, &at) - 1u);
    r->condition = ifv_short(c, &at);
    r->next = ifv_short(c, &at);
    return OK(c);
}

static void enter_regions(checker *c, uint16_t first) {
    interpreter *m = &c->u.run;
    region r = {0, 0, 0, 0};
    if (m->region == first) return;
    m->region = r.next = first;
    ifv_clear(c, m->pc, EVERYTHING);
    while (next_region(c, &r)) ifv_decode(c, m->pc, r.condition, false);
    ifv_clear(c, m->pc, EXPLICIT | POINTS);
}

/* Every open region that does not end at the target must be among the given ones. */
static void keep_regions(checker *c, uint16_t given, uint16_t target) {
    interpreter *m = &c->u.run;
    region open = {0, 0, 0, 0};
    for (open.next = m->region; open.next != given && next_region(c, &open);) {
        region kept = {0, 0, 0, 0};
        bool found;
        if (open.end == target && target != EXIT) continue;
        for (kept.next = given; (found = next_region(c, &kept)) && kept.end != open.end;) continue;
        if (!REQUIRE(c, found, IFV_BAD_REGION) || kept.condition == open.condition) continue;
        ifv_clear(c, m->term, EVERYTHING);
        ifv_clear(c, m->row, EVERYTHING);
        ifv_decode(c, m->term, open.condition, false);
        ifv_decode(c, m->row, kept.condition, false);
        REQUIRE(c, ifv_below(c, m->term, m->row, DEPENDS), IFV_BAD_REGION);
    }
}

/* Where control goes next depends on the condition, which the open regions must carry. */
void ifv_branch(checker *c, const word *condition) {
    interpreter *m = &c->u.run;
    if (m->next_region) {
        keep_regions(c, m->next_region, EXIT);
        enter_regions(c, m->next_region);
        m->next_region = 0;
    }
    REQUIRE(c, ifv_below(c, condition, m->pc, DEPENDS), IFV_BAD_REGION);
}

void ifv_leave(checker *c) {
    region r = {0, 0, 0, 0};
    for (r.next = c->u.run.region; next_region(c, &r);) REQUIRE(c, r.end == EXIT, IFV_BAD_REGION);
}

/* A frame is its offset and its state's, each in one byte or two: bits 0 and 1 of frame_widths. */
static HOT uint16_t frame_field(checker *c, uint16_t index, bool state) {
    uint8_t widths = c->u.run.frame_widths, first = 1 + (widths & 1);
    address at = c->u.run.frames + (address)index * (uint8_t)(first + 1 + (widths >> 1));
    if (state) at += first;
    return widths >> state & 1 ? ifv_u2(c, at) : ifv_u1(c, at);
}

/* Goes through a state's slots, either taking them or checking that the present ones are below. */
static void visit_slots(checker *c, address at, bool take) {
    interpreter *m = &c->u.run;
    address base = m->base;
    uint16_t height = ifv_short(c, &at);
    uint8_t forms = 0;
    if (!REQUIRE(c,
                 take ? height <= (slot_index)(m->limit - m->locals)
                      : height == (slot_index)(m->top - m->locals),
                 IFV_BAD_FRAME))
        return;
    m->top = (slot_index)(m->locals + height);
    ifv_spend(c, m->top);
    for (slot_index slot = 0; slot < m->top && OK(c); slot++, forms >>= 2) {
        reference claimed = slot < m->locals ? ifv_short(c, &base) : 0;
        if (slot % 4 == 0) forms = ifv_u1(c, at++);
        if ((forms & 3) == SLOT_GIVEN) claimed = ifv_short(c, &at);
        if ((forms & 3) == SLOT_EMPTY) claimed = 0;
        REQUIRE(c, claimed < MAX_POOL || IS_CONSTANT(claimed), IFV_BAD_CERTIFICATE);
        if (take) {
            /* What is the same on every edge might as well be written here. */
            if (IS_CONSTANT(claimed)) claimed = ifv_keep(c, m->pc);
            m->slot[slot] = (forms & 3) == SLOT_DEAD || !OK(c) ? DEAD : claimed;
        } else if ((forms & 3) != SLOT_DEAD && m->slot[slot] != claimed &&
                   REQUIRE(c, !IS_CONSTANT(claimed), IFV_BAD_FRAME) && m->slot[slot] && OK(c)) {
            ifv_get(c, m->term, m->slot[slot]);
            ifv_get(c, m->row, claimed);
            REQUIRE(c, ifv_below(c, m->term, m->row, EVERYTHING), IFV_BAD_FRAME);
        }
    }
}

static void check_edge(checker *c, uint16_t frame, uint16_t target, bool keeps_regions) {
    address at = c->tables + frame_field(c, frame, true);
    uint16_t regions = ifv_short(c, &at);
    if (keeps_regions) keep_regions(c, regions, target);
    visit_slots(c, at, false);
}

/* ifv_arrive finds that the frames are in order, and each at the start of an instruction. */
void ifv_jump(checker *c, uint16_t target, bool keeps_regions) {
    uint16_t low = 0, high = c->u.run.frame_count;
    while (REQUIRE(c, low < high, IFV_NO_FRAME)) {
        uint16_t middle = low + (high - low) / 2, offset = frame_field(c, middle, false);
        if (offset == target) {
            check_edge(c, middle, target, keeps_regions);
            return;
        }
        if (offset < target) low = middle + 1;
        else high = middle;
    }
}

/* Before an instruction: if it has a frame, that becomes the state. */
void ifv_arrive(checker *c) {
    interpreter *m = &c->u.run;
    address at;
    if (m->next_frame == m->frame_count) return;
    m->quiet_until = frame_field(c, m->next_frame, false);
    if (m->quiet_until != c->place.offset) return;
    if (m->alive) check_edge(c, m->next_frame, c->place.offset, true);
    at = c->tables + frame_field(c, m->next_frame++, true);
    enter_regions(c, ifv_short(c, &at));
    m->flying = 0;
    visit_slots(c, at, true);
    m->fresh_class = m->this_slots = 0;
    m->alive = true;
}
