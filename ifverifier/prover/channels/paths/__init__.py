"""An abstract interpreter: all that a command may do, in a given state of a few cells."""
