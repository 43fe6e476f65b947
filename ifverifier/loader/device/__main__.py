"""Writes the platform contracts for a firmware's ROM to standard output."""

import argparse
import sys

from ifverifier.images.images import contracts_image
from ifverifier.platform import SETS

parser = argparse.ArgumentParser(prog="python -m ifverifier.loader.device", description=__doc__)
parser.add_argument("sets", nargs="+", choices=SETS, help="core is always included")
chosen = {"core", *parser.parse_args().sets}
sys.stdout.buffer.write(contracts_image(tuple(name for name in SETS if name in chosen)))
