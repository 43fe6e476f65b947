/* What the checker's files share. docs/rules.md gives the rules, docs/certificate.md the bytes.
 *
 * A failure is recorded once, in `status`, and the code runs on with harmless values. So no
 * function returns an error, and every loop whose bound comes from the input also tests OK(c).
 */
#ifndef IFV_CHECKER_H
#define IFV_CHECKER_H

#include <stdbool.h>
#include <stdint.h>

#include "generated.h"
#include "ifverifier.h"

/* ---- Addresses: an area in the top two bits, and an offset. 0 stands for "none". ---- */

#ifdef __AVR__
typedef __uint24 address;
#else
typedef uint32_t address;
#endif
#define ADDRESS_BITS (8 * sizeof(address))
#define ADDRESS(area, offset) ((address)((address)(area) << (ADDRESS_BITS - 2) | (address)(offset)))
#define AREA(at) ((uint8_t)((uint8_t)((at) >> (ADDRESS_BITS - 8)) >> 6))
#define OFFSET(at) ((address)((at) & (address) - 1 >> 2))
typedef address uint24; /* of at most 24 bits */
#define ROM(offset) ADDRESS(IFV_CONTRACTS, offset)
#define STORE(offset) ADDRESS(IFV_STORE, offset)

/* ---- Values: for each word of nodes, one word in each of three planes. ---- */

#ifdef IFV_SMALL
typedef uint8_t word;
typedef uint8_t slot_index;
#define HAS_SHORT_CUTS false
#else
typedef uint64_t word;
typedef uint16_t slot_index;
#define HAS_SHORT_CUTS true
#endif
#define WORD_BITS (8 * sizeof(word))
#define MAX_WORDS ((IFV_MAX_NODES + WORD_BITS - 1) / WORD_BITS)
enum { DEPENDS = 1, EXPLICIT = 2, POINTS = 4, DATA = DEPENDS | EXPLICIT, EVERYTHING = 7 };
typedef word value[3 * MAX_WORDS];
#define NO_NODE 252u

/* A slot names its value: by its offset in the pool, as a parameter, or as one in flight. */
typedef uint16_t reference;
#define PARAMETER(index, type) ((reference)(MAX_POOL | (unsigned)(type) << 8 | (index)))
#define SECRET_PARAMETER 0x400u
#define CONSTANT(byte) ((reference)(FIRST_CONSTANT | (byte))) /* a small int that is followed */
#define IS_CONSTANT(r) ((r) >> 8 == CONSTANT(0) >> 8)
#define IN_FLIGHT 0xF000u
#define DEAD 0xFFFFu

#define MEMO_CELLS 128u
typedef struct {
    uint32_t keys[MEMO_CELLS], results[MEMO_CELLS];
} memo;

/* ---- A class's labels, values and signatures. ---- */

typedef struct {
#ifndef IFV_SMALL
    const uint8_t *bytes;
#endif
    address base;
    uint16_t size;
    uint8_t families; /* nodes between the fixed ones and the parameters */
} pool;

typedef struct {
    const pool *pool;
    uint16_t next; /* row */
    uint8_t rows, flags, groups, guard;
    uint8_t fresh;  /* at a call: bit n is set if the row of node n < 8 points to itself */
    uint8_t target; /* of the row that ifv_next_row read */
    uint16_t value;
} signature;

typedef struct {
    uint16_t next;
    uint8_t node, kind;
} entry;

/* ---- Linking ---- */

#define NOT_SELECTED (ACCESS_STATIC | ACCESS_PRIVATE) /* by a virtual call */

/* How a signature's parameters appear in the one that must cover it. */
enum {
    HOW_CONTRACT = CLAIM_CONTRACT, /* the signature is in the contracts' pool */
    HOW_LAMBDA = 1,
    HOW_CONSTRUCTS = 2,
    HOW_DISPATCHES = 4,
    HOW_INITIALISES = 16,
    HOW_CALLBACK = 32,
    HOW_RELEASED = 64,
    HOW_BOUND = 128 /* not code, but another assumption */
};

/* A signature or label as a record holds it. */
typedef struct {
    address owner; /* the class whose pool it is in */
    uint16_t data;
    uint8_t flags; /* an assumption's mode and CLAIM_ bits, or an offer's HOW_ bits */
    uint8_t roles;
    uint8_t groups, captured;
} statement;

