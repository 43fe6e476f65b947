/* The loader: answers ISO 7816-4 command APDUs, one a frame. docs/devices.md lists them.
 * There is no buffer: a command's data goes to free storage as it arrives. */
#include "board.h"
#include "link.h"
#include "store.h"

#define ANSWER_TO_RESET 0x3B00

enum { CLA = 0x80, CLA_MORE = 0x10 };
enum {
    FORMAT = 0xE0,
    UNLOAD = 0xE4,
    LOAD = 0xE8,
    VERDICT = 0xF2,
    GET_PLACE = 0xF4,
    GET_USAGE = 0xF6,
    GET_REASON = 0xF8,
    NOTHING = 0
};

/* What the last command allows to follow: its own next block, or the questions on a rejection. */
static uint8_t expected;
static uint16_t next_block;

static uint8_t takes_data(uint8_t ins)
{
    return ins == FORMAT || ins == UNLOAD || ins == LOAD;
}

static uint8_t asks_why(uint8_t ins)
{
    return ins == GET_PLACE || ins == GET_REASON;
}

static status_word check_header(uint8_t cla, uint8_t ins, uint16_t block)
{
    if (cla != CLA && (cla != (CLA | CLA_MORE) || !takes_data(ins)))
        return SW_WRONG_CLA;
    if (!takes_data(ins) && ins != VERDICT && !asks_why(ins) && ins != GET_USAGE)
        return SW_WRONG_INS;
    if (block && (!takes_data(ins) || ins != expected || block != next_block))
        return SW_WRONG_BLOCK;
    if (asks_why(ins) && expected != GET_PLACE)
        return SW_NOT_FOUND;
    return SW_OK;
}

/* Reads the rest of a frame, from Lc on. Keeps the data if all is well so far. */
static status_word receive_body(uint8_t ins, status_word word)
{
    int byte = link_get();
    uint8_t left = (uint8_t)byte;
    if (byte == END_OF_FRAME)
        return takes_data(ins) ? SW_WRONG_LENGTH : word;
    if (left && word == SW_OK && !takes_data(ins))
        word = SW_WRONG_LENGTH;
    while ((byte = link_get()) != END_OF_FRAME) {
        if (!left) {
            word = SW_WRONG_LENGTH;
            continue;
        }
        left--;
        if (word == SW_OK && !store_append((uint8_t)byte))
            word = SW_NO_ROOM;
    }
    return left ? SW_WRONG_LENGTH : word;
}

/* Reads one command. Returns its INS if it is to be carried out now, else the status word. */
static uint16_t receive(void)
{
    uint8_t header[4], count = 0, ins;
    uint16_t block;
    status_word word;
    while (count < sizeof header) {
        int byte = link_get();
        if (byte != END_OF_FRAME) {
            header[count++] = (uint8_t)byte;
        } else if (count) {
            expected = NOTHING;
            return SW_WRONG_LENGTH;
        }
    }
    ins = header[1];
    block = (uint16_t)((uint16_t)header[2] << 8 | header[3]);
    word = check_header(header[0], ins, block);
    expected = NOTHING;
    if (!block)
        store_begin(ins == LOAD);
    word = receive_body(ins, word);
    if (word != SW_OK)
        return word;
    if (header[0] == CLA)
        return ins;
    expected = ins;
    next_block = block + 1;
    return SW_OK;
}

static status_word carry_out(uint8_t ins)
{
    const ifv_place *place = store_place();
    switch (ins) {
    case FORMAT:
        return store_format();
    case UNLOAD:
        return store_unload();
    case LOAD:
        return store_load();
    case VERDICT:
        return store_verdict();
    case GET_REASON:
        link_put(place->reason, 1);
        expected = GET_PLACE;
        return SW_OK;
    case GET_PLACE:
        link_put(place->method, 2);
        link_put(place->offset, 2);
        link_put(place->constant, 2);
        link_put(place->record, 4);
        return SW_OK;
    default:
        link_put(store_dictionary_bytes(), 4);
        link_put(store_log_bytes(), 4);
        return SW_OK;
    }
}

BOARD_MAIN int main(void)
{
    status_word word = ANSWER_TO_RESET;
    board_start();
    store_mount();
    for (;;) {
        link_put(word, 2);
        link_end_frame();
        word = receive();
        if (word <= UINT8_MAX)
            word = carry_out((uint8_t)word);
        if ((word & 0xFF00u) == SW_CHECKER)
            expected = GET_PLACE;
    }
}
