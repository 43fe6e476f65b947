/* The whole checker as one unit, so that a port compiles one file and its compiler sees all of it.
 *
 * The layers are in order, the lowest first. Each has one header, and includes only those below it.
 * Each file also compiles alone. docs/architecture.md says what each layer does. */

#include "base/certificate.c"
#include "base/names.c"
#include "base/storage.c"

#include "store/log.c"
#include "store/records.c"

#include "container/jumps.c"
#ifdef IFV_CAP
#include "container/cap/classes.c"
#include "container/cap/code.c"
#include "container/cap/components.c"
#include "container/cap/constants.c"
#include "container/cap/handlers.c"
#include "container/cap/outline.c"
#include "container/cap/types.c"
#else
#include "container/classfile/call_sites.c"
#include "container/classfile/code.c"
#include "container/classfile/constants.c"
#include "container/classfile/types.c"
#include "container/classfile/unit.c"
#endif

#include "link/common.c"
#ifdef IFV_CAP
#include "link/cap/assumptions.c"
#include "link/cap/classes.c"
#include "link/cap/deletion.c"
#include "link/cap/packages.c"
#include "link/cap/selection.c"
#include "link/cap/symbols.c"
#else
#include "link/classfile/assumptions.c"
#include "link/classfile/classes.c"
#include "link/classfile/constants.c"
#include "link/classfile/firewall.c"
#include "link/classfile/members.c"
#include "link/classfile/selection.c"
#endif

#ifndef IFV_CAP
#include "se/call_sites.c"
#include "se/hidden.c"
#endif

#include "policy/floor.c"
#include "policy/judge.c"
#ifdef IFV_CAP
#include "policy/cap/entries.c"
#include "policy/cap/rules.c"
#else
#include "policy/classfile/entries.c"
#include "policy/classfile/roles.c"
#include "policy/classfile/rules.c"
#endif

#include "walk/edges.c"
#include "walk/slots.c"
#include "walk/walker.c"

#include "analyses/flow/cache.c"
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
#ifdef IFV_CAP
#include "analyses/access/tokens.c"
#else
#include "analyses/access/names.c"
#endif
#endif

#ifdef IFV_RANGES
#include "analyses/flow/marks.c"
#include "analyses/ranges/calls.c"
#include "analyses/ranges/chains.c"
#include "analyses/ranges/commands.c"
#include "analyses/ranges/edges.c"
#include "analyses/ranges/fields.c"
#include "analyses/ranges/items.c"
#include "analyses/ranges/meet.c"
#include "analyses/ranges/method.c"
#include "analyses/ranges/section.c"
#include "analyses/ranges/slices.c"
#include "analyses/ranges/state.c"
#include "analyses/ranges/sums.c"
#include "analyses/ranges/touches.c"
#include "analyses/ranges/transfer.c"
#include "analyses/ranges/unset.c"
#endif

#ifdef IFV_EXACT
#include "analyses/exact/callees.c"
#include "analyses/exact/classes.c"
#include "analyses/exact/method.c"
#include "analyses/exact/section.c"
#include "analyses/exact/stores.c"
#endif

#include "analyses/dispatch.c"

#include "load/load.c"