typedef struct {
    address name, descriptor; /* the member at hand */
    uint16_t hash;
    address class_name, class; /* what the assumption speaks of */
    address within_name, within_descriptor;
    address domain; /* that `actual` runs in */
    statement assumed, actual;
    pool from, to;
    signature bound;
    uint8_t row_target; /* of the bound's row that was found last, */
    uint16_t row;       /* and its value */
    uint8_t groups;     /* found by ifv_roles */
    uint8_t ports;      /* found by ifv_floor */
    bool foreign, folds, covered;
#ifndef IFV_SMALL
    memo classes; /* by the address of their name */
#endif
} linker;

/* What ifv_roles finds, above the ROLE_ bits that classes declare. */
enum {
    FLOOR_SHIFT = 4,
    PLATFORM_ENTRY = 0x100,
    OVERRIDES_PLATFORM = 0x200,
    SHAREABLE_ENTRY = 0x400
};

/* ---- One method's state ---- */

typedef struct {
    address code, frames, base, steps, assumptions;
    uint16_t length, handlers, frame_count, next_frame, step_count, next_step;
    uint16_t quiet_until; /* no frame or step is due before this offset */
    uint16_t region, next_region;
    uint16_t fresh_class; /* if not 0, exactly that of the object in `fresh_slot` */
    uint16_t this_slots;  /* a bit for each of the stack's first slots that holds `this` */
    signature own, private_rows;
    slot_index locals, top, limit, arguments, flying, fresh_slot;
    uint8_t words; /* in one value */
    uint8_t first_private, nodes, site, catch_node, count, result_type, frame_widths;
    bool alive, follows, result_seen, released, has_this, keeps_this, on_this, throws, faults, links;
    value pc, result, fault, thrown, sum, term, row;
    word done[MAX_WORDS];
    reference slot[IFV_MAX_SLOTS + 1];
    word flight[IFV_FLIGHT_BYTES / sizeof(word)];
#ifndef IFV_SMALL
    memo rows, places; /* of this method's nodes */
    memo decoded;      /* which of the pool's values are in `values` */
    value values[MEMO_CELLS];
    const signature *callee;
    uint64_t expanded; /* which of the callee's first nodes are in `terms` */
    value terms[64];
#endif
} interpreter;

/* What the store knows of all its classes together. A severity is 4 less the lowest leaking
 * level, so that every field only grows. */
enum {
    STATE_WANTED = 0,         /* two bits each: the highest level of a class that has secrets, */
    STATE_ENTRIES = 2,        /* the severity of the entries, */
    STATE_OVERRIDES = 4,      /* and of the overrides of platform methods */
    STATE_NEEDS_ENTRY = 0x40, /* some class's public methods were not all judged */
    STATE_BARE_KEYS = 0x80, /* a secret array of keys has no label, and rests on their contracts */
    STATE_OPEN = 0x100,
    STATE_HAS_ENTRY = 0x200,
    STATE_HAS_ROLES = 0x400,
    STATE_OWNERLESS_SECRET = 0x800,
    STATE_SEVERAL_DOMAINS = 0x1000,
    STATE_EXPOSED_KEYS = 0x2000, /* a key may have fields, or meet code, with no contract */
    STATE_HAS_LOOSE = 0x4000     /* there is a lambda, or a class with an unknown supertype */
};
#define STATE_ON_CARD 0x8000u /* some class is an applet, or Shareable */
#define STATE_PROVED_BASE 0x10000ul  /* an applet overrides a method of a base class proved alone */
#define STATE_CLASS_DOMAIN 0x20000ul /* some domain is one class, and not a whole package */

typedef struct {
    ifv_place place; /* first, as in ifv_workspace */
    const ifv_config *config;
#ifndef IFV_SMALL
    const uint8_t *memory[4];
    uint32_t steps;
    uint32_t mapped[4]; /* each area's size, or 0 if it has no memory */
#endif
    uint8_t status;
    uint8_t class_bits, floor_level;
    uint24 state;
    uint16_t constants, this_class, super_class;
    address end;    /* of the store */
    address class;  /* the record of the class being loaded */
    address cursor; /* in the certificate */
    address tables, callbacks;
    pool own, contracts;
    union {
        struct {
            linker link;
            address interfaces, fields, methods, bootstraps, certificate_end, first_domain;
        } load;
        interpreter run;
    } u;
} checker;

/* Keeps a function's code and its stack frame out of its callers'. */
#ifdef __GNUC__
#define APART __attribute__((noinline))
#else
#define APART
#endif

/* Hints to a host's compiler. */
#if defined __GNUC__ && !defined IFV_SMALL
#define HOT inline __attribute__((always_inline))
#define HOT_OR_APART HOT
#define UNROLLED _Pragma("GCC unroll 3")
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define ASSUMED(pointer) ((pointer) ? (pointer) : (__builtin_unreachable(), (pointer)))
#else
#define HOT
#define HOT_OR_APART APART
#define UNROLLED
#define LIKELY(condition) (condition)
#define ASSUMED(pointer) (pointer)
#endif

