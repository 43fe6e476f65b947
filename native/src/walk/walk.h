/* The walker: one pass over each method's code, for one analysis.
 *
 * It owns the locals and the stack, and knows where each instruction may go. Each slot holds a
 * *cell*, 16 bits that mean something only to the analysis. The method's *outline* lists the
 * *frames*: the offsets that can be reached other than from the instruction before. At each, the
 * analysis claims a state, and must show that the state on every edge into it is below that claim.
 * So one pass in the order of the code is enough, loops included. */
#ifndef IFV_WALK_H
#define IFV_WALK_H

#include "../link/link.h"

#ifdef IFV_SMALL
typedef uint8_t slot_index;
#else
typedef uint16_t slot_index;
#endif
typedef uint16_t cell;

enum {
    EDGE_NEXT,    /* into a frame, from the instruction before it */
    EDGE_JUMP,    /* of a branch, a goto, a switch or a subroutine */
    EDGE_HANDLER, /* with what the instruction threw, or its fault, as the whole stack */
    EDGE_ERROR,   /* to a handler, but only for an error of linking or of memory */
    EDGE_PASS     /* to no frame: a branch is not taken, and the walk goes on */
};

typedef struct {
    uint8_t kind;
    uint16_t target, frame;
    uint16_t way; /* of a switch: 1 is its default, and the cases follow */
} edge;

/* Where one method's frames are. All analyses share it, so it is kept in the flow section, which
 * every certificate has. */
typedef struct {
    address next_method, tables, frames;
    uint16_t count;
    uint8_t widths;
} outline;

typedef struct {
    uint8_t analysis; /* its SECTION_ */
    /* The method. */
    code code;
    outline outline;
    uint16_t next_frame, next_frame_offset;
    bool keeps_this; /* local 0 always holds `this` */
    /* The instruction. Its operands are slot[top] and upwards, since the walker has taken them. */
    instruction at;
    bool checks_null; /* it has a receiver, which may be null */
    bool initialises; /* it may run an initialiser that is not inert */
    /* Its outcome. The walker first sets all that could be; the analysis may know better. */
    cell result;
    bool alive; /* it may complete */
    bool throws, faults;
    bool errs;     /* it may fail to link, lack memory or meet the firewall, however safe it is */
    bool is_exact; /* set by the analysis on a `new`, to have the class followed to a `throw` */
    /* The slots: the locals, then the stack. */
    slot_index locals, top, limit;
    uint16_t this_slots;  /* a bit for each of the stack's first 16 that holds `this` */
#ifdef IFV_CAP
    uint16_t new_slots;   /* the same for the objects that `new` has made */
#endif
    uint16_t exact_class; /* if not 0, the constant of the class of the object in `exact_slot` */
    slot_index exact_slot;
    cell slot[IFV_MAX_SLOTS + MOST_SWAPPED]; /* The rest are for a swap, or for the analysis. */
} walker;

/* ---- What the walker asks of its analysis. analyses/analysis.h describes each. ---- */

void ifv_analysis_enter(checker *c, walker *w, const declaration *method);
void ifv_analysis_arrive(checker *c, walker *w, uint16_t frame);
void ifv_analysis_copied(checker *c, walker *w, slot_index slot);
void ifv_analysis_transfer(checker *c, walker *w);
cell ifv_analysis_caught(checker *c, walker *w, bool is_fault);
void ifv_analysis_edge(checker *c, walker *w, const edge *e);
void ifv_analysis_escape(checker *c, walker *w);

/* ---- What it asks of the flow section, whichever analysis walks: flow/outline.c ---- */

void ifv_first_outline(checker *c, outline *o);
void ifv_next_outline(checker *c, outline *o, const code *in); /* for every method, in order */
uint16_t ifv_frame_offset(checker *c, const outline *o, uint16_t frame);
uint16_t ifv_frame_height(checker *c, const outline *o, uint16_t frame); /* of its stack */

/* walker.c */
void ifv_walk(checker *c, walker *w, address methods);

/* slots.c */
void ifv_push(checker *c, walker *w, cell value, uint8_t count);
bool ifv_pop(checker *c, walker *w, uint8_t count);
bool ifv_holds_this(const walker *w, slot_index slot);
void ifv_forget_receivers(walker *w);
bool ifv_check_local(checker *c, const walker *w, uint8_t count, bool writes);
void ifv_move_slots(checker *c, walker *w);
/* Only with IFV_CAP: */
void ifv_insert_this(checker *c, walker *w);
bool ifv_holds_new(const walker *w, slot_index slot);
void ifv_note_new(walker *w, slot_index slot, bool is_new);

/* edges.c */
void ifv_await_frame(checker *c, walker *w, uint16_t frame);
void ifv_reach_frame(checker *c, walker *w);
void ifv_follow_jumps(checker *c, walker *w);
uint8_t ifv_covering(checker *c, const walker *w);
void ifv_follow_handlers(checker *c, walker *w, uint16_t thrown_class);

#endif
