"""How much input is read before it is refused. For scale, Bouncy Castle unzips to 17 MB."""

MB = 1 << 20

CLASS_BYTES = 16 * MB
JAR_BYTES = 256 * MB
EXPANSION = 100  # a jar may unzip to this many times its size ...
EXPANSION_FLOOR = 32 * MB  # ... or to this much, whichever is more

# For all the inputs of one command together.
TOTAL_BYTES = 512 * MB
TOTAL_CLASS_BYTES = 128 * MB
ENTRIES = 200_000

PATH_LENGTH = 4096
FOLDER_DEPTH = 100
ANNOTATION_DEPTH = 32


def too_large(limit: int) -> str:
    return f"larger than the limit of {limit // MB} MB"
