/* The flow analysis: whether a secret can reach a public place. docs/rules.md gives its rules.
 *
 * A *node* stands for some places, such as the public part of a parameter. A *value* says of each
 * node whether something depends on it, explicitly or not, and whether it may point into it. A
 * *row* is the value of all that is written to one node, and a method's *signature* is its rows.
 * A class's values and signatures are in its *pool*, and are named by their offsets there. */
#ifndef IFV_FLOW_H
#define IFV_FLOW_H

#include "../analysis.h"

/* ---- Pools, read in place: pools.c ---- */

/* Stands for a node that a pool lacks. Above it are ROW_FAULT, ROW_EX and ROW_R, the ways in which
 * a method ends. They have rows, but are no places, so no value names them. */
#define NO_NODE 252u
enum { PART_VALUE, PART_PUBLIC, PART_SECRET, PARTS }; /* the nodes of one parameter */

typedef struct {
    run bytes;
    uint8_t families; /* nodes between the fixed ones and the parameters */
} pool;

#define FIRST_PARAMETER(pool) ((uint8_t)(NODE_FIRST_PARAMETER + (pool)->families))
#define DOMAIN_OF(pool) ((pool)->bytes.start + 2) /* the readers of its label 0 */

typedef struct {
    const pool *pool;
    uint16_t next; /* row */
    uint8_t rows, flags, groups, guard;
} signature;

/* Start with ifv_first_row. */
typedef struct {
    uint16_t next, value;
    uint8_t left, target;
} row;

/* One node of a value, and the KIND_ of its flow. Start with {the value's offset, 0, 0}. */
typedef struct {
    uint16_t next;
    uint8_t node, kind;
} entry;

void ifv_open_pool(checker *c, pool *p, address class); /* 0 opens the contracts' */
void ifv_open_signature(checker *c, signature *s, const pool *p, uint16_t at);
void ifv_first_row(row *r, const signature *s);
bool ifv_next_row(checker *c, const pool *p, row *r);
bool ifv_find_row(checker *c, const signature *s, uint8_t target, uint16_t *value);
bool ifv_next_entry(checker *c, const pool *p, entry *e);
uint8_t ifv_kind_in(checker *c, const pool *p, uint16_t value, uint8_t node);
uint8_t ifv_kind(checker *c, const signature *s, uint8_t target, uint8_t node);
uint8_t ifv_parameter_of(uint8_t node); /* These two count nodes from the first parameter's. */
uint8_t ifv_part_of(uint8_t node);
bool ifv_is_secret(const pool *p, uint8_t node);

/* A field's label is a LABEL_, below the number of its family, which is 0 if it has none. */
#define LABEL_KIND(label) ((uint8_t)((label)&3))
#define LABEL_FAMILY(label) ((label) >> 2)

/* ---- Sharing between applets: families.c ---- */

address ifv_label(checker *c, const pool *p, uint8_t index);
uint8_t ifv_family_kind(checker *c, const pool *p, uint8_t node);
uint8_t ifv_family(checker *c, const pool *p, uint8_t kind, address readers);
bool ifv_is_shared_family(checker *c, const pool *p, uint8_t node);
bool ifv_may_flow(checker *c, const pool *p, uint8_t target, const entry *source, bool is_called);
void ifv_check_domain(checker *c, const pool *own);
void ifv_check_label(checker *c, const pool *own, uint16_t label, bool is_static);

/* ---- The section: section.c ---- */

/* What the section says of one method. */
typedef struct {
    uint16_t signature;
    uint8_t roles, ports;
    address assumptions, proof; /* 0 if it has none */
} method_claims;

typedef struct {
    address tables;  /* of regions and states */
    address members; /* the fields' labels, and then the methods' claims */
    address end;
} flow_section;

/* A claim about a call: a signature's offset, above CLAIM_RELEASED and a mode. */
#define CLAIM_SIGNATURE(claim) ((claim) >> 3)
#define CLAIM_FLAGS(claim) ((uint8_t)((claim)&7))

void ifv_open_section(checker *c, flow_section *out);
void ifv_read_method_claims(checker *c, address *cursor, method_claims *out);
/* Places in the section that can be found only by reading all that comes before them. */
enum {
    BOOKMARK_METHODS, /* the first method's claims */
    BOOKMARK_CLAIMS   /* the first constant's; once those are linked, the callbacks' */
};

