"""The flow analysis as the prover runs it. `plugin.py` ties it to the solver.

Each rule computes the least that the checker will accept, and docs/rules.md says why it is sound.
"""
