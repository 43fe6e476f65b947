/* The top layer: what the caller's workspace holds. */
#ifndef IFV_LOAD_H
#define IFV_LOAD_H

#include "../analyses/access/access.h"
#include "../analyses/exact/exact.h"
#include "../analyses/flow/flow.h"
#include "../analyses/ranges/ranges.h"

/* Linking is over before any method is walked, and one walk before the next, so they share RAM. */
typedef struct {
    checker checker;
    union {
        struct {
            unit unit;
            pair pair;
            union {
                flow_room flow;
                access_room access;
            } room;
        } linking;
        walker walker; /* which is how the state of each analysis starts */
        flow flow;
        access_walk access;
        exact_walk exact;
#ifdef IFV_RANGES
        range_walk ranges;
#endif
    } shared;
} whole_state;

#endif
