/* The policy: which methods are entries, sources and sinks, and what the store's floor demands.
 *
 * A class says what roles its methods have, but may have been proved under any policy. The floor
 * is the policy that the store was made with. No class may claim less than it demands. */
#ifndef IFV_POLICY_H
#define IFV_POLICY_H

#include "../se/se.h"

#define ROLES_INHERITED (ROLE_ENTRY | ROLE_SOURCE | ROLE_SINK)
#define ROLES_OBSERVED (ROLE_SOURCE | ROLE_SINK)

/* Why a method can be called from outside the checked code. */
enum {
    ENTRY_NAMED,       /* the policy names it */
    ENTRY_PLATFORM,    /* `main`, or a method of an applet's life cycle */
    ENTRY_OTHER,       /* it is public, and no entry is named */
    ENTRY_CONSTRUCTOR, /* it builds an entry's object */
    ENTRY_SHARED,      /* it is Shareable: its caller is another applet */
    ENTRY_ALSO_SHARED, /* it is Shareable, and has been judged as an entry of another kind too */
    ENTRY_UNSEEN,      /* an initialiser: no signature says who catches its faults */
    ENTRY_OVERRIDE     /* it overrides a platform method: it counts once there is FACT_OPEN */
};

/* What the policy asks of the analyses: to judge p->actual, a method with the key p->member. */
void ifv_analyses_judge(checker *c, const pair *p, uint8_t why);
/* And to assume nothing of the value of a field, given by its record, that the floor hides. */
#ifdef IFV_RANGES
void ifv_check_unclaimed(checker *c, address field);
#else
#define ifv_check_unclaimed(c, field) ((void)0)
#endif

/* What the supertypes of a class, and the floor, make of one of its methods. */
typedef struct {
    uint8_t declared; /* the roles that it and the methods that it overrides declare */
    uint8_t demanded; /* those that the floor demands */
    uint8_t groups;   /* the platform's callback groups that it is in */
    bool is_platform_entry, overrides_platform, is_shareable;
} standing;

/* floor.c */
void ifv_check_analyses(checker *c, uint8_t known_sections);
void ifv_store_floor(checker *c, uint16_t buckets, uint8_t known_sections);
void ifv_check_declared(checker *c);

/* judge.c */
bool ifv_is_public_entry(checker *c, const implementation *method);
bool ifv_takes_commands(checker *c, const pair *p);
bool ifv_judge_if_entry(checker *c, const pair *p, const standing *s);
void ifv_check_has_entry(checker *c);

/* ---- Each container names members in its own way, so classfile/ and cap/ both give these. ---- */

void ifv_admit_members(checker *c, const unit *u, pair *p);
void ifv_find_standing(checker *c, address class, const key *method, const assumption *call,
                       standing *out);
bool ifv_is_released(checker *c, const pair *p);
bool ifv_floor_releases_read(checker *c, const pair *p);
bool ifv_has_source_in(checker *c, const assumption *call, uint16_t callee);
void ifv_check_ports(checker *c, const key *method, address owner, uint8_t ports);

#ifdef IFV_CAP
bool ifv_floor_releases(checker *c, const key *method, const assumption *call);
uint8_t ifv_floor_ports(checker *c, const key *method);
void ifv_admit_fields(checker *c);
void ifv_check_build(checker *c);
#else
uint8_t ifv_floor(checker *c, address class, const key *member, const assumption *call);
bool ifv_rule_holds_at(checker *c, address rule, const assumption *call);
bool ifv_rule_covers(checker *c, address names, const key *member);
void ifv_admit_field(checker *c, const pair *p, address field);
void ifv_admit_lambda(checker *c, pair *p, bool is_entry);
#endif

#ifdef IFV_RANGES
void ifv_admit_slices(checker *c, address rule, address owner, uint16_t field);
bool ifv_slices_within(checker *c, address owner, uint16_t field, address listed);
#else
#define ifv_admit_slices(c, rule, owner, field) ((void)0)
#endif

#endif
