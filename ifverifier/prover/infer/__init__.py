"""Searches for what the policy leaves open, by solving the program again."""
