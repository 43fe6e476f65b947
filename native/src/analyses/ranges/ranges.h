/* The range analysis: a read never sees a cell that was last written through a more secret view
 * than its own, and an instruction that is marked as safe cannot fail. The flow analysis relies on
 * both. docs/range-rules.md gives the rules, and ifverifier/analyses/ranges/format.py the numbers.
 *
 * This is a proof checker. Its state is a *cell* for each slot, and some *registers* that each name
 * an *item* in the method's pool. A *script* says, for each instruction, which items to derive from
 * which, so nothing is searched for. A script that has ended reads as zeros, which claim nothing.
 */
#ifndef IFV_RANGES_H
#define IFV_RANGES_H

#include "../analysis.h"

#define SYMBOL(index, sort) ((uint16_t)((index) << 2 | (sort)))
#define SYMBOL_INDEX(symbol) ((uint16_t)((symbol) >> 2))
#define SORT_OF(symbol) ((uint8_t)((symbol)&3))
#define THIS_SYMBOL SYMBOL(0, SORT_REFERENCE)
#define KIND_OF(named) ((uint16_t)((named)&CELL_REFERENCE))
#define TERM_OF(named) ((uint16_t)((named) & ~CELL_REFERENCE))
#define SYMBOL_IN(named) ((uint16_t)((named) & (CELL_SYMBOL - 1)))
#define CELL_OF(symbol)                                                                            \
    ((cell)((SORT_OF(symbol) == SORT_REFERENCE ? CELL_REFERENCE : CELL_EXACT) | CELL_SYMBOL |      \
            (symbol)))
#define CELL_UNUSED CELL_OF(SYMBOL(INDEX_EXTENT, SORT_REFERENCE)) /* of a slot that is not used */
#define IS_SMALL_NUMBER(named) ((named) >> 13 == 1)
#define NUMBER_IN(named) ((int16_t)((int16_t)(named)-CELL_ZERO))
#define SAYING(says) ((uint16_t)(1u << (says)))
#define CLEAN_OR_SHOWN (SAYING(SAYS_CLEAN) | SAYING(SAYS_SHOWN))
#define DEFAULT_FLAGS (FLAG_SENDS | FLAG_FORGETS | FLAG_THROWS)
#define LISTED(number, listed) ((uint24)(number) << 2 | (listed))

#ifdef IFV_CAP
#define WORD_SORT SORT_SHORT /* of any number in one slot */
#else
#define WORD_SORT SORT_INT
#endif

/* ---- Items and signatures, read in place: items.c ---- */

/* Whose symbols an item has. */
enum {
    SCOPE_OWN,   /* the method's */
    SCOPE_CALL,  /* those of the instruction's signature: its operands, ghosts and result */
    SCOPE_FRAME, /* the method's, but for those that the frame gives a new meaning */
    SCOPE_EXIT   /* the method's, and its result */
};

typedef struct {
    address terms, next;
    uint24 other; /* its colours, or a field's holder, whose identity is just before `terms` */
    uint16_t symbol;
    uint8_t says, when, count, scope;
} item;

typedef struct {
    span items;
    uint24 reads, writes, unset;
    uint16_t flags;
} range_signature;

/* Reads each symbol of some terms in turn. */
typedef struct {
    address next;
    int32_t constant, coefficient;
    uint16_t symbol;
    uint8_t left;
} addends;

void ifv_open_term(checker *c, addends *t, address term);
bool ifv_next_addend(checker *c, addends *t);
address ifv_after_term(checker *c, address term);
void ifv_read_item(checker *c, address at, uint8_t scope, item *out);
void ifv_first_item(item *out, const range_signature *s, uint8_t scope);
bool ifv_next_item(checker *c, const range_signature *s, item *out);
bool ifv_nth_item(checker *c, const range_signature *s, uint16_t position, uint8_t scope,
                  item *out);
uint32_t ifv_identity(checker *c, const item *field);
bool ifv_find_saying(checker *c, const range_signature *s, uint8_t says, item *out);
uint24 ifv_declared_colours(checker *c, const range_signature *s, uint16_t index);
bool ifv_terms_mention(checker *c, address term, uint8_t count, uint16_t symbol);
bool ifv_item_mentions(checker *c, const item *each, uint16_t symbol);
void ifv_open_ranges(checker *c, const span *bytes, range_signature *out);
void ifv_contract_bytes(checker *c, uint8_t index, span *out);
void ifv_open_table(checker *c, address class, span *list);
uint24 ifv_next_listed(checker *c, span *list, span *bytes);
void ifv_listed_bytes(checker *c, address class, uint24 key, span *out);

/* ---- The state of a walk ---- */

#define MOST_ADDENDS 12

