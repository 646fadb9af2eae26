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
@click.option("--auto-deal", is_flag=True, help="As --deals, and deal each round unasked.")
@click.option("--own-first", is_flag=True, help="Choose who starts, whatever a header says.")
@click.option("--seed", type=int, help="With --deals or --auto-deal: the same cards in every run.")
def command(
    overrides: Overrides, deals: bool, auto_deal: bool, own_first: bool, seed: int | None
) -> Exit:
    """Be the reference engine: answer each line of standard input with one line.

    It always lists the features tables, openings, any-seat and any-move.

    \b
    Example:
      echo '{"id": 1, "zadan": 1, "players": 3}' | zadan serve
    """
    deals |= auto_deal
    if seed is not None and not deals:
        raise click.UsageError("--seed needs --deals: without it, the requests name the cards.")
    chance = (SystemRandom() if seed is None else Random(seed)) if deals else None
    engine = ReferenceEngine(overrides, chance, auto_deal=auto_deal, own_first=own_first)
    for answer in serve(sys.stdin.buffer, engine):
        print(json.dumps(answer), flush=True)
    return Exit.HOLDS
