"""`zadan serve`"""

import json
import sys

import click

from zadan.cli.console import Exit
from zadan.cli.options import override_options
from zadan.game.profile import Overrides
from zadan.oracle.server import serve


@click.command(short_help="Be the reference engine, on standard input and output.")
@override_options
@click.option("--json", is_flag=True, expose_value=False, help="No effect: each answer is JSON.")
def command(overrides: Overrides) -> Exit:
    """Be the reference engine: answer each line of standard input with one line.

    \b
    Example:
      echo '{"id": 1, "zadan": 1, "players": 3}' | zadan serve
    """
    for answer in serve(sys.stdin.buffer, overrides):
        print(json.dumps(answer), flush=True)
    return Exit.HOLDS
