/* load FILE: the host's checker with nothing around it, for callgrind. The file is blocks, each
 * four bytes of length and its data: the contracts, the floor, and then what to load. It prints
 * the first status that is not IFV_OK, or else the verdict. */
#include <stdio.h>
#include <stdlib.h>

#include "ifverifier.h"

static ifv_workspace workspace;
static ifv_config config;

static void map(ifv_area area, uint32_t size) {
    free((void *)config.memory[area]);
    config.memory[area] = calloc(1, size + 1);
    config.size[area] = size;
}

static int read_block(FILE *file, ifv_area area) {
    uint8_t head[4];
    if (fread(head, 1, 4, file) != 4) return 0;
    map(area, (uint32_t)head[0] << 24 | (uint32_t)head[1] << 16 | head[2] << 8 | head[3]);
    return fread((void *)config.memory[area], 1, config.size[area], file) == config.size[area];
}

int main(int count, char **arguments) {
    FILE *file = count == 2 ? fopen(arguments[1], "rb") : NULL;
    ifv_status status;
    if (!file || !read_block(file, IFV_CONTRACTS) || !read_block(file, IFV_INPUT)) return 2;
    map(IFV_STORE, 1 << 26);
    map(IFV_SCRATCH, IFV_SCRATCH_BYTES(1 << 16));
    status = ifv_format(&workspace, &config, 1 << 15);
    while (status == IFV_OK && read_block(file, IFV_INPUT)) status = ifv_load(&workspace, &config);
    printf("%d\n", status == IFV_OK ? ifv_verdict(&workspace, &config) : status);
    return 0;
}
