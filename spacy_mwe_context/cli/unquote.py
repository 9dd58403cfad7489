"""For `project.yml`: runs a module as `python -m` does, with the quotes taken off its arguments.

A path in a command needs quotes, since it may have spaces. On Windows, Weasel leaves them on.
"""

import runpy
import sys
from argparse import REMAINDER, ArgumentParser
from collections.abc import Sequence


def unquoted(argument: str) -> str:
    is_quoted = len(argument) > 1 and argument[0] == argument[-1] == '"'
    return argument[1:-1] if is_quoted else argument


def run_module(module: str, arguments: Sequence[str]) -> None:
    sys.argv = [module, *map(unquoted, arguments)]
    runpy.run_module(module, run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("module")
    parser.add_argument("arguments", nargs=REMAINDER)
    run_module(**vars(parser.parse_args()))