/* sites.c */
uint16_t ifv_claimed_signature(checker *c, uint24 claim);
uint24 ifv_own_claim(checker *c, address claims, const instruction *use);
uint24 ifv_assumed_at(checker *c, address claims, const instruction *call);
void ifv_link_sites(checker *c, address methods, pair *p);

/* outline.c */
address ifv_frame_at(const outline *o, uint16_t frame);
address ifv_frame_state(checker *c, const outline *o, uint16_t frame);

/* ---- Linking: covers.c, meet.c and leaks.c ---- */

/* Two signatures being compared. */
typedef struct {
    const pair *pair;
    pool from, to;   /* of the actual signature, and of the bound */
    signature bound; /* the assumed one */
    uint8_t target;  /* the bound's row that was last looked in */
    entry passed;    /* the last flow that was read there */
    address domain;  /* that the actual code runs in */
    bool is_released, is_foreign;
    bool moves;      /* parameters change places between the bound and the actual signature */
    bool constructs; /* the actual signature's first parameter is a new object */
    bool covered;    /* so far */
} comparison;

/* What a pair's `room` holds. Linking has a deep stack, and RAM to spare in the workspace. */
typedef struct {
    comparison comparison;
    standing standing;
#ifndef IFV_CAP
    call_site site;
#endif
} flow_room;

#define ROOM(p) ((flow_room *)(p)->room)

comparison *ifv_open_comparison(checker *c, const pair *p);
bool ifv_covers(checker *c, comparison *m);
void ifv_need(checker *c, comparison *m, uint8_t target, uint8_t node, uint8_t kind);
void ifv_need_arguments(checker *c, comparison *m, uint8_t target, bool with_secrets);
uint8_t ifv_parameter_node(const comparison *m, uint16_t parameter, uint8_t part);
void ifv_check_native(checker *c, pair *p);
void ifv_has_secrets(checker *c);

/* ---- The state of a walk ---- */

/* In RAM a value is three planes of bits, one bit a node. Each word of nodes has a word in each. */
#ifdef IFV_SMALL
typedef uint8_t word;
#else
typedef uint64_t word;
#endif
#define WORD_BITS (8 * sizeof(word))
#define MAX_WORDS ((IFV_MAX_NODES + WORD_BITS - 1) / WORD_BITS)
enum { DEPENDS = 1, EXPLICIT = 2, POINTS = 4, DATA = DEPENDS | EXPLICIT, EVERYTHING = 7 };
#define PLANES_OF_KIND(kind) ((uint8_t)((1 << (kind)) - 1))
typedef word value[3 * MAX_WORDS];

/* A cell names a value. Below MAX_POOL it is the value's offset in the pool, and 0 is empty. */
#define CELL_PARAMETER(index, type) ((cell)(MAX_POOL | (unsigned)(type) << 8 | (index)))
#define CELL_SECRET 0x400u                                    /* with a parameter that is a port */
#define CELL_CONSTANT(byte) ((cell)(FIRST_CONSTANT | (byte))) /* a small int that is followed */
#define IS_CONSTANT(r) ((r) >> 8 == CELL_CONSTANT(0) >> 8)
#define CELL_IN_FLIGHT 0xF000u /* plus its place among the values computed since the last frame */
#define CELL_DEAD 0xFFFFu

/* The values of some nodes. Each node has one place, which it shares with a few others. */
#define CACHE_PLACES 32
typedef struct {
    uint32_t filled;
    uint8_t node[CACHE_PLACES];
    value known[CACHE_PLACES];
} cache;

typedef struct {
    walker walker;
    /* The class. */
    pool own, contracts;
    address next_claims;
    /* The method. */
    signature signature, private_rows;
    address assumptions, base;
    uint8_t first_private, nodes;
    uint8_t words; /* in one value */
    uint8_t catch_node, result_kind;
    bool is_released, result_is_seen;
#ifdef IFV_RANGES
    span marks, mark; /* of all its instructions, and of this one */
#endif
    bool tells_this; /* in a strict class, `this` is told from other instances */
    /* The proof's steps. */
    address steps;
    uint16_t steps_left, last_step;
    uint16_t next_region; /* the regions that this instruction opens, if not 0 */
    uint8_t site;         /* the node for new objects */
    /* The open regions, and their condition. */
    uint16_t region;
    value pc;
    /* The instruction: what it gives, what decides that it faults, and what it throws. */
    value result, fault, thrown;
#ifdef IFV_EXACT
    cell memos[MEMOS]; /* rule [last-store]: what was stored since the last frame */
#endif
    /* Temporaries, kept here because a device's stack is small. None holds a value from one
     * instruction to the next. */
    value sum, term, row;
#ifndef IFV_SMALL
    cache rows;       /* those that the method's signature and proof have */
    cache expansions; /* what the nodes of the signature being applied stand for */
#endif
    slot_index held; /* during a call: the slots above the top that hold its arguments */
    slot_index flying;
    word flight[IFV_FLIGHT_BYTES / sizeof(word)];
} flow;

