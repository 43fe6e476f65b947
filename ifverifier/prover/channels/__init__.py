"""How much the releases can give away, and which applets can signal to each other.

Upper bounds come from `paths`, which runs every path of a command at once. Scenarios come from
`model`, a card that runs one path. No certificate rests on either.
"""
