/* The regions that carry implicit flows.
 *
 * A region is a condition and the offset where it ends. Each edge must keep it open until that
 * offset, and the method may be left only from regions that end at its exit. So every way out of
 * the branch passes the end, and the prover did not have to be believed about that. */
#include "flow.h"

#define EXIT 0xFFFFu

/* Regions are lists in the section's tables, the innermost first. Start with open_regions. */
typedef struct {
    uint16_t next, end, condition;
    uint8_t depth;
} region;

static void open_regions(region *r, uint16_t first) {
    r->next = first;
    r->depth = 0;
}

static bool next_region(checker *c, const flow *f, region *r) {
    address at = f->walker.outline.tables + r->next;
    if (!r->next || !REQUIRE(c, r->depth++ < IFV_MAX_REGIONS, WHY_REGIONS)) return false;
    ifv_spend(c, 1);
    r->end = (uint16_t)(ifv_short(c, &at) - 1u);
    r->condition = ifv_short(c, &at);
    r->next = ifv_short(c, &at);
    return OK(c);
}

/* These become the open regions, and f->pc their condition. */
void ifv_enter_regions(checker *c, flow *f, uint16_t first) {
    region r;
    if (f->region == first) return;
    open_regions(&r, f->region = first);
    ifv_clear(f, f->pc, EVERYTHING);
    while (next_region(c, f, &r)) ifv_add_stored(c, f, f->pc, r.condition, false);
    ifv_clear(f, f->pc, EXPLICIT | POINTS);
}

/* Rule [region-end]. Each open region that does not end at the target must be among those given,
 * with no less of a condition. */
void ifv_keep_regions(checker *c, flow *f, uint16_t given, uint16_t target) {
    region open;
    for (open_regions(&open, f->region); open.next != given && next_region(c, f, &open);) {
        region kept;
        bool found;
        if (open.end == target && target != EXIT) continue;
        open_regions(&kept, given);
        while ((found = next_region(c, f, &kept)) && kept.end != open.end) continue;
        if (!REQUIRE(c, found, WHY_REGION_DROPPED) || kept.condition == open.condition) continue;
        ifv_get(c, f, f->term, 0);
        ifv_get(c, f, f->row, 0);
        ifv_add_stored(c, f, f->term, open.condition, false);
        ifv_add_stored(c, f, f->row, kept.condition, false);
        REQUIRE(c, ifv_below(f, f->term, f->row, DEPENDS), WHY_CONDITION_DROPPED);
    }
}

/* Rule [branch-region]. Where control goes next depends on the condition, so the regions that are
 * open after this instruction must carry it. */
void ifv_branch(checker *c, flow *f, const word *condition) {
    if (f->next_region) {
        ifv_keep_regions(c, f, f->next_region, EXIT);
        ifv_enter_regions(c, f, f->next_region);
        f->next_region = 0;
    }
    REQUIRE(c, ifv_below(f, condition, f->pc, DEPENDS), WHY_BRANCH_OUTSIDE);
}

/* Rule [region-end]. Otherwise the code at a region's end would run in some runs and not others. */
void ifv_leave(checker *c, const flow *f) {
    region r;
    open_regions(&r, f->region);
    while (next_region(c, f, &r)) REQUIRE(c, r.end == EXIT, WHY_LEFT_EARLY);
}
