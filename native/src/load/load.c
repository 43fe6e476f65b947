/* The public functions, and the order of a load. */
#include "load.h"

typedef char workspace_is_large_enough[sizeof(whole_state) <= sizeof(ifv_workspace) ? 1 : -1];

/* The callers cast the workspace themselves: an optimiser can then see that its address is a
 * constant, and drop the parameter from every function. */
static void prepare(whole_state *s, const ifv_config *config) {
    checker *c = &s->checker;
    for (uint8_t *byte = (uint8_t *)s; byte < (uint8_t *)(&s->shared.linking + 1);) *byte++ = 0;
    c->config = config;
    s->shared.linking.pair.room = &s->shared.linking.room;
    for (uint8_t area = 0; area < 4; area++) {
        c->size[area] = (address)config->size[area];
#ifndef IFV_SMALL
        c->memory[area] = config->memory[area];
        if (!c->memory[area]) c->size[area] = 0;
#endif
    }
    c->place.method = c->place.offset = c->place.constant = IFV_NOWHERE;
    /* Rule [contracts-layout]. The checker finds names in the image by their offsets. In any other
     * layout it would take "<clinit>" for some other name, and pass over what it must judge. */
    REQUIRE(c, config->size[IFV_CONTRACTS] > ROM_OPCODES && ifv_u4(c, ROM(ROM_LAYOUT)) == LAYOUT,
            WHY_LAYOUT);
}

/* Adds the class to the store, where it does not count until the load is committed. */
APART static void link_unit(checker *c, const unit *u, pair *p) {
    ifv_begin(c);
    ifv_analyses_declare(c, u, p);
    if (OK(c)) ifv_admit_members(c, u, p);
    if (OK(c)) ifv_answer_assumptions(c, p);
    ifv_analyses_assume(c, u, p);
    ifv_analyses_conclude(c);
    ifv_finish(c);
}

/* Opening the store again undoes what a rejected change has written. */
static ifv_status conclude_change(checker *c) {
    uint8_t status = c->status;
    c->status = IFV_OK;
    if (status != IFV_OK && status != IFV_WRITE_FAILED) ifv_open(c);
    return (ifv_status)status;
}

ifv_status ifv_load(ifv_workspace *workspace, const ifv_config *config) {
    whole_state *s = (whole_state *)(void *)workspace;
    checker *c = &s->checker;
    prepare(s, config);
    ifv_open(c);
    if (!OK(c)) return (ifv_status)c->status;
    ifv_check_analyses(c, KNOWN_SECTIONS);
    ifv_read_unit(c, &s->shared.linking.unit);
    if (OK(c)) ifv_check_envelope(c, KNOWN_SECTIONS | CONTAINER_SECTIONS);
    if (OK(c)) link_unit(c, &s->shared.linking.unit, &s->shared.linking.pair);
    ifv_analyses_walk(c, &s->shared.walker, s->shared.linking.unit.methods);
    ifv_commit(c);
    return conclude_change(c);
}

ifv_status ifv_format(ifv_workspace *workspace, const ifv_config *config, uint16_t buckets) {
    whole_state *s = (whole_state *)(void *)workspace;
    prepare(s, config);
    ifv_store_floor(&s->checker, buckets, KNOWN_SECTIONS);
    return (ifv_status)s->checker.status;
}

ifv_status ifv_verdict(ifv_workspace *workspace, const ifv_config *config) {
    whole_state *s = (whole_state *)(void *)workspace;
    prepare(s, config);
    ifv_open(&s->checker);
    ifv_check_has_entry(&s->checker);
#ifndef IFV_CAP
    ifv_check_pending(&s->checker);
#endif
    return (ifv_status)s->checker.status;
}

uint32_t ifv_store_used(ifv_workspace *workspace, const ifv_config *config) {
    whole_state *s = (whole_state *)(void *)workspace;
    prepare(s, config);
    ifv_open(&s->checker);
    return OK(&s->checker) ? OFFSET(s->checker.end) : 0;
}

#ifdef IFV_CAP
ifv_status ifv_delete(ifv_workspace *workspace, const ifv_config *config) {
    whole_state *s = (whole_state *)(void *)workspace;
    prepare(s, config);
    ifv_open(&s->checker);
    if (!OK(&s->checker)) return (ifv_status)s->checker.status;
    ifv_delete_package(&s->checker);
    return conclude_change(&s->checker);
}

uint8_t ifv_package(ifv_workspace *workspace, const ifv_config *config, uint16_t index,
                    ifv_package_info *out) {
    whole_state *s = (whole_state *)(void *)workspace;
    prepare(s, config);
    ifv_open(&s->checker);
    return ifv_describe_package(&s->checker, index, out);
}
#else
int ifv_is_platform(ifv_workspace *workspace, const ifv_config *config) {
    whole_state *s = (whole_state *)(void *)workspace;
    prepare(s, config);
    ifv_open(&s->checker);
    return ifv_platform_flags(&s->checker, ADDRESS(IFV_INPUT, 0)) && OK(&s->checker);
}
#endif