#define FLOW(w) ((flow *)(w))

/* values.c. `planes` says which of the three are used. */
void ifv_clear(const flow *f, word *v, uint8_t planes);
void ifv_assign(const flow *f, word *v, const word *other, uint8_t planes);
void ifv_join(const flow *f, word *v, const word *other, uint8_t planes);
bool ifv_below(const flow *f, const word *v, const word *other, uint8_t planes);
void ifv_set(word *v, uint8_t node, uint8_t planes);
bool ifv_has(const word *v, uint8_t node, uint8_t plane);
uint8_t ifv_next_pointer(const flow *f, const word *v, uint8_t after);
void ifv_add_stored(checker *c, const flow *f, word *v, uint16_t at, bool in_signature);
void ifv_add(checker *c, flow *f, word *v, cell named);
void ifv_get(checker *c, flow *f, word *v, cell named);
void ifv_empty_flight(flow *f);
cell ifv_keep(checker *c, flow *f, const word *v);

/* cache.c */
#ifdef IFV_SMALL
#define ifv_forget(m) ((void)0)
#define ifv_recall(f, m, node, v) false
#define ifv_remember(f, m, node, v) ((void)0)
#else
void ifv_forget(cache *m);
bool ifv_recall(const flow *f, const cache *m, uint8_t node, word *v);
void ifv_remember(const flow *f, cache *m, uint8_t node, const word *v);
#endif

/* heap.c */
void ifv_follow(checker *c, const flow *f, word *v, uint8_t node);
void ifv_load_through(checker *c, const flow *f, word *v, const word *reference);
void ifv_reach(checker *c, const flow *f, word *v);
void ifv_to_secret(flow *f, word *v);
void ifv_give_type(checker *c, const flow *f, word *v, uint8_t type);
void ifv_write_row(checker *c, flow *f, uint8_t target, const word *v, uint8_t planes);
void ifv_write_through(checker *c, flow *f, const word *reference, const word *v, uint8_t planes);
uint8_t ifv_place_in(checker *c, const flow *f, uint8_t node);
bool ifv_is_this(const flow *f, const word *v);
void ifv_code_sees(checker *c, const flow *f, const word *v);

/* marks.c. An operand is counted by its slot. */
#ifdef IFV_RANGES
#define IS_MARKED(f) ((f)->mark.at < (f)->mark.end)
void ifv_take_mark(checker *c, flow *f);
uint8_t ifv_safety(checker *c, const flow *f);
bool ifv_reads_shown(checker *c, const flow *f, uint8_t operand);
void ifv_read_through_view(checker *c, const flow *f, word *v, uint8_t operand);
void ifv_write_through_view(checker *c, const flow *f, word *v, uint8_t operand);
void ifv_apply_call_marks(checker *c, flow *f, const signature *s);
#else
#define IS_MARKED(f) false
#define ifv_take_mark(c, f) ((void)0)
#define ifv_safety(c, f) 0
#define ifv_reads_shown(c, f, operand) false
#define ifv_read_through_view(c, f, v, operand) ((void)0)
#define ifv_write_through_view(c, f, v, operand) ((void)0)
#define ifv_apply_call_marks(c, f, s) ((void)0)
#endif

/* regions.c */
void ifv_enter_regions(checker *c, flow *f, uint16_t first);
void ifv_keep_regions(checker *c, flow *f, uint16_t given, uint16_t target);
void ifv_branch(checker *c, flow *f, const word *condition);
void ifv_leave(checker *c, const flow *f);

/* method.c */
bool ifv_take_steps(checker *c, flow *f);

/* calls.c */
void ifv_run_initialiser(checker *c, flow *f);
void ifv_invoke(checker *c, flow *f);
void ifv_dynamic(checker *c, flow *f);

#endif
