"""python -m tfpasses"""

import argparse
import sys

from .compare import command


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m tfpasses", epilog="To rewrite or describe a model, run tfc-opt.")
    command.declare(parser.add_subparsers(required=True, metavar="COMMAND").add_parser(
        "compare", help="run two models in TensorFlow, and compare their outputs"))
    return command.run(parser.parse_args())


if __name__ == "__main__":
    sys.exit(main())
