/* A bank holds the checker's dictionaries and a log of what made them: the policy, then each
 * accepted class. FORMAT and UNLOAD fill the spare bank, and commit by writing its mark. LOAD
 * commits with the checker's own last write. */
#include "store.h"

#include "layout.h"
#include "names.h"
#include "nvm.h"

#define BANK_BYTES (NVM_BANK_B - NVM_BANK_A)

/* An entry of the log is its kind, these two numbers, and its data. */
enum { LENGTH_AT = 1, USED_BEFORE_AT = 4, DATA_AT = 7 };
enum {
    END_OF_LOG = 0,
    POLICY,
    KEPT_CLASS,
    TRIED_CLASS /* accepted if the dictionaries have grown since, else the end of the log */
};

static ifv_workspace workspace;
static ifv_config config;
static address bank;  /* the one being worked on */
static address tail;  /* the end of its log */
static address input; /* its length is config.size[IFV_INPUT] */
static address input_end;

static inline __attribute__((always_inline)) address start_of(ifv_area area)
{
    if (area == IFV_INPUT)
        return input;
    if (area == IFV_STORE)
        return bank;
    return area == IFV_CONTRACTS ? (address)ROM_START : (address)NVM_SCRATCH;
}

inline __attribute__((always_inline))
uint8_t store_read(void *context, ifv_area area, uint32_t offset)
{
    (void)context;
    return nvm_read(start_of(area) + (address)offset);
}

static int write_area(void *context, ifv_area area, uint32_t offset, uint8_t byte)
{
    (void)context;
    /* The checker writes to no other area. */
    nvm_write((area == IFV_STORE ? bank : (address)NVM_SCRATCH) + (address)offset, byte);
    return 0;
}

static status_word word_for(ifv_status status)
{
    return status == IFV_OK ? SW_OK : (status_word)(SW_CHECKER | status);
}

static address next_entry(address entry)
{
    return entry + DATA_AT + nvm_number(entry + LENGTH_AT, ADDRESS_BYTES);
}

/* Makes the input, which lies at the tail, an entry. */
static void write_entry(uint8_t kind)
{
    nvm_put_address(tail + LENGTH_AT, (address)config.size[IFV_INPUT]);
    nvm_write(next_entry(tail), END_OF_LOG);
    nvm_write(tail, kind);
}

static void select_bank(address start)
{
    bank = start;
    tail = start + DICTIONARY_BYTES;
    config.size[IFV_STORE] = DICTIONARY_BYTES;
}

void store_mount(void)
{
    uint8_t mark = nvm_read(NVM_ACTIVE), kind;
    config.write = write_area;
    config.size[IFV_CONTRACTS] = contracts_size();
    config.size[IFV_SCRATCH] = NVM_BANK_A - NVM_SCRATCH;
    select_bank(mark == MARK_A ? NVM_BANK_A : NVM_BANK_B);
    if (mark != MARK_A && mark != MARK_B) {
        /* Never formatted: whatever the memory holds, the checker must not take it for a store. */
        config.size[IFV_STORE] = 0;
        return;
    }
    while ((kind = nvm_read(tail)) != END_OF_LOG) {
        if (kind == TRIED_CLASS) {
            address before = nvm_number(tail + USED_BEFORE_AT, ADDRESS_BYTES);
            nvm_write(tail, store_dictionary_bytes() > before ? KEPT_CLASS : END_OF_LOG);
        } else {
            tail = next_entry(tail);
        }
    }
}

void store_begin(uint8_t is_class)
{
    input = is_class ? tail + DATA_AT : (address)NVM_INBOX;
    /* A bank's last bytes stay free for the head of one more entry. */
    input_end = is_class ? bank + BANK_BYTES - DATA_AT : (address)NVM_SCRATCH;
    config.size[IFV_INPUT] = 0;
}

uint8_t store_append(uint8_t byte)
{
    address at = input + (address)config.size[IFV_INPUT];
    if (at >= input_end)
        return 0;
    config.size[IFV_INPUT]++;
    nvm_write(at, byte);
    return 1;
}

status_word store_load(void)
{
    ifv_status status;
    if (config.size[IFV_STORE]) {
        nvm_put_address(tail + USED_BEFORE_AT, store_dictionary_bytes());
        write_entry(TRIED_CLASS);
    }
    status = ifv_load(&workspace, &config);
    nvm_write(tail, status == IFV_OK ? KEPT_CLASS : END_OF_LOG);
    if (status == IFV_OK)
        tail = next_entry(tail);
    return word_for(status);
}

/* Makes a copy, at the tail, the input. It fits: it comes from the inbox or from a longer log. */
static void copy_to_tail(address from, address end)
{
    store_begin(1);
    while (from < end)
        store_append(nvm_read(from++));
}

/* Starts the spare bank from the data of a FORMAT command. */
static status_word start_spare(address from, address end)
{
    select_bank(NVM_BANK_A + NVM_BANK_B - bank);
    copy_to_tail(from, end);
    write_entry(POLICY);
    tail = next_entry(tail);
    input += 2;
    config.size[IFV_INPUT] -= 2;
    return word_for(ifv_format(&workspace, &config, (uint16_t)nvm_number(from, 2)));
}

/* Commits the spare bank if all went well, else goes back to the one in use. */
static status_word finish_spare(status_word word)
{
    if (word == SW_OK)
        nvm_write(NVM_ACTIVE, bank == NVM_BANK_A ? MARK_A : MARK_B);
    store_mount();
    return word;
}

status_word store_format(void)
{
    if (config.size[IFV_INPUT] < 2)
        return SW_WRONG_LENGTH;
    return finish_spare(start_spare(input, input + (address)config.size[IFV_INPUT]));
}

status_word store_unload(void)
{
    uint16_t name_length = (uint16_t)config.size[IFV_INPUT];
    address log = bank + DICTIONARY_BYTES, entry;
    uint8_t relations = UNRELATED;
    status_word word;
    if (tail == log || nvm_read(log) != POLICY)
        return SW_NOT_KEPT;
    for (entry = next_entry(log); entry < tail; entry = next_entry(entry))
        relations |= relation_to_name(entry + DATA_AT, name_length);
    if (relations != NAMED)
        return relations & NAMED ? SW_NOT_NOW : SW_NOT_FOUND;

    entry = next_entry(log);
    word = start_spare(log + DATA_AT, entry);
    for (; word == SW_OK && nvm_read(entry) != END_OF_LOG; entry = next_entry(entry)) {
        if (relation_to_name(entry + DATA_AT, name_length) != NAMED) {
            copy_to_tail(entry + DATA_AT, next_entry(entry));
            word = store_load();
        }
    }
    return finish_spare(word);
}

status_word store_verdict(void)
{
    return word_for(ifv_verdict(&workspace, &config));
}

const ifv_place *store_place(void)
{
    return &workspace.place;
}

address store_dictionary_bytes(void)
{
    return (address)ifv_store_used(&workspace, &config);
}

address store_log_bytes(void)
{
    return tail - bank - DICTIONARY_BYTES;
}
