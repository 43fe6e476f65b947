/* The lowest layer: the state of one call, how it fails, and how it reads and writes storage.
 *
 * A failure is recorded once, and the code then runs on with harmless values: reads stay within
 * their areas, and nothing more is written. So no function returns an error. A loop whose bound
 * comes from the input tests OK(c), so that it ends. */
#ifndef IFV_BASE_H
#define IFV_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "generated.h"
#include "ifverifier.h"

/* ---- Addresses: an area in the top two bits, and an offset. 0 stands for "none". ---- */

#ifdef __AVR__
typedef __uint24 uint24;
#else
typedef uint32_t uint24;
#endif
typedef uint24 address;
#define ADDRESS_BITS (8 * sizeof(address))
#define ADDRESS(area, offset) ((address)((address)(area) << (ADDRESS_BITS - 2) | (address)(offset)))
#define AREA(at) ((uint8_t)((uint8_t)((at) >> (ADDRESS_BITS - 8)) >> 6))
#define OFFSET(at) ((address)((at) & ((address) ~(address)0 >> 2)))
#define ROM(offset) ADDRESS(IFV_CONTRACTS, offset)
#define STORE(offset) ADDRESS(IFV_STORE, offset)

/* What the store knows of all its classes together. Each field only grows as classes load. */
typedef struct {
    uint8_t level;          /* the highest `flows` level of a class that has a secret, or 0 */
    uint8_t entries_leak;   /* how badly some entry leaks: see flow/leaks.c */
    uint8_t overrides_leak; /* the same for the overrides of platform methods, and lambdas */
    uint16_t flags;         /* FACT_ bits */
    address first_domain;   /* the name of the first domain that was loaded */
} store_facts;

typedef struct {
    ifv_place place; /* first, as in ifv_workspace */
    const ifv_config *config;
#ifndef IFV_SMALL
    const uint8_t *memory[4];
    uint32_t steps;
#endif
    uint8_t status;
    /* The store. */
    address end;
    uint8_t floor; /* the first byte of its policy: a level and FLOOR_ bits, or 0 if it has none */
    store_facts facts;
    /* The class being loaded. With IFV_CAP that is a package, here and in all the shared code. */
    uint16_t constants;
#ifdef IFV_CAP
    address pool, methods, outline; /* its ConstantPool and Method components, and that section */
#else
    uint16_t this_class, super_class;
#endif
    address certificate;
    address class;    /* its record */
    uint8_t declared; /* the level that it was proved at, and CLASS_ bits */
    /* Last, since a Cortex-M0 reaches the bytes above more cheaply near the start. */
    address size[4]; /* of each area; on a host, 0 if it has no memory */
} checker;

#ifdef __GNUC__
#define APART __attribute__((noinline)) /* keeps a function's stack frame out of its callers' */
#else
#define APART
#endif
#if defined __GNUC__ && !defined IFV_SMALL
#define LEAF /* a function that a host may inline, and a device keeps once and apart */
#else
#define LEAF APART
#endif

#ifdef __GNUC__
#define INLINE inline __attribute__((always_inline))
#else
#define INLINE inline
#endif
#ifdef IFV_SMALL
#define HOT
#else
#define HOT INLINE /* called so often that a host gains by a copy for each caller */
#ifdef __clang__ /* A header declares each without `inline`, so it may call static functions. */
#pragma clang diagnostic ignored "-Wstatic-in-inline"
#endif
#endif

#define OK(c) ((c)->status == IFV_OK)
#define LEVEL_OF(bits) ((uint8_t)((bits)&3))

/* Every rejection is one REQUIRE, with a reason that no other has. It is true if the condition
 * holds. ifverifier/images/reasons.py gives each reason its status and its words. */
#define REQUIRE(c, condition, reason) ((condition) ? true : (ifv_fail(c, reason), false))
void ifv_fail(checker *c, uint16_t reason);

/* Counts work that grows with the product of two bounds. A device's bounds keep that small. */
#ifdef IFV_SMALL
#define ifv_spend(c, steps) ((void)0)
#else
void ifv_spend(checker *c, uint32_t steps);
#endif

/* storage.c. Numbers have their highest byte first. */
uint8_t ifv_u1(checker *c, address at);
uint16_t ifv_u2(checker *c, address at);
uint24 ifv_u3(checker *c, address at);
uint32_t ifv_u4(checker *c, address at);
address ifv_address(checker *c, address at);
address ifv_past_byte(checker *c, address at, uint8_t byte); /* the first such, from `at` on */
/* It compares from the end, where the names of one package differ. */
bool ifv_same_bytes(checker *c, address a, address b, uint16_t length);
void ifv_write(checker *c, address at, uint24 number, uint8_t bytes);
void ifv_copy(checker *c, address to, address from, address bytes);

/* A run of bytes that is read often, such as a name. A host tests its bounds once, when it is
 * opened: if it passes the end of its area, that fails and its length is 0. A device, which has no
 * pointers into storage, tests each read. The caller keeps the index below the length. */
typedef struct {
    address start;
    uint16_t length;
#ifndef IFV_SMALL
    const uint8_t *bytes;
#endif
} run;

#ifdef IFV_SMALL
#define ifv_open_run(c, r, at, bytes) ((r)->start = (at), (r)->length = (bytes))
#define ifv_run_byte(c, r, index) ifv_u1(c, (r)->start + (index))
#else
void ifv_open_run(checker *c, run *r, address at, uint16_t bytes);
#define ifv_run_byte(c, r, index) ((void)(c), (r)->bytes[index])
#endif

/* names.c. A name is two bytes of length and then its bytes. `known` is one of the NAME_s. */
address ifv_after(checker *c, address name);
bool ifv_same(checker *c, address a, address b);
bool ifv_is(checker *c, address name, uint16_t known);
bool ifv_starts(checker *c, address name, address prefix);
uint16_t ifv_hash(checker *c, address name);
uint16_t ifv_package_length(checker *c, address name);

/* certificate.c. Each function that takes a cursor moves it past what it reads. A read is held
 * only to its area, so it is for the caller to stay before a section's `end`. */
void ifv_check_format(checker *c);
void ifv_check_envelope(checker *c, uint8_t known_sections);
address ifv_section(checker *c, uint8_t section, address *end);
uint24 ifv_number(checker *c, address *cursor);
uint16_t ifv_short(checker *c, address *cursor);

/* Some bytes of a section, or of its copy in the store. */
typedef struct {
    address at, end;
} span;

bool ifv_find_item(checker *c, span *list, uint24 wanted, bool or_earlier);

#endif
