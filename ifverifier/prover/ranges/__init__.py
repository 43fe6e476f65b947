"""Finds the marks that take false alarms from the flow analysis, and the proof that they are right.

`numbers` finds what holds of every value, `buffers` which cells may hold a secret, and `marking`
runs that and the flow analysis in turn. `demands` then picks what the checker needs to be told.
"""