typedef struct {
    walker walker;
    /* The method, and the parts of its proof. */
    range_signature own;
    address pool, colours;
    span marks, frames, steps;
    bool has_this;
    uint8_t result_range;
    /* What holds. */
    uint16_t known[REGISTERS]; /* offsets in the pool, or 0 */
    uint24 unset;              /* the fields that a constructor has yet to assign */
    uint24 to_set;             /* the same for the object that is being made, */
    cell making;               /* which is this */
    cell made;                 /* the array that the last instruction has made */
    bool is_unsent;
    bool fell_through;
    /* The instruction. */
    range_signature called;
    span script, mark;
    cell bound[INDEX_APDU]; /* what the symbols of its signature stand for */
    cell null;              /* the operand that is null, if only that can make it fail */
    uint8_t stage;          /* the WHEN_ of the items that may be imported */
    bool is_late;           /* it fails after it has begun */
    /* The frame of the edge that is being checked. */
    span frame_cells, frame_items;
    uint24 frame_unset;
    uint16_t saved[REGISTERS];
    /* The sum that is being shown not to be negative. */
    int64_t constant;
    uint16_t symbol[MOST_ADDENDS];
    int16_t coefficient[MOST_ADDENDS];
    uint8_t addends;
} range_walk;

#define RANGE_WALK(w) ((range_walk *)(w))

/* state.c */
uint16_t ifv_hint(checker *c, range_walk *r);
void ifv_open_script(checker *c, range_walk *r, uint16_t offset, uint8_t part);
bool ifv_register(checker *c, const range_walk *r, uint8_t number, item *out);
void ifv_drop_items(checker *c, range_walk *r, uint8_t says, uint24 colours);
uint16_t ifv_naming_slot(checker *c, const range_walk *r, uint16_t symbol);
cell ifv_meaning(checker *c, const range_walk *r, uint16_t symbol, uint8_t scope);
cell ifv_subject(checker *c, const range_walk *r, const item *each);
uint24 ifv_colours(checker *c, const range_walk *r, cell named);
bool ifv_same_array(checker *c, const range_walk *r, cell a, cell b);
bool ifv_is_not_null(checker *c, const range_walk *r, cell named);
bool ifv_knows_field(checker *c, const range_walk *r, cell value, cell holder, uint32_t identity);
cell ifv_fresh(checker *c, const range_walk *r, uint16_t symbol);

/* sums.c */
void ifv_start_sum(range_walk *r, int32_t constant);
void ifv_add_cell(checker *c, range_walk *r, cell named, int32_t times);
void ifv_add_term(checker *c, range_walk *r, address term, uint8_t scope, int32_t times);
void ifv_require_zero(checker *c, const range_walk *r);
void ifv_prove_sum(checker *c, range_walk *r);
void ifv_prove_within(checker *c, range_walk *r, cell named, int32_t least, int32_t greatest);
void ifv_prove_sort(checker *c, range_walk *r, cell named, uint8_t sort);

/* chains.c */
void ifv_cover(checker *c, range_walk *r, const item *goal, const item *other, uint16_t held,
               uint8_t listed);
bool ifv_frame_item(checker *c, const range_walk *r, uint16_t position, item *out);

/* commands.c */
void ifv_establish(checker *c, range_walk *r, const item *goal);
void ifv_bind(checker *c, range_walk *r, uint16_t symbol, uint24 colours, cell named);
void ifv_run_commands(checker *c, range_walk *r, uint16_t slots);

/* touches.c */
uint8_t ifv_mark_of(checker *c, const range_walk *r, uint16_t index);
void ifv_touch_anywhere(checker *c, range_walk *r, const range_signature *s);
void ifv_touch_ranges(checker *c, range_walk *r);
void ifv_take_holes(checker *c, range_walk *r, uint8_t when);

/* calls.c */
void ifv_use_builtin(checker *c, range_walk *r, uint8_t builtin);
void ifv_apply_signature(checker *c, range_walk *r);
void ifv_name_result(checker *c, range_walk *r);

/* fields.c */
void ifv_get_field(checker *c, range_walk *r);
void ifv_put_field(checker *c, range_walk *r);

/* slices.c */
bool ifv_is_slice(checker *c, const range_signature *claim, const item *shown);
void ifv_prove_free(checker *c, range_walk *r, const item *cells);
void ifv_check_unshared(checker *c, const range_walk *r, cell array);

/* unset.c */
void ifv_declare_unset(checker *c, const unit *u);
void ifv_check_unset(checker *c, range_walk *r);
void ifv_note_assigned(checker *c, range_walk *r);
bool ifv_may_be_unset(checker *c, const range_walk *r);

/* method.c */
void ifv_give(checker *c, range_walk *r, const range_signature *s, cell value, uint8_t range,
              uint8_t scope);
void ifv_leave_holes(checker *c, range_walk *r, uint8_t when);

/* edges.c */
bool ifv_is_excused(checker *c, range_walk *r, const item *hole, bool has_frame);

#endif
