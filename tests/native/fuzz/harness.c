/* Formats a store and loads classes into it. Besides what the sanitisers find, it aborts if
 *   - a callback is out of bounds, or writes to an area that is read-only;
 *   - a class that is rejected, or whose load is cut short, changes the store;
 *   - a class that is accepted changes an earlier record;
 *   - a deletion, cut short or not, leaves other than all the packages, or all but that one;
 *   - acceptance depends on what the workspace, the scratch area or the unused store held. */
#include <sanitizer/asan_interface.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "load/load.h"
#include "input.h"

#define ENSURE(condition) ((condition) ? (void)0 : broken(#condition))

enum { STORE_BYTES = 1 << 16, SCRATCH_BYTES = 1 << 14, ROM_BYTES = 1 << 22, BUCKETS = 16 };
static const uint8_t PARENTS[] = {0, 0, 0, 1};

typedef struct {
    ifv_config config;
    uint8_t *areas[4];
    uint8_t options, filler;
    long writes_left; /* until the power is cut; negative if it is not */
} device;

static uint8_t *contracts;
static uint32_t contracts_size;
static ifv_workspace *workspace;
static bool prints;

static void broken(const char *condition) {
    fprintf(stderr, "does not hold: %s\n", condition);
    abort();
}

static uint8_t read_byte(void *context, ifv_area area, uint32_t offset) {
    device *d = context;
    ENSURE(area <= IFV_SCRATCH && offset < d->config.size[area]);
    return d->areas[area][offset];
}

static int write_byte(void *context, ifv_area area, uint32_t offset, uint8_t byte) {
    device *d = context;
    ENSURE((area == IFV_STORE || area == IFV_SCRATCH) && offset < d->config.size[area]);
    if (d->writes_left == 0) return 1;
    if (d->writes_left > 0) d->writes_left--;
    d->areas[area][offset] = byte;
    return 0;
}

static void attach(device *d, ifv_area area, uint8_t *bytes, size_t size) {
    d->areas[area] = bytes;
    d->config.size[area] = (uint32_t)size;
    d->config.memory[area] = bytes;
#ifdef IFV_SMALL /* Only a device reads through the callback. */
    if (d->options & USE_CALLBACKS) d->config.memory[area] = NULL;
#endif
}

/* An allocation of exactly this size, so that a read past its end is seen. */
static uint8_t *copy(const uint8_t *data, size_t size) {
    return memcpy(malloc(size), data, size);
}

static void offer(device *d, const piece *input) {
    free(d->areas[IFV_INPUT]);
    attach(d, IFV_INPUT, copy(input->data, input->size), input->size);
    d->config.loader = input->loader % sizeof PARENTS;
    memset(workspace, d->filler, sizeof(whole_state));
    memset(d->areas[IFV_SCRATCH], d->filler, SCRATCH_BYTES);
}

/* The header's second slot means nothing between loads. */
static void ignore_spare_slot(uint8_t *before, const uint8_t *store) {
    size_t spare = STORE_SLOTS + STORE_SLOT_BYTES;
    memcpy(before + spare, store + spare, STORE_SLOT_BYTES);
}

static ifv_status load(device *d, const piece *class, long writes) {
    const size_t records = STORE_BUCKETS + 4 * BUCKETS;
    const uint8_t *store = d->areas[IFV_STORE];
    uint32_t used = ifv_store_used(workspace, &d->config), now_used;
    uint8_t *before = copy(store, used);
    ifv_status status;

    offer(d, class);
    d->writes_left = writes;
    status = ifv_load(workspace, &d->config);
    d->writes_left = -1;
    now_used = ifv_store_used(workspace, &d->config);
    if (status == IFV_OK) {
        ENSURE(now_used > used && !memcmp(before + records, store + records, used - records));
    } else {
        ignore_spare_slot(before, store);
        ENSURE(now_used == used && !memcmp(before, store, used));
    }
    free(before);
    return status;
}