#define SELDOM(condition) (!LIKELY(!(condition)))

#define OK(c) ((c)->status == IFV_OK)
#define LINK(c) (&(c)->u.load.link)
#define LEVEL(c) ((uint8_t)((c)->class_bits & 3))
#define DOMAIN(pool) ((pool)->base + 2) /* the readers of its label 0 */
#define FIRST_PARAMETER(pool) ((uint8_t)(NODE_FIRST_PARAMETER + (pool)->families))

/* Every rejection is one REQUIRE. It is true if the condition holds. */
void ifv_fail(checker *c, uint8_t status);
#define REQUIRE(c, condition, status) (LIKELY(condition) ? true : (ifv_fail(c, status), false))

/* storage.c */
uint8_t ifv_u1(checker *c, address at);
uint16_t ifv_u2(checker *c, address at);
uint24 ifv_u3(checker *c, address at);
uint32_t ifv_u4(checker *c, address at);
address ifv_address(checker *c, address at);
uint24 ifv_number(checker *c, address *at);
uint16_t ifv_short(checker *c, address *at);
void ifv_write(checker *c, address at, uint24 number, uint8_t bytes);
address ifv_after(checker *c, address name);
address ifv_past(checker *c, address at, uint8_t byte);
bool ifv_same_bytes(checker *c, address a, address b, uint16_t length);
bool ifv_same(checker *c, address a, address b);
bool ifv_is(checker *c, address name, uint16_t known);
bool ifv_is_at(checker *c, address text, uint16_t known);
bool ifv_starts(checker *c, address name, address prefix);
uint16_t ifv_hash(checker *c, address name);

/* classfile.c */
void ifv_read_class(checker *c);
uint8_t ifv_tag(checker *c, uint16_t index);
address ifv_constant(checker *c, uint16_t index, uint8_t tag);
address ifv_utf8(checker *c, uint16_t index);
address ifv_class_name(checker *c, uint16_t index);
uint16_t ifv_first_index(checker *c, uint16_t index);
address ifv_member_name(checker *c, uint16_t index);
address ifv_member_descriptor(checker *c, uint16_t index);
address ifv_attribute(checker *c, address *attributes, uint16_t known_name);
uint8_t ifv_type(checker *c, address *at, uint8_t *slots);
bool ifv_at_result(checker *c, address *at);
uint24 ifv_note(checker *c, uint16_t index);
void ifv_set_note(checker *c, uint16_t index, uint24 note);

/* store.c */
void ifv_open(checker *c);
void ifv_begin(checker *c);
void ifv_finish(checker *c);
address ifv_first_record(checker *c);
address ifv_append(checker *c, uint8_t kind, const statement *content);
void ifv_put(checker *c, uint24 number, uint8_t bytes);
void ifv_put_name(checker *c, address name);
void ifv_seal(checker *c, address record, uint16_t hash);
address ifv_find(checker *c, uint8_t area, uint8_t kind, uint16_t hash);
address ifv_find_next(checker *c, address record);
void ifv_recall(checker *c, address record, statement *content);
uint16_t ifv_flags(checker *c, address record);
address ifv_owner(checker *c, address record);

/* hierarchy.c */
uint16_t ifv_package_length(checker *c, address name);
uint16_t ifv_platform_flags(checker *c, address name);
bool ifv_sees(checker *c, uint8_t loader, uint8_t other);
address ifv_loaded_class(checker *c, address name, uint8_t loader);
address ifv_find_class(checker *c, address name);
void ifv_add_class(checker *c, address pool_at);
address ifv_superclass(checker *c, address class);
address ifv_supertype(checker *c, address class, uint8_t index);
bool ifv_is_subtype(checker *c, address class, address supertype);
bool ifv_extends(checker *c, uint16_t known_name);
void ifv_set_member(checker *c, address name, address descriptor);
bool ifv_names_member(checker *c, address names);
address ifv_find_member(checker *c, address class, uint8_t kind);
address ifv_resolve_field(checker *c, address class);

/* signatures.c */
void ifv_open_pool(checker *c, pool *p, address at);
void ifv_open_signature(checker *c, signature *s, const pool *p, uint16_t at);
bool ifv_next_row(checker *c, signature *s);
bool ifv_find_row(checker *c, const signature *s, uint8_t target, uint16_t *found);
bool ifv_next_entry(checker *c, const pool *p, entry *e);
uint8_t ifv_kind_in(checker *c, const pool *p, uint16_t at, uint8_t node);
uint8_t ifv_kind(checker *c, const signature *s, uint8_t target, uint8_t node);
uint8_t ifv_parameter(uint8_t node);
uint8_t ifv_part(uint8_t node);
bool ifv_is_secret(const pool *p, uint8_t node);

