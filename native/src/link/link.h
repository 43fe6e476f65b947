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
#define MODE_OF(flags) ((uint8_t)((flags)&3))
#define ALL_GROUPS 0xFFu

#ifdef IFV_CAP
/* Names a member of one class. A loaded package's static members, and its methods as code, belong
 * to no class: they have the package, and an offset or a position for a token. */
typedef struct {
    address class;
    uint16_t token;
    uint8_t kind; /* a SYMBOL_ */
    address type;
} key;
#else
/* Names a member, whatever its class. */
typedef struct {
    address name, type;
    uint16_t hash;
} key;
#endif

/* What a class assumes of a method, a field or an initialiser. */
typedef struct {
    address owner;    /* the class that assumes it */
    uint16_t item;    /* the constant that it is about, in that class; 0 for a callback */
    uint16_t summary; /* for flows: a signature's offset in the owner's pool, or a label */
    uint8_t flags;    /* a MODE_, and CLAIM_ bits */
    uint8_t groups;   /* the callback group that it is about, or ALL_GROUPS for a call */
    address class;    /* that the constant names, once it is loaded */
#ifdef IFV_CAP
    uint16_t token;        /* of the member there */
    uint16_t caller, site; /* with CLAIM_LOCAL it is about one call: its method and its offset */
#else
    /* With CLAIM_LOCAL it is about one call or read: its method, and its ordinal there. */
    address within_name, within_type;
    uint8_t ordinal;
#endif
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

/* common.c */
uint16_t ifv_class_flags(checker *c, address class); /* IS_ bits */
uint16_t ifv_own_flags(checker *c);                  /* of the class being loaded */
void ifv_add_class_flags(checker *c, uint16_t flags);
void ifv_blame(checker *c, address record);
void ifv_meet_method(checker *c, pair *p);
void ifv_keep_table(checker *c, address tag, address table);
address ifv_kept_table(checker *c, address tag, address class);
uint24 ifv_call_note(uint16_t summary, uint8_t flags);

/* ---- Each container has its own linker, in classfile/ and in cap/. Both give these. ---- */

void ifv_add_class(checker *c, const unit *u, address pool);
void ifv_set_key(checker *c, key *k, address name, address type); /* of a declaration */
void ifv_add_member(checker *c, uint8_t kind, key *k, const implementation *member);
address ifv_superclass(checker *c, address class);
bool ifv_is_subtype(checker *c, address class, address supertype);
void ifv_answer_assumptions(checker *c, pair *p);
void ifv_demand_callbacks(checker *c, pair *p);
/* Only with IFV_RANGES: the number of a contract's range signature; and whether the instances of a
 * class have a field of the one being loaded, which they all do if the class is 0. */
uint8_t ifv_contract_ranges(checker *c, const implementation *contract);
bool ifv_is_field_of(checker *c, const declaration *field, address class);

/* Each of these links one constant, and returns the note to keep for it. */
#define NOTE_SUMMARY(note) ((uint16_t)((note) >> 4)) /* a call's, above its mode and CLAIM_ bits   \
                                                      */
#define NOTE_FLAGS(note) ((uint8_t)((note)&15))
enum {                          /* a class's: */
       NOTE_INERT = 1,          /* using it runs no initialiser that matters */
       NOTE_CATCHES_ERRORS = 2, /* as a handler's class it may catch what the VM raises, */
       NOTE_CATCHES_FAULTS = 4, /* a fault among that, */
       NOTE_STOPS_FAULTS = 8,   /* every fault, */
       NOTE_STOPS_ALL = 16,     /* or everything */
    NOTE_ABSTRACT = 32       /* a load file's class that may have no instance */
};
uint24 ifv_link_call(checker *c, pair *p, uint16_t constant, uint16_t summary, uint8_t flags);
uint24 ifv_link_field(checker *c, pair *p, uint16_t constant, uint16_t label, uint8_t flags);
uint24 ifv_link_class(checker *c, pair *p, uint16_t constant, bool is_inert);

#ifdef IFV_CAP
/* ======== Only for packages. One stands where the shared code has a class: it has the pool, the
 * domain and the tables, and owns every member and assumption. ======== */

#define ifv_wall_in(c, length) ((void)0) /* A package is walled if it has an applet. */

enum { NO_TOKEN = 0x100, NO_SUBTYPE }; /* a subtype has no token for it; it is no subtype */

/* packages.c */
address ifv_package_with_aid(checker *c, address aid, uint8_t length);
address ifv_package_named(checker *c, address name);
address ifv_state_before(checker *c, address package);
address ifv_used_at(checker *c, address package, uint8_t index);
bool ifv_uses(checker *c, address package, address other);
bool ifv_has_applets(checker *c, address package);
address ifv_method_row(checker *c, address package, uint16_t position);
void ifv_recall_method(checker *c, address package, uint16_t position, implementation *out);
address ifv_find_field(checker *c, const key *k);

/* classes.c */
void ifv_add_classes(checker *c, const unit *u);

/* selection.c. A lineage gives a class, the interfaces that it names, then its superclass's. */
typedef struct {
    address type;
    address tokens; /* for an interface: a count, and the class's token for each of its own */
    address next_class, next_interface;
    uint8_t left;
} lineage;

address ifv_package_of(checker *c, address class); /* or a package itself */
bool ifv_is_service(checker *c, address class);    /* a Shareable interface */
address ifv_class_table(checker *c, address class, uint8_t table);
uint8_t ifv_table_size(checker *c, address class, uint8_t table);
uint16_t ifv_look_up(checker *c, address class, uint8_t table, uint8_t token);
void ifv_open_lineage(lineage *l, address class);
bool ifv_next_supertype(checker *c, lineage *l);
/* These two give the class's token for one of a supertype's. */
uint16_t ifv_token_below(checker *c, const lineage *l, address class, uint8_t token);
uint16_t ifv_token_in(checker *c, address class, address supertype, uint8_t token);
void ifv_set_virtual(key *k, address class, uint16_t token);
void ifv_set_body(key *k, address package, uint16_t position);
void ifv_set_named(key *k, const pair *p);    /* to the member that p->assumed names */
address ifv_row_of(checker *c, const key *k); /* 0 if there is no such method */
bool ifv_find_method(checker *c, const key *k, implementation *out);

/* symbols.c */
typedef struct {
    address next, end, package;
    key member;
    bool is_alias; /* a supertype's method, by which a call may reach the one that is meant */
} symbols;

address ifv_referenced_class(checker *c, uint16_t reference);
bool ifv_resolve_symbol(checker *c, address package, const symbol *s, key *out);
void ifv_resolve_constant(checker *c, uint16_t constant, key *out);
void ifv_find_types(checker *c);
void ifv_open_symbols(checker *c, symbols *list, address name);
bool ifv_next_symbol(checker *c, symbols *list);
/* Whether it is the other, or is the method that its class has for the other. */
bool ifv_stands_for(checker *c, const key *member, const key *other);
/* The package of a symbol that the member stands for, and that has this row unless it is 0. */
address ifv_is_listed(checker *c, address name, const key *member, address row);
bool ifv_lists_method(checker *c, address name, uint16_t position); /* of the one being loaded */

/* assumptions.c and deletion.c */
void ifv_offer_callback(checker *c, pair *p, uint8_t groups);
void ifv_delete_package(checker *c);
bool ifv_describe_package(checker *c, uint16_t index, ifv_package_info *out);

#else
/* ======== Only for class files ======== */

/* classes.c */
uint16_t ifv_platform_flags(checker *c, address name);
bool ifv_sees(checker *c, uint8_t loader, uint8_t other);
address ifv_loaded_class(checker *c, address name, uint8_t loader);
address ifv_find_class(checker *c, address name);
address ifv_supertype(checker *c, address class, uint8_t index);
bool ifv_extends(checker *c, uint16_t known_prefix);

/* firewall.c */
void ifv_wall_in(checker *c, uint16_t length);
bool ifv_is_walled_from(checker *c, address class, address other);
bool ifv_firewall_stops(checker *c, const pair *p, address type);

/* members.c */
void ifv_key_at(checker *c, key *k, address names);
bool ifv_is_key_at(checker *c, const key *k, address names);
address ifv_find_member(checker *c, address class, uint8_t kind, const key *k);
address ifv_resolve_field(checker *c, address class, const key *k);
address ifv_next_member(checker *c, address record);
uint8_t ifv_access(checker *c, address member);
void ifv_recall_member(checker *c, address record, implementation *out);
address ifv_find_by_key(checker *c, const key *k);

/* selection.c */
void ifv_resolve(checker *c, pair *p);
uint8_t ifv_select(checker *c, pair *p, address receiver);

/* assumptions.c */
void ifv_assume(checker *c, pair *p, address class_name);
void ifv_check_pending(checker *c);
void ifv_demand(checker *c, pair *p);
void ifv_offer(checker *c, pair *p);

/* constants.c */
uint24 ifv_assume_method(checker *c, pair *p, address class_name, uint16_t summary, uint8_t flags);
#endif

#endif
