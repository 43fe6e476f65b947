/* What an analysis must give, and the list of those in this build.
 *
 * To add one, called `toy`: give it a section in ifverifier/certificate/format.py, write the
 * functions of ANALYSIS_INTERFACE in analyses/toy/, add it to EACH_ANALYSIS and its state to
 * load.h's workspace, and include its files in ifverifier.c. Neither the walker nor the linker
 * changes. docs/architecture.md has an example. */
#ifndef IFV_ANALYSIS_H
#define IFV_ANALYSIS_H

#include "../policy/policy.h"
#include "../walk/walk.h"

/* In the order in which they run. The flow analysis comes first and is always there: its section
 * also declares the class's members, and says how each call is dispatched. */
#ifdef IFV_FLOWS_ONLY
#define EACH_ANALYSIS(DO) DO(flow, SECTION_FLOW)
#else
#define EACH_ANALYSIS(DO)                                                                          \
    DO(flow, SECTION_FLOW) DO(access, SECTION_ACCESS) IF_RANGES(DO) IF_EXACT(DO)
#endif
#ifdef IFV_RANGES
#define IF_RANGES(DO) DO(ranges, SECTION_RANGES)
#else
#define IF_RANGES(DO)
#endif
/* Only the full build for class files has exact facts. Any other rejects a proof that uses one. */
#if !defined IFV_FLOWS_ONLY && !defined IFV_CAP
#define IFV_EXACT
#define IF_EXACT(DO) DO(exact, SECTION_EXACT)
#else
#define IF_EXACT(DO)
#endif

/* The functions are called in this order while a class loads. Any may reject it, by REQUIRE.
 *
 * Linking. `p` is free for the analysis to use in `declare` and `assume`.
 *   declare   Reads what the section says of the class's own members. What later classes will
 *             need of it goes to the store: see ifv_keep_table.
 *   judge     p->actual can be called from outside, for the reason `why`, an ENTRY_.
 *   meet_pair p->assumed may reach p->actual, so it must allow all that that does. Either may be
 *             of an earlier class. A field's pair has CLAIM_FIELD. With HOW_CONTRACT or
 *             HOW_LAMBDA, p->actual.item is not the position of a method in a loaded class.
 *   implies   Whether p->actual, an older assumption, makes p->assumed needless. If all the
 *             analyses say so it is dropped, and no later class is held to it. False is safe.
 *   assume    Reads what the section says of other classes' members.
 *   conclude  Checks what depends on the whole store.
 *
 * Walking. The analysis's state starts with the walker, so it may cast `w` to that. The rest of it
 * holds whatever was last in that RAM. c->place.method is the position of the method.
 *   begin     Returns whether this class needs a walk; or, unless `is_first`, one more.
 *   enter     For each method, with code or without: sets the state and the parameters' cells.
 *             Its frames are numbered from 0 to below w->outline.count.
 *   arrive    Takes the state that a frame claims, a cell for each slot below w->top among it.
 *   copied    A load, a store, a duplicate or a swap has put a copy of some cell in this slot.
 *   transfer  Any other instruction, w->at: checks it, changes the state, and sets w->result.
 *   edge      The state must be below that of e->frame, and stays as it is. EDGE_PASS has no frame,
 *             and may change the state. An instruction's edges follow its `transfer`, but a
 *             handler runs when it did not complete: keep what holds in that case too.
 *   caught    The cell for the exception on the next handler's edge. It is what was thrown if
 *             w->throws, or a fault if `is_fault`.
 *   escape    What w->throws or w->faults says leaves the method. */
#define ANALYSIS_INTERFACE(name, section)                                                          \
    void ifv_##name##_declare(checker *c, const unit *u, pair *p);                                 \
    void ifv_##name##_judge(checker *c, const pair *p, uint8_t why);                               \
    void ifv_##name##_meet_pair(checker *c, const pair *p);                                        \
    bool ifv_##name##_implies(checker *c, const pair *p);                                          \
    void ifv_##name##_assume(checker *c, const unit *u, pair *p);                                  \
    void ifv_##name##_conclude(checker *c);                                                        \
    bool ifv_##name##_begin(checker *c, walker *w, bool is_first);                                 \
    void ifv_##name##_enter(checker *c, walker *w, const declaration *method);                     \
    void ifv_##name##_arrive(checker *c, walker *w, uint16_t frame);                               \
    void ifv_##name##_copied(checker *c, walker *w, slot_index slot);                              \
    void ifv_##name##_transfer(checker *c, walker *w);                                             \
    void ifv_##name##_edge(checker *c, walker *w, const edge *e);                                  \
    cell ifv_##name##_caught(checker *c, walker *w, bool is_fault);                                \
    void ifv_##name##_escape(checker *c, walker *w);

EACH_ANALYSIS(ANALYSIS_INTERFACE)

/* A bit for each section that this build can check. */
#define SECTION_BIT(name, section) | 1 << (section)
enum { KNOWN_SECTIONS = 0 EACH_ANALYSIS(SECTION_BIT) };

/* What the flow analysis has shown, for the others to use: that this call cannot complete.
 * tests/native/test_c_layers.py lists the analyses that may ask, in CALLS_UP. */
bool ifv_never_returns(checker *c, const instruction *i);

/* What the exact analysis will check, for the flow analysis to rely on: the value of the claim of
 * this EXACT_ kind about the instruction at c->place, or 0. */
#define MEMO_OF(claimed) (((claimed)-1u) % MEMOS) /* of EXACT_KEEP and EXACT_RELOAD */
#ifdef IFV_EXACT
uint16_t ifv_claimed_here(checker *c, uint8_t kind);
void ifv_link_exact_call(checker *c, pair *p, const instruction *call, uint24 note);
#else
#define ifv_claimed_here(c, kind) 0
#define ifv_link_exact_call(c, p, call, note) ((void)0)
#endif

#ifdef IFV_RANGES
/* What the range analysis will check of the method at c->place, for the flow analysis to rely on:
 * a list of its instructions' marks, by offset. A mark is a byte of SAFE_ bits, and then a byte for
 * each operand. */
void ifv_find_marks(checker *c, span *marks);
bool ifv_has_range_signature(checker *c);
/* Whether the flow analysis takes a call for no more than what its code does: it is no sink, stays
 * within the caller's domain, and calls back only these groups. */
bool ifv_is_plain_call(checker *c, const pair *p, uint8_t groups);
#endif

/* dispatch.c */
void ifv_analyses_declare(checker *c, const unit *u, pair *p);
void ifv_analyses_assume(checker *c, const unit *u, pair *p);
void ifv_analyses_conclude(checker *c);
void ifv_analyses_walk(checker *c, walker *w, address methods);

#endif
