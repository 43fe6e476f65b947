/* What an instruction reads and writes: held to the holes, and to the method's own signature. */
#include "ranges.h"

#define READ_VIEW(mark) ((uint8_t)((mark)&MARK_READ))
#define WRITE_VIEW(mark) ((uint8_t)((mark) >> MARK_WRITE_SHIFT & 3))

/* The byte of one operand. The mark's first byte says how safe the instruction is. */
uint8_t ifv_mark_of(checker *c, const range_walk *r, uint16_t index) {
    address at = r->mark.at + 1 + index;
    return index < INDEX_GHOST && at < r->mark.end ? ifv_u1(c, at) : 0;
}

static bool is_alias(checker *c, const range_walk *r, const item *each, uint24 colours) {
    return ifv_colours(c, r, ifv_subject(c, r, each)) & colours & COLOUR_ANY;
}

/* Rule [range-default]. What a signature says that it may do beyond its ranges. */
void ifv_touch_anywhere(checker *c, range_walk *r, const range_signature *s) {
    uint16_t done = s->flags & (FLAG_SENDS | FLAG_FORGETS);
    item each;
    REQUIRE(c, !(done & ~r->own.flags || s->reads & ~r->own.reads || s->writes & ~r->own.writes),
            WHY_TOUCHES_MORE);
    for (uint8_t number = 0; s->reads && number < REGISTERS; number++) {
        if (ifv_register(c, r, number, &each) && each.says == SAYS_HOLE)
            REQUIRE(c, !is_alias(c, r, &each, s->reads), WHY_HOLE_EXPOSED);
    }
    /* Rule [reply]. */
    REQUIRE(c, r->is_unsent || !(s->flags & FLAG_UNSENT), WHY_ALREADY_SENT);
    if (done & FLAG_SENDS) r->is_unsent = false;
    if (done & FLAG_FORGETS) ifv_drop_items(c, r, SAYS_FIELD, 0);
    if (s->writes) ifv_drop_items(c, r, SAYS_SHOWN, s->writes);
}

/* A callee that knows an operand to be the APDU buffer may list as that operand's what it reads by
 * another name, of which the flow analysis knows no mark. */
static uint8_t read_view(checker *c, const range_walk *r, uint16_t index) {
    uint8_t view = READ_VIEW(ifv_mark_of(c, r, index));
    return view && ifv_declared_colours(c, &r->called, index) == COLOUR_APDU ? VIEW_NATURAL : view;
}

/* Rule [range-read]. It sees no hole of this method's; nor one of the caller's, since the method
 * has written those cells itself or its signature says that it reads them. */
static void check_read(checker *c, range_walk *r, const item *read, uint8_t view) {
    uint24 colours = ifv_colours(c, r, ifv_subject(c, r, read)) & COLOUR_ANY;
    item hole;
    if (view == VIEW_SHOWN) ifv_cover(c, r, read, 0, SAYING(SAYS_SHOWN), 0);
    if (view != VIEW_NATURAL) return;
    for (uint8_t number = 0; number < REGISTERS; number++) {
        if (ifv_register(c, r, number, &hole) && hole.says == SAYS_HOLE &&
            is_alias(c, r, &hole, colours))
            ifv_cover(c, r, read, &hole, CLEAN_OR_SHOWN, 0);
    }
    if (colours & ~r->own.reads) ifv_cover(c, r, read, 0, CLEAN_OR_SHOWN, SAYS_READ);
}

/* Rule [range-write]. A range that was more public than this write is forgotten, unless the script
 * names it and shows that it lies apart. */
static void spoil(checker *c, range_walk *r, const item *write, uint24 colours, uint16_t spoilt) {
    uint16_t kept = ifv_hint(c, r);
    item each;
    for (uint8_t number = 0; number < REGISTERS; number++) {
        if (!ifv_register(c, r, number, &each) || !(spoilt & SAYING(each.says)) ||
            !is_alias(c, r, &each, colours))
            continue;
        if (kept != number + 1u) {
            r->known[number] = 0;
            continue;
        }
        ifv_cover(c, r, write, &each, 0, 0);
        kept = ifv_hint(c, r);
    }
}

/* Rule [hole]. The script adds the hole, and this checks that it is wide enough. */
static void make_hole(checker *c, range_walk *r, const item *write, uint24 colours) {
    ifv_run_commands(c, r, 0);
    spoil(c, r, write, colours, CLEAN_OR_SHOWN);
    ifv_cover(c, r, write, 0, SAYING(SAYS_HOLE), 0);
}

