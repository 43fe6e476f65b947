"""Java Card's CAP files and load files: bytes to classes and back. Knows nothing of flows."""
