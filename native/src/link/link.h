/* Linking: classes and their members, and what each class assumes of the others.
 *
 * The linker sees to it that every assumption meets every method that it could reach, whichever
 * of the two is loaded first. It hands each such pair to the analyses, and knows none of their
 * lattices. */
#ifndef IFV_LINK_H
#define IFV_LINK_H

#include "../container/container.h"
#include "../store/store.h"

#define NOT_SELECTED (ACCESS_STATIC | ACCESS_PRIVATE) /* by a virtual call */
#define MODE_OF(flags) ((uint8_t)((flags) & 3))
#define ALL_GROUPS 0xFFu

/* Names a member, whatever its class. */
typedef struct {
    address name, type;
    uint16_t hash;
} key;

/* What a class assumes of a method, a field or an initialiser. */
typedef struct {
    address owner;    /* the class that assumes it */
    uint16_t item;    /* the constant that it is about, in that class; 0 for a callback */
    uint16_t summary; /* for flows: a signature's offset in the owner's pool, or a label */
    uint8_t flags;    /* a MODE_, and CLAIM_ bits */
    uint8_t groups;   /* the callback group that it is about, or ALL_GROUPS for a call */
    address class;    /* that the constant names, once it is loaded */
    /* With CLAIM_LOCAL it is about one call or read: its method, and its ordinal there. */
    address within_name, within_type;
    uint8_t ordinal;
} assumption;

/* How code is reached, where that is not by a plain call. */
enum {
    HOW_LAMBDA = 1,       /* it is a lambda's target */
    HOW_CONSTRUCTS = 2,   /* that target is a constructor, whose new object is the result */
    HOW_DISPATCHES = 4,   /* that target is chosen by its receiver */
    HOW_CONTRACT = 8,     /* it is the platform's, so its summary is in the contracts' image */
    HOW_INITIALISES = 16, /* calling it may run an initialiser */
    HOW_CALLBACK = 32,    /* the platform calls it back */
    HOW_BOUND = 64        /* it is not code but an older assumption: see ifv_analyses_imply */
};

/* A method or a field, as its class declares it. */
typedef struct {
    address owner;
    uint16_t item;    /* its position in the owner; for a lambda, the constant of its call site */
    uint16_t summary; /* as in an assumption */
    uint8_t access, roles, how;
    uint8_t groups;   /* the callback groups in which it is offered */
    uint8_t captured; /* a lambda's captured arguments */
} implementation;

/* The linker's unit of work. There is one, in the RAM that the walker uses later. */
typedef struct {
    key member;
    assumption assumed;
    implementation actual;
    address receiver; /* the class whose instances would run `actual`, or 0 for any */
    void *room;       /* the rest of that RAM, for an analysis to use while it is being asked */
} pair;

/* ---- What the linker asks of the analyses. analyses/dispatch.c passes each on. ---- */

/* Rejects the class unless p->assumed allows all that p->actual does. */
void ifv_analyses_meet(checker *c, const pair *p);
/* Whether p->actual, an older assumption, is at least as tight as p->assumed. */
bool ifv_analyses_imply(checker *c, const pair *p);

/* classes.c */
uint16_t ifv_class_flags(checker *c, address class); /* IS_ bits */
void ifv_add_class_flags(checker *c, uint16_t flags);
uint16_t ifv_platform_flags(checker *c, address name);
bool ifv_sees(checker *c, uint8_t loader, uint8_t other);
address ifv_loaded_class(checker *c, address name, uint8_t loader);
address ifv_find_class(checker *c, address name);
void ifv_add_class(checker *c, const unit *u, address pool);
address ifv_superclass(checker *c, address class);
address ifv_supertype(checker *c, address class, uint8_t index);
bool ifv_is_subtype(checker *c, address class, address supertype);
bool ifv_extends(checker *c, uint16_t known_prefix);

/* members.c */
void ifv_set_key(checker *c, key *k, address name, address type);
void ifv_key_at(checker *c, key *k, address names);
bool ifv_is_key_at(checker *c, const key *k, address names);
void ifv_add_member(checker *c, uint8_t kind, const key *k, const implementation *member);
address ifv_find_member(checker *c, address class, uint8_t kind, const key *k);
address ifv_resolve_field(checker *c, address class, const key *k);
address ifv_next_member(checker *c, address record);
uint8_t ifv_access(checker *c, address member);
void ifv_recall_member(checker *c, address record, implementation *out);
address ifv_find_by_key(checker *c, const key *k);
void ifv_keep_table(checker *c, address tag, address table);
address ifv_kept_table(checker *c, address tag, address class);

/* selection.c */
void ifv_resolve(checker *c, pair *p);
uint8_t ifv_select(checker *c, pair *p, address receiver);
void ifv_blame(checker *c, address record);

/* assumptions.c */
void ifv_assume(checker *c, pair *p, address class_name);
void ifv_answer_assumptions(checker *c, pair *p);
void ifv_check_pending(checker *c);
void ifv_demand(checker *c, pair *p);
void ifv_offer(checker *c, pair *p);

/* constants.c. Each function links one constant, and returns the note to keep for it. */
#define NOTE_SUMMARY(note) ((uint16_t)((note) >> 4)) /* a call's, above its mode and CLAIM_ bits */
#define NOTE_FLAGS(note) ((uint8_t)((note) & 15))
enum {                                               /* a class's: */
    NOTE_INERT = 1,          /* using it runs no initialiser that matters */
    NOTE_CATCHES_ERRORS = 2, /* as a handler's class it may catch what the VM raises, */
    NOTE_CATCHES_FAULTS = 4, /* a fault among that, */
    NOTE_STOPS_FAULTS = 8,   /* every fault, */
    NOTE_STOPS_ALL = 16      /* or everything */
};
uint24 ifv_call_note(uint16_t summary, uint8_t flags);
uint24 ifv_assume_method(checker *c, pair *p, address class_name, uint16_t summary, uint8_t flags);
uint24 ifv_link_call(checker *c, pair *p, uint16_t constant, uint16_t summary, uint8_t flags);
uint24 ifv_link_field(checker *c, pair *p, uint16_t constant, uint16_t label, uint8_t flags);
uint24 ifv_link_class(checker *c, pair *p, uint16_t constant, bool is_inert);

#endif
