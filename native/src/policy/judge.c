/* Rule [entry]: which methods are judged, once it is known what their supertypes make of them. */
#include "policy.h"

bool ifv_is_public_entry(checker *c, const implementation *method) {
    return method->owner == c->class && c->declared & CLASS_ALL_PUBLIC &&
           method->access & ACCESS_PUBLIC;
}

/* Returns whether p->actual is an entry. */
bool ifv_judge_if_entry(checker *c, const pair *p, const standing *s) {
    uint8_t held = s->declared | s->demanded, why = ENTRY_SHARED;
    /* Under a floor that names the entries, a class cannot excuse its public methods by calling
     * some harmless one an entry. */
    uint8_t counted = c->floor && !(c->floor & OWN_ENTRIES) ? s->demanded : held;
    bool is_shared = s->is_shareable && !(p->actual.access & NOT_SELECTED);
    if (s->is_platform_entry || is_shared || counted & ROLE_ENTRY) ifv_add_facts(c, FACT_HAS_ENTRY);
    if (held & ROLE_ENTRY) why = ENTRY_NAMED;
    else if (s->is_platform_entry) why = ENTRY_PLATFORM;
    else if (ifv_is_public_entry(c, &p->actual)) why = ENTRY_OTHER;
    else if (!is_shared) return false;
    ifv_analyses_judge(c, p, why);
    if (is_shared && why != ENTRY_SHARED) ifv_analyses_judge(c, p, ENTRY_ALSO_SHARED);
    return true;
}

/* With no entry, every public method is one. A class that was proved to have an entry elsewhere
 * did not have those judged, so it may not run until that entry is loaded. */
void ifv_check_has_entry(checker *c) {
    REQUIRE(c, HAS_FACTS(c, FACT_HAS_ENTRY) || !HAS_FACTS(c, FACT_NEEDS_ENTRY) || !c->facts.level,
            WHY_NO_ENTRY);
}

#ifdef IFV_RANGES
/* Whether p->member is an applet's `process`. */
bool ifv_takes_commands(checker *c, const pair *p) {
#ifdef IFV_CAP
    return p->member.kind == SYMBOL_VIRTUAL && p->member.token == PROCESS_TOKEN &&
           ifv_class_flags(c, p->member.class) & IS_APPLET;
#else
    return ifv_class_flags(c, c->class) & IS_APPLET && !(p->actual.how & HOW_LAMBDA) &&
           ifv_is(c, p->member.name, NAME_PROCESS) && ifv_is_command_type(c, p->member.type);
#endif
}
#endif
