"""A program, whichever container it came in: its instructions, symbols and classes."""
