"""Finds what each call may run."""
