/* The store: a log of records, found through a hash table. The contracts' image is a second one,
 * in ROM. docs/certificate.md says what each kind of record holds. */
#ifndef IFV_STORE_H
#define IFV_STORE_H

#include "../base/base.h"

/* Facts about all the loaded classes together. None is ever taken back. */
enum {
    FACT_NEEDS_ENTRY = 0x001,      /* some class's public methods were not all judged */
    FACT_HAS_ENTRY = 0x002,
    FACT_OPEN = 0x004,             /* the outside can call any override of a platform method */
    FACT_HAS_ROLES = 0x008,        /* there is a source or a sink */
    FACT_HAS_LOOSE = 0x010,        /* there is a lambda, or a class with an unknown supertype */
    FACT_ON_CARD = 0x020,          /* some class is an applet, or Shareable */
    FACT_BARE_KEYS = 0x040,        /* a secret array of keys has no label: their contracts do */
    FACT_EXPOSED_KEYS = 0x080,     /* a key may have fields, or meet code, with no contract */
    FACT_OWNERLESS_SECRET = 0x100, /* some secret is taken to be the only applet's */
    FACT_SEVERAL_DOMAINS = 0x200,
    FACT_NEEDS_FIREWALL = 0x400,   /* some pair is accepted only since no such call can be made */
    FACT_NO_FIREWALL = 0x800,      /* a domain is one class, or walled code runs for others */
    FACT_RULED_OVERRIDE = 0x1000   /* an override of a platform method needs or ends a condition */
};
/* The last three say that the floor, or some class, needs an optional analysis. */
#define FACT_NEEDS_SECTION(section) (0x2000u << ((section) - FIRST_OPTIONAL_SECTION))
#define HAS_FACTS(c, facts_) (((c)->facts.flags & (facts_)) == (facts_))

/* log.c: a load is ifv_open, ifv_begin, its records, ifv_finish and ifv_commit. */
void ifv_open(checker *c);
void ifv_add_facts(checker *c, uint16_t facts);
void ifv_begin(checker *c);
void ifv_finish(checker *c);
void ifv_commit(checker *c);
void ifv_erase(checker *c, uint16_t buckets, uint8_t floor);
void ifv_commit_format(checker *c);
address ifv_first_record(checker *c);
void ifv_read_state(checker *c, address slot);
/* Only with IFV_CAP, whose packages can be deleted: */
void ifv_put_state_before(checker *c);
void ifv_commit_move(checker *c, address to, address from);

/* records.c: a record is ifv_start_record, ifv_put_details, its names, and ifv_seal. */
address ifv_start_record(checker *c, uint8_t kind, address owner, uint16_t data);
void ifv_put_details(checker *c, uint8_t roles, uint8_t flags, uint8_t groups, uint8_t captured,
                     uint16_t item);
address ifv_start_bare_record(checker *c, uint8_t kind, address owner, uint16_t data);
void ifv_put(checker *c, uint24 number, uint8_t bytes);
void ifv_put_name(checker *c, address name);
void ifv_seal(checker *c, address record, uint16_t hash);
void ifv_enter_record(checker *c, address record);
address ifv_after_record(checker *c, address record);
address ifv_next_record(checker *c, address record, uint8_t kind); /* in the log; start with 0 */
address ifv_find(checker *c, uint8_t area, uint8_t kind, uint16_t hash);
address ifv_find_next(checker *c, address record);
address ifv_owner(checker *c, address record);
uint16_t ifv_hash_of(checker *c, address record);
address ifv_after_name(checker *c, address record);
address ifv_next_general_rule(checker *c, address rule, uint8_t role);

#endif
