"""Puts the simulated card behind PC/SC, so that a stock loader can install into it."""

PORT = 35963
"""Where the virtual reader of the vsmartcard project waits for a card."""
