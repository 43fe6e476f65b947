"""Runs an analysis to its fixpoint."""
