/* The platform contracts, in the same ROM as the code. */
    .section .progmem.contracts, "a"
    .global contracts_start, contracts_end
contracts_start:
#ifdef CONTRACTS_FILE
    .incbin CONTRACTS_FILE
#endif
contracts_end:
    .balign 2