/* domains.c */
address ifv_label(checker *c, const pool *p, uint8_t index);
uint8_t ifv_family_kind(checker *c, const pool *p, uint8_t node);
uint8_t ifv_family(checker *c, const pool *p, uint8_t kind, address readers);
bool ifv_may_flow(checker *c, const pool *p, uint8_t target, uint8_t source, bool shared,
                  bool is_called);
address ifv_next_rule(checker *c, address rule, uint8_t role);
bool ifv_is_shared_family(checker *c, const pool *p, uint8_t node);
void ifv_check_domain(checker *c);
void ifv_check_label(checker *c, uint16_t label, bool is_static);

/* compare.c */
bool ifv_covers(checker *c, address class);
void ifv_check_roles(checker *c, uint8_t roles, bool is_static);

/* link.c */
void ifv_assume(checker *c);
void ifv_answer_assumptions(checker *c);
void ifv_demand(checker *c);
void ifv_offer(checker *c);

/* policy.c */
uint8_t ifv_floor(checker *c, address class);
uint16_t ifv_roles(checker *c, address class);
void ifv_has_secrets(checker *c);
void ifv_admit_lambda(checker *c, bool is_entry);
void ifv_check_ports(checker *c, address owner, uint8_t ports);
void ifv_judge_members(checker *c);
bool ifv_leaks(checker *c, uint8_t field);

/* constants.c */
/* In a class's note: */
enum { CATCHES_FAULTS = 4, STOPS_FAULTS = 8, STOPS_ALL = 16, CATCHES_ERRORS = 32 };
enum { DYNAMIC_PURE = 1, DYNAMIC_LAMBDA = 2 }; /* for a call site's mode */
#define NOTE_DATA(note) ((uint16_t)((note) >> 4))
uint24 ifv_assume_call(checker *c, uint16_t index, uint24 claim);
void ifv_link_constants(checker *c);

/* initialiser.c */
bool ifv_is_inert(checker *c, address code);

/* values.c */
void ifv_clear(checker *c, word *v, uint8_t planes);
void ifv_join(checker *c, word *v, const word *other, uint8_t planes);
bool ifv_below(checker *c, const word *v, const word *other, uint8_t planes);
void ifv_set(word *v, uint8_t node, uint8_t planes);
bool ifv_points(const word *v, uint8_t node);
uint8_t ifv_next_pointer(checker *c, const word *v, uint8_t after);
void ifv_decode(checker *c, word *v, uint16_t at, bool in_signature);
void ifv_add(checker *c, word *v, reference r);
void ifv_get(checker *c, word *v, reference r);
reference ifv_keep(checker *c, const word *v);

/* heap.c */
void ifv_follow(checker *c, word *v, uint8_t node);
void ifv_reach(checker *c, word *v);
void ifv_to_secret(checker *c, word *v);
void ifv_typed(checker *c, word *v, uint8_t type);
void ifv_flow(checker *c, uint8_t target, const word *v, uint8_t planes);
void ifv_store(checker *c, const word *targets, const word *v, uint8_t planes);
uint8_t ifv_place_in(checker *c, uint8_t node);
bool ifv_is_this(checker *c, const word *v);
void ifv_handle(checker *c, const word *v);

/* frames.c */
void ifv_arrive(checker *c);
void ifv_jump(checker *c, uint16_t target, bool keeps_regions);
void ifv_branch(checker *c, const word *condition);
void ifv_leave(checker *c);

/* exceptions.c */
uint8_t ifv_covering(checker *c);
void ifv_raise(checker *c, uint16_t exact_class);

/* calls.c */
void ifv_initialise(checker *c, uint16_t class_index);
void ifv_invoke(checker *c, uint8_t opcode, uint16_t index);
void ifv_dynamic(checker *c, uint16_t index);

/* instructions.c */
void ifv_push(checker *c, reference r, uint8_t slots);
reference *ifv_pop(checker *c, uint8_t slots);
bool ifv_holds_this(checker *c, slot_index slot);
void ifv_step(checker *c);

/* method.c */
void ifv_spend(checker *c, uint32_t steps);
address ifv_read_method(checker *c, address *method, statement *content, address *proof);
void ifv_check_methods(checker *c);

#include "shortcuts.h"

#endif
