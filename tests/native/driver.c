/* Runs the checker for driver.py: `driver SITE_OFF`, with commands on standard input.
 *
 * A command is a letter, a number, and a block of bytes. Each answer is a block. Every area is
 * allocated at its exact size, so that a sanitiser sees the first byte past it. */
#define _XOPEN_SOURCE 700
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "ifverifier.h"

enum { BUCKETS = 64, SITES = 1024, CPU_SECONDS = 2 };

static ifv_config config;
static uint8_t *areas[4], reached[SITES];
static long writes_left = -1, site_off;

/* Called by the audit's copy of the checker where it is about to refuse. */
int ifv_site(int site, int is_first) {
    if (is_first) reached[site] = 1;
    return site != site_off;
}

static uint8_t read_byte(void *context, ifv_area area, uint32_t offset) {
    (void)context;
    return areas[area][offset];
}

static int write_byte(void *context, ifv_area area, uint32_t offset, uint8_t byte) {
    (void)context;
    if (area < IFV_STORE) abort();
    if (!writes_left) return 1;
    if (writes_left > 0) writes_left--;
    areas[area][offset] = byte;
    return 0;
}

static void set_area(uint32_t area, uint8_t *bytes, uint32_t size) {
    free(areas[area]);
    areas[area] = bytes;
    config.size[area] = size;
#ifndef IFV_SMALL /* A device reads through the callback. */
    config.memory[area] = bytes;
#endif
}

static void answer(const void *bytes, uint32_t size) {
    fwrite(&size, sizeof size, 1, stdout);
    fwrite(bytes, 1, size, stdout);
    fflush(stdout);
}

static void answer_status(const ifv_workspace *workspace, ifv_status status) {
    const ifv_place *at = &workspace->place;
    uint32_t words[] = {status, at->method, at->offset, at->constant, at->record, at->reason};
    answer(words, sizeof words);
}

int main(int count, char **arguments) {
    const struct rlimit limit = {CPU_SECONDS, CPU_SECONDS}, no_core = {0, 0};
    ifv_workspace *workspace = malloc(sizeof *workspace);
    uint32_t head[3];
    setrlimit(RLIMIT_CPU, &limit);
    setrlimit(RLIMIT_CORE, &no_core);
    site_off = count > 1 ? atol(arguments[1]) : -1;
    config.read = read_byte;
    config.write = write_byte;
    while (fread(head, sizeof head, 1, stdin)) {
        uint32_t number = head[1], size = head[2];
        uint8_t *bytes = malloc(size);
        if (fread(bytes, 1, size, stdin) != size) return 1;
        memset(workspace, 0xA5, sizeof *workspace); /* Nothing may be kept there between calls. */
        switch (head[0]) {
        case 'a': set_area(number, bytes, size); continue;
        case 'p': config.parents = bytes; continue;
        case 'd': memcpy(areas[IFV_STORE] + number, bytes, size); break;
        case 'w': writes_left = (int32_t)number; break;
#ifdef IFV_CAP
        case 'x': answer_status(workspace, ifv_delete(workspace, &config)); break;
        case 'n': {
            ifv_package_info info;
            uint8_t found = ifv_package(workspace, &config, (uint16_t)number, &info);
            answer(info.aid, found ? info.aid_length : 0);
            break;
        }
#endif
        case 'f': answer_status(workspace, ifv_format(workspace, &config, BUCKETS)); break;
        case 'v': answer_status(workspace, ifv_verdict(workspace, &config)); break;
        case 'l':
            config.loader = (uint8_t)number;
            answer_status(workspace, ifv_load(workspace, &config));
            break;
        case 'i': answer(areas[IFV_STORE], ifv_store_used(workspace, &config)); break;
        case 'r': answer(reached, sizeof reached); break;
        default: return 1;
        }
        free(bytes);
    }
    free(workspace);
    return 0;
}
