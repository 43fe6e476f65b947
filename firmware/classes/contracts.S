/* The platform contracts, which each linker script puts in the ROM. */
    .section .contracts, "a"
#ifdef CONTRACTS_FILE
    .incbin CONTRACTS_FILE
#endif
