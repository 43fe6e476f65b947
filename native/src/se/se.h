/* Java SE's extras: code that runs where no instruction calls it. A load file has none of it. */
#ifndef IFV_SE_H
#define IFV_SE_H

#include "../link/link.h"

#ifndef IFV_CAP
/* call_sites.c. A lambda's note is this; any other call site's is a call's. */
#define NOTE_LAMBDA 2u
uint24 ifv_link_call_site(checker *c, const unit *u, pair *p, call_site *site, uint16_t summary,
                          uint8_t mode);

/* hidden.c */
bool ifv_is_inert(checker *c, address body);
bool ifv_inert_writes(checker *c, address body, address field_name);
bool ifv_runs_unseen(checker *c, const key *method);
bool ifv_cannot_be_followed(checker *c, const key *method, bool overrides_platform);
bool ifv_unboxes_unseen(checker *c);
#endif

#endif
