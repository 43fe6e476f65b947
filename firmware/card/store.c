/* The checker's store says how many of the load files count. So a load commits with the checker's
 * own last write, and until then its file lies in free space.
 *
 * A deletion commits in the checker too. It leaves a gap among the files, which is then moved to
 * their end. A journal says how far it has come. */
#include "store.h"

#include "layout.h"

#define APART static __attribute__((noinline))

#define LAST_BYTE ((address)(NVM_BYTES - 1))
#define BUCKETS_BYTES 2
/* An input never reaches the place of the store's header, lest it be taken for one. */
#define HEADER_ROOM 64

extern const uint8_t contracts_start[], contracts_end[];

static ifv_workspace workspace;
static ifv_config config;
static address files_end;
static address input;                /* its length is config.size[IFV_INPUT] */
static address free_start, free_end; /* between the scratch area and the store */

static inline __attribute__((always_inline)) address place_of(ifv_area area, address offset)
{
    if (area == IFV_STORE)
        return LAST_BYTE - offset;
    return input + offset + (area == IFV_INPUT ? 0 : (address)config.size[IFV_INPUT]);
}

inline __attribute__((always_inline))
uint8_t store_read(void *context, ifv_area area, uint32_t offset)
{
    (void)context;
    if (area == IFV_CONTRACTS)
        return flash_read(contracts_start + (address)offset);
    return nvm_read(place_of(area, (address)offset));
}

/* The scratch area and the store grow towards each other. A write fails where they would meet. */
static int write_area(void *context, ifv_area area, uint32_t offset, uint8_t byte)
{
    address at = place_of(area, (address)offset);
    (void)context;
    if (area == IFV_STORE ? at < free_start : at >= free_end)
        return 1;
    if (area == IFV_STORE && at < free_end)
        free_end = at;
    if (area != IFV_STORE && at >= free_start)
        free_start = at + 1;
    nvm_write(at, byte);
    return 0;
}

/* Lets the checker write from this address on. */
static void give_checker(address start)
{
    free_start = start;
    config.size[IFV_STORE] = config.size[IFV_SCRATCH] = (address)(LAST_BYTE - start + 1);
}

static void write_number(address at, uint16_t number)
{
    nvm_write(at, (uint8_t)(number >> 8));
    nvm_write(at + 1, (uint8_t)number);
}

static status_word word_for(ifv_status status)
{
    if (status == IFV_FULL || status == IFV_WRITE_FAILED)
        return SW_NO_ROOM;
    if (status == IFV_IN_USE)
        return SW_NOT_NOW;
    return status == IFV_OK ? SW_OK : (status_word)(SW_CHECKER | status);
}

APART uint16_t count_packages(void)
{
    ifv_package_info package;
    uint16_t count = 0;
    while (ifv_package(&workspace, &config, count, &package))
        count++;
    return count;
}

/* Each step fills the gap with the bytes after it, which stay whole until the step is noted. So a
 * step can be made again. Whatever a torn selector holds, it selects this step or the next. */
static void close_gap(void)
{
    uint16_t size = read_number(NVM_GAP_SIZE);
    address end = read_number(NVM_OLD_END) - size;
    uint8_t selector = nvm_read(NVM_SELECTOR) & 1;
    address at = read_number(NVM_GAP_STARTS + 2u * selector);
    while (at < end) {
        for (uint16_t left = size; left && at < end; left--, at++)
            nvm_write(at, nvm_read(at + size));
        selector ^= 1;
        write_number(NVM_GAP_STARTS + 2u * selector, at);
        nvm_write(NVM_SELECTOR, selector);
    }
}

