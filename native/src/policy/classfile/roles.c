/* The roles of a method: its own, those that it inherits, and those that the floor demands. */
#include "../policy.h"

/* Whether the class has a Shareable interface that is this one, or extends it. */
static bool shares_interface(checker *c, address class, address interface) {
    address each;
    for (uint8_t index = 0; (each = ifv_supertype(c, class, index)); index++) {
        if (!(~ifv_class_flags(c, each) & (IS_INTERFACE | IS_SHAREABLE)) &&
            ifv_is_subtype(c, each, interface))
            return true;
    }
    return false;
}

/* Rule [inherited-role]. A supertype with no contract may extend anything, as FileInputStream
 * does InputStream. So the floor lists the platform's sources and sinks with no class too. */
static uint8_t demanded_of_unknown(checker *c, const key *method, const assumption *call) {
    uint8_t roles = 0;
    for (uint8_t role = ROLE_SOURCE; role <= ROLE_SINK; role *= 2) {
        for (address rule = 0; (rule = ifv_next_general_rule(c, rule, role));) {
            if (ifv_rule_covers(c, rule + AT_NAMES + 2, method) && ifv_rule_holds_at(c, rule, call))
                roles |= role;
        }
    }
    return roles;
}

/* Rule [inherited-role]. At one call, or with 0 at all. */
void ifv_find_standing(checker *c, address class, const key *method, const assumption *call,
                       standing *out) {
    uint16_t own_flags = ifv_class_flags(c, class);
    address supertype;
    out->declared = out->groups = 0;
    out->demanded = own_flags & IS_LOOSE ? demanded_of_unknown(c, method, call) : 0;
    out->is_platform_entry = out->overrides_platform = out->is_shareable = false;
    for (uint8_t index = 0; (supertype = ifv_supertype(c, class, index)); index++) {
        address found = ifv_find_member(c, supertype, RECORD_METHOD, method);
        uint16_t flags = ifv_class_flags(c, supertype);
        uint8_t roles = found ? ifv_u1(c, found + AT_ROLES) : 0;
        out->demanded |= ifv_floor(c, supertype, method, call) & ROLES_INHERITED;
        if (own_flags & IS_SHAREABLE && (found || flags & IS_INCOMPLETE) && flags & IS_INTERFACE &&
            shares_interface(c, class, supertype))
            out->is_shareable = true;
        if (!(flags & IS_PLATFORM)) out->declared |= roles & ROLES_INHERITED;
        else if (roles & ROLE_ENTRY) out->is_platform_entry = true;
        else if (found || flags & IS_INCOMPLETE) out->overrides_platform = true;
        if (found && flags & IS_PLATFORM) out->groups |= ifv_u1(c, found + AT_GROUPS);
        if (ifv_is_special(c, method->name)) break;
    }
}

/* Rule [release]. Whether p->assumed releases p->actual, which the floor must then allow. Only the
 * method that the reference resolves to is released, and none of its overrides. */
APART bool ifv_is_released(checker *c, const pair *p) {
    address declaring = p->actual.owner, named;
    if (!(p->assumed.flags & CLAIM_RELEASED) || !p->receiver ||
        !ifv_is_subtype(c, p->assumed.class, declaring))
        return false;
    for (uint8_t index = 0; c->floor; index++) {
        named = ifv_supertype(c, p->assumed.class, index);
        if (!REQUIRE(c, named, WHY_CALL_RELEASED)) break;
        if (ifv_is_subtype(c, named, declaring) &&
            ifv_floor(c, named, &p->member, &p->assumed) & ROLE_RELEASE)
            break;
    }
    return true;
}
