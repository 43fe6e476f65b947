/* Rule [firewall], for class files: lets applets that were proved apart share a card.
 *
 * A *walled* class claims that its code runs only in the context of its own package's applets. No
 * applet can then call it on another's object, so what one assumes does not bind the other's
 * overrides. A converter would see to that claim, and with class files nothing does. So whatever
 * could run such code in another context is noted, and no store may hold both. */
#include "../link.h"

/* The length of its package's name, or 0 if it is not walled. */
LEAF static uint16_t wall_of(checker *c, address class) {
    return ifv_u2(c, class + AT_WALL);
}

/* Once it is known that the class's domain is its package. An interface's code can be inherited
 * without a call of any constructor, so an interface is never walled. */
void ifv_wall_in(checker *c, uint16_t length) {
    if (c->declared & CLASS_WALLED && !(ifv_own_flags(c) & IS_INTERFACE))
        ifv_write(c, c->class + AT_WALL, length, 2);
}

/* Whether the first is walled, and the second is not within the same wall. */
bool ifv_is_walled_from(checker *c, address class, address other) {
    uint16_t length = wall_of(c, class);
    return length && !(length == wall_of(c, other) &&
                       ifv_same_bytes(c, class + AT_NAMES + 2, other + AT_NAMES + 2, length));
}

/* Whether no call that p->assumed is about can run p->actual. The call goes through `type`. */
bool ifv_firewall_stops(checker *c, const pair *p, address type) {
    if (!ifv_is_walled_from(c, p->actual.owner, p->assumed.owner)) return false;
    /* These two run in their caller's context, and a constructor gives it an object of its own. */
    if (p->actual.access & ACCESS_STATIC || ifv_is_special(c, p->member.name)) {
        ifv_add_facts(c, FACT_NO_FIREWALL);
        return false;
    }
    if (!wall_of(c, p->assumed.owner) || ifv_class_flags(c, type) & (IS_SHAREABLE | IS_LOOSE) ||
        (p->receiver && wall_of(c, type)))
        return false;
    ifv_add_facts(c, FACT_NEEDS_FIREWALL);
    return true;
}
