"""The lattice of flows, and signatures over it. Nothing here knows of bytecode."""
