/* The access analysis: whether an event can happen before the tests that must come first.
 * docs/access-rules.md gives its rules, and ifverifier/certificate/book.py what a book holds.
 *
 * The rules are compiled to *books*, and each book is checked by a walk of its own. The state of a
 * walk is the set of the book's *conditions* that surely hold, one bit each. A slot may have a
 * *fact*, which says what else holds if the slot turns out to have some value. */
#ifndef IFV_ACCESS_H
#define IFV_ACCESS_H

#include "../analysis.h"

#define ALL_CONDITIONS 0xFFFFu
#define HOLDS(state, wanted) (!((wanted) & ~(state)))

/* ---- Books: books.c ---- */

/* Start with record = 0. */
typedef struct {
    address record, entries, end;
} book;

/* Start with next = the book's entries. */
typedef struct {
    address next, names;
    uint8_t on, does, test; /* an ON_, a DOES_ and a COMPARE_ */
    uint8_t class;          /* its position among the book's classes */
    uint16_t mask, places, number, value;
} book_entry;

#define GRANTS(e) ((e)->does < DOES_REQUIRES)
#define CLASS_BIT(e) ((uint16_t)(1u << (e)->class))

void ifv_keep_book(checker *c, book *b, address text);
bool ifv_next_book(checker *c, book *b);
bool ifv_book_binds(checker *c, const book *b, address class);
uint16_t ifv_book_start(checker *c, const book *b);
uint16_t ifv_book_killable(checker *c, const book *b);
address ifv_book_class(checker *c, const book *b, uint8_t position);
bool ifv_next_book_entry(checker *c, const book *b, book_entry *e);
bool ifv_passes(const book_entry *e, uint16_t number);

/* ---- Facts: facts.c. A fact of all zeros says nothing. ---- */

typedef struct {
    uint16_t flags;              /* SLOT_IS_ bits */
    uint16_t pivot;              /* a number, from -32768 to 32767 */
    uint16_t if_equal, if_other; /* what holds if the value is the pivot, and if it is no case */
    uint16_t places;             /* that it was read from */
    address cases;               /* in a proof: more numbers, each with what holds; or 0 */
} fact;

#define SLOT_IS_NARROW (SLOT_IS_SHORT | SLOT_IS_BYTE | SLOT_IS_BIT)

uint16_t ifv_range_flags(uint8_t range);
uint16_t ifv_flags_of(const fact *f);
uint16_t ifv_tests_passed(checker *c, const book *b, uint16_t places, bool is_equal,
                          uint16_t number);
uint16_t ifv_learn(checker *c, const book *b, const fact *f, bool is_equal, uint16_t number);
bool ifv_fact_covers(checker *c, const book *b, uint16_t state, const fact *f, const fact *claim);

/* ---- The section: section.c ---- */

/* What a method does, or is assumed to do. Of a field, only `may` and `must` count. */
typedef struct {
    uint16_t needs, kills, gives;
    uint16_t owed, owed_slot; /* needed only if the argument in that slot is not zero */
    uint16_t may, must;       /* assumed: the book's classes whose member it may be, and must be */
    fact result;
} summary;

#define OF_CONSTANT(constant) ((uint24)(constant) << 1)
#define OF_METHOD(position) ((uint24)(position) << 1 | 1)

/* One of a fact's cases. */
typedef struct {
    address next;
    uint16_t number, shown;
    uint8_t left;
} fact_case;

void ifv_first_case(checker *c, fact_case *k, address cases);
bool ifv_next_case(checker *c, fact_case *k);
void ifv_read_fact(checker *c, address *cursor, fact *out);
bool ifv_find_summary(checker *c, const book *b, address class, uint24 item, summary *out);
void ifv_find_proofs(checker *c, const book *b, span *out);

/* How a pair stands to an entry's member. */
typedef struct {
    address found;     /* if p->actual is that member: the class or package that has it */
    bool is_named;     /* the walk takes the constant for that member, if it claims to be */
    bool may_hide;     /* it may be that member, in a class that the linker does not list */
    bool is_platforms; /* the member is */
} match;

/* What a pair's `room` holds. */
typedef struct {
    book book;
    book_entry entry;
    summary assumed, actual;
    match match;
#ifndef IFV_CAP
    call_site site;
#endif
} access_room;

#define ACCESS_ROOM(p) ((access_room *)(p)->room)

/* ---- The state of a walk ---- */

#ifdef IFV_SMALL
#define MOST_FACTS 19u
#else
#define MOST_FACTS 0x2000u
#endif

/* What the book's entries make of one instruction. */
typedef struct {
    uint16_t kills, gives, places;
    uint16_t width;    /* of what an accessor writes to a flag array */
    uint16_t constant; /* with SLOT_IS_CONSTANT */
    uint8_t flags;     /* of the result */
    uint8_t made;      /* a MADE_ */
    bool accesses, is_verdict, takes_fresh;
} effects;

/* What taking an edge shows of the value that was tested. */
typedef struct {
    uint16_t learnt; /* conditions */
    bool refines;    /* the local that it was loaded from now has this fact: */
    fact tested;
} lesson;

typedef struct {
    walker walker;
    book book;
    span proofs;
    /* The method. */
    address name, type;
    summary own;
    span frames;
    /* The conditions that hold; and those that do if the instruction throws. */
    uint16_t state, if_thrown;
    /* The stack slot that was loaded last, or 0, and the local that it is still a copy of. */
    slot_index loaded_slot, loaded_local;
    /* An array that the instruction before has made, if this one is at that offset. */
    uint16_t made_at;
    uint8_t made;
    /* The instruction. */
    summary used;
    book_entry entry;
    effects effects;
    lesson lesson;
    span claims;         /* the frame of the edge that is being checked, */
    fact present, claim; /* and the slot */
    uint16_t facts;
    fact fact[MOST_FACTS];
} access_walk;

#define ACCESS_WALK(w) ((access_walk *)(w))

/* cells.c */
void ifv_fact_of(const access_walk *a, cell named, fact *out);
void ifv_operand(const access_walk *a, uint8_t position, fact *out);
cell ifv_keep_fact(checker *c, access_walk *a, const fact *f);
void ifv_kill(checker *c, access_walk *a, uint16_t conditions);

/* names.c for class files, and tokens.c for load files. */
bool ifv_entry_names_use(checker *c, const book_entry *e, uint16_t constant);
bool ifv_entry_names_method(checker *c, const book_entry *e, const pair *p);
bool ifv_entry_is_within(checker *c, const access_walk *a, const book_entry *e); /* this method */
bool ifv_calls_overridden(checker *c, const access_walk *a); /* `super.m()` in the method `m` */
/* These two are about room->entry. The first is false if the pair has nothing to do with it. */
bool ifv_match_entry(checker *c, const pair *p, access_room *room);
void ifv_check_initial_value(checker *c, const unit *u, const access_room *room);

/* events.c */
void ifv_find_effects(checker *c, access_walk *a, uint8_t on);
void ifv_store_elements(checker *c, access_walk *a, uint16_t width);

#endif
