/* The least that a port of the checker needs: four areas, two callbacks and a workspace.
 *
 *   minimal CONTRACTS POLICY CLASS...
 *
 * loads the classes in order, and exits with 0 if they may run. Here the areas are in RAM.
 */
#include <stdio.h>

#include "ifverifier.h"

#define AREA_BYTES 0x40000ul
#define BUCKETS (AREA_BYTES / 128)

static uint8_t areas[4][AREA_BYTES];
static ifv_workspace workspace;
static ifv_config config;

static uint8_t read_byte(void *context, ifv_area area, uint32_t offset)
{
    (void)context;
    return areas[area][offset];
}

static int write_byte(void *context, ifv_area area, uint32_t offset, uint8_t byte)
{
    (void)context;
    areas[area][offset] = byte;
    return 0;
}

/* Returns 0 if the whole file is now the area. */
static int fill(ifv_area area, const char *path)
{
    FILE *file = fopen(path, "rb");
    int failed = !file;
    if (file) {
        config.size[area] = (uint32_t)fread(areas[area], 1, AREA_BYTES, file);
        failed = !feof(file);
        fclose(file);
    }
    if (failed)
        fprintf(stderr, "%s: cannot be read, or is too large\n", path);
    return failed;
}

int main(int count, char **paths)
{
    ifv_status status;
    if (count < 3) {
        fputs("usage: minimal CONTRACTS POLICY CLASS...\n", stderr);
        return 2;
    }
    config.read = read_byte;
    config.write = write_byte;
    config.size[IFV_STORE] = config.size[IFV_SCRATCH] = AREA_BYTES;
    if (fill(IFV_CONTRACTS, paths[1]) || fill(IFV_INPUT, paths[2]))
        return 2;

    /* Once in a device's life. The input is the policy. */
    status = ifv_format(&workspace, &config, BUCKETS);

    for (int i = 3; i < count && status == IFV_OK; i++) {
        if (fill(IFV_INPUT, paths[i]))
            return 2;
        status = ifv_load(&workspace, &config);
        printf("%s: %d\n", paths[i], (int)status);
    }

    /* Before any of them runs. */
    if (status == IFV_OK)
        status = ifv_verdict(&workspace, &config);
    printf("verdict: %d\n", (int)status);
    return status != IFV_OK;
}