#ifdef IFV_CAP
/* A checksum of the AIDs in their order, but for that of `leaving`. */
static uint32_t sum_of_packages(device *d, const piece *leaving) {
    uint32_t sum = 0;
    ifv_package_info info;
    for (uint16_t index = 0; ifv_package(workspace, &d->config, index, &info); index++) {
        bool is_as_long = leaving && leaving->size == info.aid_length;
        if (is_as_long && !memcmp(leaving->data, info.aid, leaving->size)) continue;
        for (uint8_t at = 0; at < info.aid_length; at++) sum = sum * 31 + info.aid[at] + 1;
    }
    return sum;
}

static ifv_status change(device *d, const piece *input, long writes) {
    uint32_t all, others, now;
    ifv_status status;
    if (input->size > IFV_MAX_AID_BYTES) return load(d, input, writes);
    all = sum_of_packages(d, NULL);
    others = sum_of_packages(d, input);
    offer(d, input);
    d->writes_left = writes;
    status = ifv_delete(workspace, &d->config);
    d->writes_left = -1;
    now = sum_of_packages(d, NULL);
    if (status == IFV_WRITE_FAILED) ENSURE(now == all || now == others);
    else ENSURE(now == (status == IFV_OK ? others : all));
    return status;
}
#else
#define change load
#endif

/* Gives a status for each piece, and then the verdict. */
static void play(const uint8_t *data, size_t size, uint8_t filler, uint8_t *statuses) {
    piece pieces[MAX_PIECES];
    size_t count = split(data, size, pieces), amount = data[1];
    device d = {.options = data[0], .filler = filler, .writes_left = -1};
    size_t store_size = d.options & SMALL_STORE ? 16 * amount : STORE_BYTES;
    long writes = d.options & POWER_CUT ? (long)(amount * amount / 16) : -1;

    d.config = (ifv_config){&d, read_byte, write_byte, .parents = PARENTS};
    if (!(d.options & (USE_CALLBACKS | POWER_CUT))) d.config.write = NULL;
    attach(&d, IFV_CONTRACTS, contracts, contracts_size);
    attach(&d, IFV_STORE, memset(malloc(store_size), filler, store_size), store_size);
    attach(&d, IFV_SCRATCH, malloc(SCRATCH_BYTES), SCRATCH_BYTES);
    offer(&d, &pieces[0]);
    statuses[0] = ifv_format(workspace, &d.config, BUCKETS);
    if (statuses[0] == IFV_OK) {
        for (size_t i = 1; i < count; i++) {
            statuses[i] = change(&d, &pieces[i], writes);
            if (statuses[i] == IFV_WRITE_FAILED) statuses[i] = change(&d, &pieces[i], -1);
        }
        statuses[count] = ifv_verdict(workspace, &d.config);
        ENSURE(statuses[count] != IFV_BAD_STORE);
    }
    for (size_t i = 0; prints && i <= count; i++) printf(i < count ? "%d " : "%d\n", statuses[i]);
    free(d.areas[IFV_INPUT]);
    free(d.areas[IFV_STORE]);
    free(d.areas[IFV_SCRATCH]);
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    const char *path = getenv("IFV_CONTRACTS");
    FILE *file = path ? fopen(path, "rb") : NULL;
    (void)argc, (void)argv;
    if (!file) {
        fputs("IFV_CONTRACTS must name the contracts' image\n", stderr);
        exit(2);
    }
    contracts = malloc(ROM_BYTES);
    contracts_size = (uint32_t)fread(contracts, 1, ROM_BYTES, file);
    contracts = realloc(contracts, contracts_size);
    fclose(file);
    prints = getenv("IFV_PRINT_STATUSES");
    setvbuf(stdout, NULL, _IONBF, 0);
    workspace = malloc(sizeof *workspace);
    ASAN_POISON_MEMORY_REGION(workspace->bytes + sizeof(whole_state),
                              sizeof *workspace - sizeof(whole_state));
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t statuses[MAX_PIECES + 1] = {0}, again[MAX_PIECES + 1] = {0};
    if (size < OPTION_BYTES + PIECE_HEAD) return 0;
    play(data, size, 0xFF, statuses);
    if (data[0] & REPEAT) {
        play(data, size, 0, again);
        for (size_t i = 0; i < sizeof again; i++) ENSURE(!statuses[i] == !again[i]);
    }
    return 0;
}
