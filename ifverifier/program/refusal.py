"""How any stage gives up on a class or a method, so that the user is told which and why."""


class Unresolved(Exception):
    """Something that cannot be linked or analysed. The message completes "it is refused as"."""
