/* Binds the analyses at compile time. Linking asks them all in turn; a walk is for one of them. */
#include "analysis.h"

void ifv_analyses_declare(checker *c, const unit *u, pair *p) {
#define DECLARE(name, section) if (OK(c)) ifv_##name##_declare(c, u, p);
    EACH_ANALYSIS(DECLARE)
}

void ifv_analyses_judge(checker *c, const pair *p, uint8_t why) {
#define JUDGE(name, section) ifv_##name##_judge(c, p, why);
    EACH_ANALYSIS(JUDGE)
}

void ifv_analyses_meet(checker *c, const pair *p) {
#define MEET(name, section) ifv_##name##_meet_pair(c, p);
    EACH_ANALYSIS(MEET)
}

bool ifv_analyses_imply(checker *c, const pair *p) {
#define IMPLIES(name, section) && ifv_##name##_implies(c, p)
    return true EACH_ANALYSIS(IMPLIES);
}

void ifv_analyses_assume(checker *c, const unit *u, pair *p) {
#define ASSUME(name, section) if (OK(c)) ifv_##name##_assume(c, u, p);
    EACH_ANALYSIS(ASSUME)
}

void ifv_analyses_conclude(checker *c) {
#define CONCLUDE(name, section) ifv_##name##_conclude(c);
    EACH_ANALYSIS(CONCLUDE)
}

/* Each analysis walks in turn, over the same RAM. */
void ifv_analyses_walk(checker *c, walker *w, address methods) {
#define WALK(name, section)                                                                       \
    w->analysis = (section);                                                                      \
    for (bool is_first = true; OK(c) && ifv_##name##_begin(c, w, is_first); is_first = false)     \
        ifv_walk(c, w, methods);
    EACH_ANALYSIS(WALK)
}

/* Constant where there is one analysis, so that a device's build has no test at all. */
#define WALKS(section) (KNOWN_SECTIONS == 1 << (section) || w->analysis == (section))

void ifv_analysis_enter(checker *c, walker *w, const declaration *method) {
#define ENTER(name, section) if (WALKS(section)) ifv_##name##_enter(c, w, method);
    EACH_ANALYSIS(ENTER)
}

void ifv_analysis_arrive(checker *c, walker *w, uint16_t frame) {
#define ARRIVE(name, section) if (WALKS(section)) ifv_##name##_arrive(c, w, frame);
    EACH_ANALYSIS(ARRIVE)
}

void ifv_analysis_copied(checker *c, walker *w, slot_index slot) {
#define COPIED(name, section) if (WALKS(section)) ifv_##name##_copied(c, w, slot);
    EACH_ANALYSIS(COPIED)
}

HOT void ifv_analysis_transfer(checker *c, walker *w) {
#define TRANSFER(name, section) if (WALKS(section)) ifv_##name##_transfer(c, w);
    EACH_ANALYSIS(TRANSFER)
}

void ifv_analysis_edge(checker *c, walker *w, const edge *e) {
#define EDGE(name, section) if (WALKS(section)) ifv_##name##_edge(c, w, e);
    EACH_ANALYSIS(EDGE)
}

cell ifv_analysis_caught(checker *c, walker *w, bool is_fault) {
#define CAUGHT(name, section) if (WALKS(section)) return ifv_##name##_caught(c, w, is_fault);
    EACH_ANALYSIS(CAUGHT)
    return 0;
}

void ifv_analysis_escape(checker *c, walker *w) {
#define ESCAPE(name, section) if (WALKS(section)) ifv_##name##_escape(c, w);
    EACH_ANALYSIS(ESCAPE)
}
