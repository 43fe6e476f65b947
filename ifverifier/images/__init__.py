"""Compiles what the checker trusts: the contracts, a store's floor, and the C tables."""
