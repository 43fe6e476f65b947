"""Turns a solved program into findings and a summary, in words."""
