"""Compiles what the checker of load files trusts: the contracts and a floor, by tokens."""