static void check_write(checker *c, range_walk *r, const item *write, uint8_t view) {
    uint24 colours = ifv_colours(c, r, ifv_subject(c, r, write));
    if (view == VIEW_HIDDEN) {
        make_hole(c, r, write, colours);
    } else if (view == VIEW_NATURAL) {
        ifv_run_commands(c, r, 0);
        spoil(c, r, write, colours, SAYING(SAYS_SHOWN));
    }
    if (colours & COLOUR_ANY & ~r->own.writes) ifv_cover(c, r, write, 0, 0, SAYS_WRITE);
    /* Rule [slice]. The program's own code says what it must be given. */
    if (view != VIEW_SHOWN && r->called.flags & FLAG_CONTRACT) ifv_prove_free(c, r, write);
}

/* The colours in which the class being loaded may make a hole. */
static uint24 hole_colours(checker *c, const range_walk *r) {
    bool may_last = ifv_u1(c, ifv_kept_table(c, SECTION_RANGES, c->class) + TABLE_AT_LASTING);
    /* Rule [reply]. The card may transmit only once the command is over. */
    return COLOUR_TRANSIENT | (may_last ? COLOUR_LASTING : 0) | (r->is_unsent ? COLOUR_APDU : 0);
}

/* Rule [mark], for a call of the program's code. That may read what it has written, so an operand
 * is hidden both ways, or is shown and not written at all. And its ranges must name the operand,
 * which they need not if the callee knows it to be the APDU buffer. */
static bool suits_callee(checker *c, const range_walk *r, uint8_t index, uint8_t mark) {
    bool suits = mark == VIEW_SHOWN || mark == (VIEW_HIDDEN | VIEW_HIDDEN << MARK_WRITE_SHIFT);
    item each;
    for (ifv_first_item(&each, &r->called, SCOPE_CALL); ifv_next_item(c, &r->called, &each);) {
        if (mark == VIEW_SHOWN && each.says == SAYS_WRITE)
            suits &= !is_alias(c, r, &each, ifv_colours(c, r, r->bound[index]));
    }
    return suits && ifv_declared_colours(c, &r->called, index) != COLOUR_APDU;
}

/* Rule [mark]. Returns whether any operand is written through its hidden view. */
static bool check_marks(checker *c, const range_walk *r) {
    bool is_contract = r->called.flags & FLAG_CONTRACT, hides = false;
    for (uint8_t index = 0; index < INDEX_GHOST; index++) {
        uint8_t mark = ifv_mark_of(c, r, index), read = READ_VIEW(mark), write = WRITE_VIEW(mark);
        uint24 colours = ifv_colours(c, r, r->bound[index]);
        if (mark == 0 || mark == VIEW_HIDDEN) continue; /* A hidden read only adds a flow. */
        hides |= write == VIEW_HIDDEN;
        /* The callee must get at the array in no way that its ranges leave out. */
        REQUIRE(c,
                write <= VIEW_SHOWN && read <= VIEW_SHOWN &&
                    (is_contract || suits_callee(c, r, index, mark)) &&
                    !(colours & (COLOUR_PLAIN | COLOUR_VIEW | r->called.reads | r->called.writes)),
                WHY_MARK);
        REQUIRE(c, write != VIEW_HIDDEN || !(colours & ~hole_colours(c, r)), WHY_HOLE_COLOUR);
    }
    return hides;
}

/* A contract reads first. Other code may make its hidden writes first, and then read them through
 * another operand; or it may write that operand, and take those cells for clean. */
APART void ifv_touch_ranges(checker *c, range_walk *r) {
    enum { HIDDEN_WRITES, READS, OTHER_WRITES };
    bool hides_first =
        r->mark.at < r->mark.end && check_marks(c, r) && !(r->called.flags & FLAG_CONTRACT);
    item each;
    for (uint8_t pass = !hides_first; pass <= OTHER_WRITES; pass++) {
        for (ifv_first_item(&each, &r->called, SCOPE_CALL); ifv_next_item(c, &r->called, &each);) {
            uint8_t mark = ifv_mark_of(c, r, SYMBOL_INDEX(each.symbol));
            bool is_first = hides_first && WRITE_VIEW(mark) == VIEW_HIDDEN;
            if (pass == READS && each.says == SAYS_READ)
                check_read(c, r, &each, read_view(c, r, SYMBOL_INDEX(each.symbol)));
            if (pass == READS && each.says == SAYS_WRITE && hides_first && !is_first)
                check_read(c, r, &each, VIEW_NATURAL);
            if (each.says == SAYS_WRITE && pass == (is_first ? HIDDEN_WRITES : OTHER_WRITES))
                check_write(c, r, &each, WRITE_VIEW(mark));
        }
    }
}

/* The holes that the callee leaves when it returns, or when it throws. */
APART void ifv_take_holes(checker *c, range_walk *r, uint8_t when) {
    item each;
    for (ifv_first_item(&each, &r->called, SCOPE_CALL); ifv_next_item(c, &r->called, &each);) {
        if (each.says == SAYS_HOLE && each.when == when)
            make_hole(c, r, &each, ifv_colours(c, r, ifv_subject(c, r, &each)));
    }
}
