"""A card that runs one command on one path, and the search for commands to give it."""
