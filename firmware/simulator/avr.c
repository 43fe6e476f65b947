/* The board of ../avr/board.h, in simavr. */
#include <simavr/sim_avr.h>
#include <simavr/sim_core.h>
#include <stdlib.h>
#include <string.h>

#include "parts.h"

/* The ATmega128's registers, as data addresses. */
enum {
    PORTE = 0x23,
    UBRR0L = 0x29,
    UCSR0B = 0x2A,
    UCSR0A = 0x2B,
    UDR0 = 0x2C,
    PIND = 0x30,
    DDRD = 0x31,
    PORTD = 0x32,
    PORTC = 0x35,
    PORTB = 0x38,
    PORTA = 0x3B,
    RAM_START = 0x100
};
enum { RXC = 0x80, UDRE = 0x20, RXEN_TXEN = 0x18, NOT_OUTPUT_ENABLE = 4, NOT_WRITE_ENABLE = 8 };

static uint32_t address_lines(const avr_t *avr)
{
    return avr->data[PORTA] | (uint32_t)avr->data[PORTC] << 8 | (uint32_t)avr->data[PORTB] << 16;
}

/* A start bit, eight of data and a stop bit. */
static uint32_t cycles_a_byte(const avr_t *avr)
{
    return 10 * 16 * (avr->data[UBRR0L] + 1u);
}

/* The terminal sends a frame without a pause. Firmware that is early would poll until the byte is
 * there, and that time is added and not run. The USART holds three bytes, and loses a fourth. */
static void wait_for_byte(const avr_t *avr, board *self)
{
    uint64_t now = avr->cycle + self->waited;
    self->arrived += cycles_a_byte(avr);
    if (now < self->arrived)
        self->waited += self->arrived - now;
    else if (self->input_left > 3 && now > self->arrived + 2 * cycles_a_byte(avr))
        board_stop(self, BOARD_CRASHED);
}

static uint8_t read_register(avr_t *avr, avr_io_addr_t address, void *self)
{
    if (address == PIND) {
        if (avr->data[PORTE] & NOT_OUTPUT_ENABLE || avr->data[DDRD])
            board_stop(self, BOARD_CRASHED);
        return bus_read(self, address_lines(avr));
    }
    if ((avr->data[UCSR0B] & RXEN_TXEN) != RXEN_TXEN)
        board_stop(self, BOARD_CRASHED);
    if (address == UDR0) {
        wait_for_byte(avr, self);
        return serial_take(self);
    }
    return serial_poll(self) ? UDRE | RXC : UDRE;
}

static void write_register(avr_t *avr, avr_io_addr_t address, uint8_t value, void *self)
{
    if (address == UDR0) {
        ((board *)self)->waited += cycles_a_byte(avr);
        serial_give(self, value);
    } else if (value & ~avr->data[PORTE] & NOT_WRITE_ENABLE && avr->data[DDRD] == 0xFF) {
        /* The memory takes a byte as /WE rises, if the processor drives the data lines. */
        bus_write(self, address_lines(avr), avr->data[PORTD]);
    }
    avr->data[address] = value;
}

/* Takes the ports and the USART from simavr's own models, which follow each pin and each bit. */
static void wire(avr_t *avr, board *self)
{
    for (int address = PORTE; address <= PORTA; address++) {
        int index = AVR_DATA_TO_IO(address);
        int read = address == PIND || address == UCSR0A || address == UDR0;
        int written = address == PORTE || address == UDR0;
        avr->io[index].irq = NULL;
        avr->io[index].r.c = read ? read_register : NULL;
        avr->io[index].w.c = written ? write_register : NULL;
        avr->io[index].r.param = avr->io[index].w.param = self;
    }
}

static void log_nothing(avr_t *avr, const int level, const char *format, va_list arguments)
{
    (void)avr, (void)level, (void)format, (void)arguments;
}

int board_open(board *self, const uint8_t *flash, uint32_t flash_bytes)
{
    avr_global_logger_set(log_nothing);
    avr_t *avr = self->processor = avr_make_mcu_by_name("atmega128");
    if (!avr || avr_init(avr) || flash_bytes > avr->flashend + 1)
        return 1;
    memcpy(avr->flash, flash, flash_bytes);
    wire(avr, self);
    return self->ram_bytes != avr->ramend + 1u - RAM_START;
}

void board_reset(board *self)
{
    avr_t *avr = self->processor;
    avr_reset(avr);
    memset(avr->data + PORTE, 0, PORTA + 1 - PORTE);
}

void board_run(board *self, uint64_t until)
{
    avr_t *avr = self->processor;
    memcpy(avr->data + RAM_START, self->ram, self->ram_bytes);
    avr->cycle = self->clock;
    while (self->state == BOARD_BUSY && avr->cycle < until) {
        avr->pc = avr_run_one(avr);
        if (avr->state != cpu_Running)
            board_stop(self, BOARD_CRASHED);
    }
    self->clock = avr->cycle;
    memcpy(self->ram, avr->data + RAM_START, self->ram_bytes);
}

void board_close(board *self)
{
    avr_terminate(self->processor);
    free(self->processor);
}
