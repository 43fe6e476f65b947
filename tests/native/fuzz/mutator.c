/* Mutates one piece and keeps the others whole. Blind changes mostly break a class's container, so
 * most changes go to its certificate or to one method's code. */
#include <stdlib.h>
#include <string.h>

#include "input.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

enum { MAX_PIECE_BYTES = 0xFFFF, GROWTH = 16 };

typedef struct {
    size_t start, size;
} span;

static size_t below(size_t bound) {
    return (size_t)rand() % bound;
}

static size_t number(const uint8_t *at, size_t bytes) {
    size_t value = 0;
    while (bytes--) value = value << 8 | *at++;
    return value;
}

static void set_number(uint8_t *at, size_t bytes, size_t value) {
    for (; bytes--; value >>= 8) at[bytes] = (uint8_t)value;
}

/* The prover appends its attribute, so the length before it reaches to the end of the class. */
static span find_certificate(const uint8_t *class, size_t size) {
    for (size_t at = 4; at < size; at++) {
        if (number(class + at - 4, 4) == size - at) return (span){at, size - at};
    }
    return (span){0, size};
}

#ifdef IFV_CAP
/* Any one component, and the methods more often than the others. */
static span find_code(const uint8_t *class, size_t size) {
    span chosen = {0, size};
    for (size_t at = 3, seen = 0, length; at < size; at += length + 3) {
        size_t weight = class[at - 3] == 7 ? 6 : 1;
        length = number(class + at - 2, 2);
        if (length && length <= size - at && below(seen += weight) < weight)
            chosen = (span){at, length};
    }
    return chosen;
}
#else
/* Any one of the places that look like a Code attribute: its bounds, code and handlers. */
static span find_code(const uint8_t *class, size_t size) {
    span chosen = {0, size};
    for (size_t at = 4, seen = 0; at + 12 < size; at++) {
        size_t length = number(class + at - 4, 4), code = number(class + at + 4, 4), end;
        if (!code || code + 12 > length || length > size - at) continue;
        end = 10 + code + 8 * number(class + at + 8 + code, 2);
        if (end < length && !below(++seen)) chosen = (span){at, end};
    }
    return chosen;
}
#endif

static void overwrite(uint8_t *data, span where) {
    uint8_t *at = data + where.start + below(where.size);
    size_t left = (size_t)(data + where.start + where.size - at), run = left < 8 ? left : 8;
    switch (below(5)) {
    case 0: *at ^= (uint8_t)(1 << below(8)); break;
    case 1: *at = (uint8_t)(*at + below(9) - 4); break;
    case 2: *at = (uint8_t)below(256); break;
    case 3: *at = data[where.start + below(where.size)]; break;
    default: LLVMFuzzerMutate(at, run, run);
    }
}

/* Adds to a section's length, which keeps its width. Returns where the section's contents start. */
static size_t resize_section(uint8_t *class, size_t size, size_t at, size_t change) {
    size_t width = 0, length = 0;
    do length = length << 7 | (class[at + width] & 0x7F);
    while (class[at + width++] & 0x80 && width < 3 && at + width < size);
    length += change;
    for (size_t i = width; i--; length >>= 7)
        class[at + i] = (uint8_t)((length & 0x7F) | (i + 1 < width ? 0x80 : 0));
    return at + width;
}

/* Inserts or deletes bytes in a certificate, and mends its length, that of its first section, and
 * those of the two blocks that follow that section's first byte. */
static size_t resize_certificate(uint8_t *class, size_t size, span where) {
    size_t at = where.start + below(where.size), block;
    size_t added = below(2) ? 1 + below(3) : 0, removed = !added;
    block = resize_section(class, size, where.start + 2, added - removed) + 1;
    memmove(class + at + added, class + at + removed, size - at - removed);
    for (size_t i = 0; i < added; i++) class[at + i] = (uint8_t)below(below(2) ? 16 : 256);
    for (int blocks = 2; blocks-- && block + 2 <= at;) {
        size_t length = number(class + block, 2);
        if (at < block + 2 + length) set_number(class + block, 2, length + added - removed);
        block += 2 + length;
    }
    set_number(class + where.start - 4, 4, where.size + added - removed);
#ifdef IFV_CAP /* Its component's size comes before the magic number and that length. */
    if (where.start > 9) set_number(class + where.start - 10, 2, where.size + 8 + added - removed);
#endif
    return size + added - removed;
}

static void mutate_bytes(piece *target) {
    static uint8_t bytes[MAX_PIECE_BYTES + GROWTH];
    size_t size = target->size, choice = below(16);
    span certificate = find_certificate(memcpy(bytes, target->data, size), size);
    if (choice < 2 || !size) size = LLVMFuzzerMutate(bytes, size, size + GROWTH);
    else if (choice < 4) overwrite(bytes, (span){0, size});
    else if (choice < 6 && certificate.start && certificate.size > 2)
        size = resize_certificate(bytes, size, certificate);
    else overwrite(bytes, choice < 12 ? certificate : find_code(bytes, size));
    target->data = bytes;
    target->size = size < MAX_PIECE_BYTES ? size : MAX_PIECE_BYTES;
}

/* Pieces that do not fit are left off. */
static size_t join(uint8_t *out, size_t max_size, const piece *pieces, size_t count) {
    uint8_t *joined = malloc(max_size);
    size_t at = OPTION_BYTES;
    for (; count-- && at + PIECE_HEAD + pieces->size <= max_size; pieces++) {
        joined[at] = pieces->loader;
        set_number(joined + at + 1, 2, pieces->size);
        memcpy(joined + at + PIECE_HEAD, pieces->data, pieces->size);
        at += PIECE_HEAD + pieces->size;
    }
    memcpy(out + OPTION_BYTES, joined + OPTION_BYTES, at - OPTION_BYTES);
    free(joined);
    return at;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    piece pieces[MAX_PIECES + 1], *class, *other, held;
    size_t count = split(data, size, pieces);
    if (count < 2 || size > max_size) return LLVMFuzzerMutate(data, size, max_size);
    srand(seed);
    class = &pieces[1 + below(count - 1)];
    other = &pieces[1 + below(count - 1)];
    switch (below(40)) {
    case 0: data[0] = (uint8_t)below(16), data[1] = (uint8_t)below(256); break;
    case 1: class->loader = (uint8_t)below(4); break;
    case 2: held = *class, *class = *other, *other = held; break;
    case 3: *class = pieces[--count]; break;
    case 4: pieces[count] = *class, pieces[count++].loader = (uint8_t)below(4); break;
    case 5:
    case 6: mutate_bytes(&pieces[0]); break;
    default: mutate_bytes(class);
    }
    return join(data, max_size, pieces, count);
}

/* The first input, with one class of the second put somewhere after its policy. */
size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
                                 size_t second_size, uint8_t *out, size_t max_size, unsigned seed) {
    piece pieces[MAX_PIECES + 1], others[MAX_PIECES];
    size_t count = split(first, first_size, pieces), at;
    size_t other_count = split(second, second_size, others);
    if (!count || other_count < 2 || max_size < OPTION_BYTES) return 0;
    srand(seed);
    at = 1 + below(count);
    memmove(pieces + at + 1, pieces + at, (count - at) * sizeof *pieces);
    pieces[at] = others[1 + below(other_count - 1)];
    memcpy(out, first, OPTION_BYTES);
    return join(out, max_size, pieces, count + 1);
}