void store_mount(void)
{
    uint16_t used, packages;
    config.write = write_area;
    config.size[IFV_CONTRACTS] = (uint16_t)(contracts_end - contracts_start);
    give_checker(NVM_FILES);
    used = store_dictionary_bytes();
    packages = count_packages();
    if (used && nvm_read(NVM_DELETING)) {
        if (packages < read_number(NVM_PACKAGES))
            close_gap();
        nvm_write(NVM_DELETING, 0);
    }
    for (files_end = NVM_FILES; packages--;)
        files_end = file_after(files_end);
    free_end = LAST_BYTE - (used ? used : HEADER_ROOM) + 1;
}

address store_files_end(void)
{
    return files_end;
}

address store_find(const aid *package)
{
    for (address file = NVM_FILES; file < files_end; file = file_after(file)) {
        if (aid_is(file_aid(file), package))
            return file;
    }
    return 0;
}

void store_begin(void)
{
    free_start = input = files_end + LENGTH_BYTES;
}

uint16_t store_received(void)
{
    return (uint16_t)(free_start - input);
}

uint16_t store_room(void)
{
    return free_start < free_end ? (uint16_t)(free_end - free_start) : 0;
}

void store_append(uint8_t byte)
{
    nvm_write(free_start++, byte);
}

void store_name(const aid *package)
{
    nvm_write(NVM_AID, package->length);
    for (uint8_t i = 0; i < package->length; i++)
        nvm_write(NVM_AID + 1u + i, package->bytes[i]);
}

static void begin_check(void)
{
    config.size[IFV_INPUT] = store_received();
    give_checker(free_start);
}

/* After a rejection the checker is not called again, since its workspace says what was wrong. */
static status_word end_check(ifv_status status, address old_free_end)
{
    give_checker(files_end);
    free_end = old_free_end;
    if (status == IFV_OK)
        store_mount();
    return word_for(status);
}

status_word store_format(void)
{
    uint16_t buckets = read_number(input);
    address old_free_end = free_end;
    if (store_received() < BUCKETS_BYTES)
        return SW_WRONG_LENGTH;
    nvm_write(NVM_DELETING, 0);
    input += BUCKETS_BYTES;
    begin_check();
    return end_check(ifv_format(&workspace, &config, buckets), old_free_end);
}

/* A file with no AID is left to the checker, which rejects it and says why. */
static uint8_t is_other_package(address file)
{
    address own = file_aid(file);
    for (uint8_t i = 0; own && i <= nvm_read(NVM_AID); i++) {
        if (nvm_read(own + i) != nvm_read(NVM_AID + i))
            return 1;
    }
    return 0;
}

status_word store_load(void)
{
    address old_free_end = free_end;
    if (free_start > free_end) /* Not even the length fits. */
        return SW_NO_ROOM;
    write_number(files_end, store_received());
    if (is_other_package(files_end))
        return SW_WRONG_DATA;
    /* The VM has no use for the certificate, so the next file may overwrite it. */
    write_number(files_end, file_code_length(files_end));
    begin_check();
    return end_check(ifv_load(&workspace, &config), old_free_end);
}

status_word store_delete(address file)
{
    address own = file_aid(file);
    ifv_status status;
    write_number(NVM_PACKAGES, count_packages());
    write_number(NVM_GAP_SIZE, (uint16_t)(file_after(file) - file));
    write_number(NVM_OLD_END, (uint16_t)files_end);
    write_number(NVM_GAP_STARTS, (uint16_t)file);
    nvm_write(NVM_SELECTOR, 0);
    nvm_write(NVM_DELETING, 1);
    input = own + 1;
    config.size[IFV_INPUT] = nvm_read(own);
    give_checker(files_end);
    status = ifv_delete(&workspace, &config);
    store_mount();
    return word_for(status);
}

status_word store_verdict(void)
{
    return word_for(ifv_verdict(&workspace, &config));
}

status_word store_state(void)
{
    return store_dictionary_bytes() ? SW_OK : SW_CHECKER | IFV_BAD_STORE;
}

const ifv_place *store_place(void)
{
    return &workspace.place;
}

uint16_t store_dictionary_bytes(void)
{
    return (uint16_t)ifv_store_used(&workspace, &config);
}
