"""Facts that hold on every run, each of which takes a false alarm from the flow analysis."""
