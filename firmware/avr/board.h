/* An ATmega128 at 8 MHz with byte-wide memory on its ports: address on A, C and B (low to high),
 * data on D, /OE on PE2, /WE on PE3. The link is USART0. */
#ifndef BOARD_H
#define BOARD_H

#include <avr/cpufunc.h>
#include <avr/io.h>
#include <avr/pgmspace.h>
#include <stdint.h>

#include "layout.h"

/* main never returns, so it need not save registers. */
#define BOARD_MAIN __attribute__((OS_main, used))
#define ALWAYS_INLINE static inline __attribute__((always_inline))

#define NOT_OUTPUT_ENABLE _BV(PE2)
#define NOT_WRITE_ENABLE _BV(PE3)
#define CLOCK_HZ 8000000ul

#if NVM_BYTES > 0x10000
__extension__ typedef __uint24 address;
#else
typedef uint16_t address;
#endif

extern const uint8_t contracts_bytes[];

static inline void board_start(void)
{
    PORTE = NOT_WRITE_ENABLE;
    DDRE = NOT_WRITE_ENABLE | NOT_OUTPUT_ENABLE;
    DDRA = 0xFF;
    DDRB = 0xFF;
    DDRC = 0xFF;
    UBRR0L = (CLOCK_HZ / 8 / LINE_BAUD + 1) / 2 - 1;
    UCSR0B = _BV(RXEN0) | _BV(TXEN0);
}

static inline uint8_t serial_get(void)
{
    loop_until_bit_is_set(UCSR0A, RXC0);
    return UDR0;
}

static inline void serial_put(uint8_t byte)
{
    loop_until_bit_is_set(UCSR0A, UDRE0);
    UDR0 = byte;
}

ALWAYS_INLINE void nvm_select(address at)
{
    /* Cheaper than shifts, which avr-gcc copies through spare registers. */
    __asm__ volatile("out %i1, %A0\n out %i2, %B0" : : "r"(at), "n"(&PORTA), "n"(&PORTC));
#if NVM_BYTES > 0x10000
    __asm__ volatile("out %i1, %C0" : : "r"(at), "n"(&PORTB));
#endif
}

ALWAYS_INLINE uint8_t nvm_read(address at)
{
    uint8_t byte;
    nvm_select(at);
    _NOP(); /* the memory's access time */
    _NOP(); /* the port's synchroniser */
    /* Left to itself, avr-gcc may spend a pointer register on the port's address. */
    __asm__ volatile("in %0, %i1" : "=r"(byte) : "n"(&PIND));
    return byte;
}

static inline void nvm_write(address at, uint8_t byte)
{
    nvm_select(at);
    PORTE |= NOT_OUTPUT_ENABLE;
    PORTD = byte;
    DDRD = 0xFF;
    PORTE &= (uint8_t)~NOT_WRITE_ENABLE;
    PORTE |= NOT_WRITE_ENABLE;
    DDRD = 0;
    PORTE &= (uint8_t)~NOT_OUTPUT_ENABLE;
}

/* The linker script puts such data in the first 64 KB. */
ALWAYS_INLINE uint8_t flash_read(const uint8_t *at)
{
    return pgm_read_byte(at);
}

static inline uint32_t contracts_size(void)
{
    return __extension__ pgm_get_far_address(contracts_bytes);
}

#endif
