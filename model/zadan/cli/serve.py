"""`zadan serve`"""

import json
import sys
from random import Random, SystemRandom

import click

from zadan.cli.console import Exit
from zadan.cli.options import override_options
from zadan.game.profile import Overrides
from zadan.oracle.server import ReferenceEngine, serve


@click.command(short_help="Be the reference engine, on standard input and output.")
@override_options
@click.option("--deals", is_flag=True, help="Shuffle, and give the draws in the answers.")
@click.option("--seed", type=int, help="With --deals: the same cards in every run.")
@click.option("--json", is_flag=True, expose_value=False, help="No effect: each answer is JSON.")
def command(overrides: Overrides, deals: bool, seed: int | None) -> Exit:
    """Be the reference engine: answer each line of standard input with one line.

    It lists the features tables, openings and any-seat.

    \b
    Example:
      echo '{"id": 1, "zadan": 1, "players": 3}' | zadan serve
    """
    if seed is not None and not deals:
        raise click.UsageError("--seed needs --deals: without it, the requests name the cards.")
    chance = (SystemRandom() if seed is None else Random(seed)) if deals else None
    for answer in serve(sys.stdin.buffer, ReferenceEngine(overrides, chance)):
        print(json.dumps(answer), flush=True)
    return Exit.HOLDS
