/* The whole checker as one unit, so that a port compiles one file and its compiler sees all of it.
 *
 * The layers are in order, the lowest first. Each has one header, and includes only those below it.
 * Each file also compiles alone. docs/architecture.md says what each layer does. */

#include "base/certificate.c"
#include "base/names.c"
#include "base/storage.c"

#include "store/log.c"
#include "store/records.c"

#include "container/classfile/call_sites.c"
#include "container/classfile/code.c"
#include "container/classfile/constants.c"
#include "container/classfile/types.c"
#include "container/classfile/unit.c"

#include "link/assumptions.c"
#include "link/classes.c"
#include "link/constants.c"
#include "link/members.c"
#include "link/selection.c"

#include "se/call_sites.c"
#include "se/hidden.c"

#include "policy/entries.c"
#include "policy/floor.c"
#include "policy/roles.c"

#include "walk/edges.c"
#include "walk/slots.c"
#include "walk/walker.c"

#include "analyses/flow/calls.c"
#include "analyses/flow/covers.c"
#include "analyses/flow/families.c"
#include "analyses/flow/heap.c"
#include "analyses/flow/leaks.c"
#include "analyses/flow/meet.c"
#include "analyses/flow/method.c"
#include "analyses/flow/outline.c"
#include "analyses/flow/pools.c"
#include "analyses/flow/regions.c"
#include "analyses/flow/section.c"
#include "analyses/flow/sites.c"
#include "analyses/flow/transfer.c"
#include "analyses/flow/values.c"

#ifndef IFV_FLOWS_ONLY
#include "analyses/access/books.c"
#include "analyses/access/cells.c"
#include "analyses/access/events.c"
#include "analyses/access/facts.c"
#include "analyses/access/meet.c"
#include "analyses/access/method.c"
#include "analyses/access/section.c"
#include "analyses/access/transfer.c"
#endif

#include "analyses/dispatch.c"

#include "load/load.c"
