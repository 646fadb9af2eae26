"""Finding the verb that is asked for, and running it."""

import sys
from importlib import import_module
from typing import Any

import click

from zadan import __version__
from zadan.cli import SLIM_VERBS, VERBS
from zadan.cli.console import Exit
from zadan.cli.endings import status_of
from zadan.output import keep_ledger
from zadan.resources import require_room_for_native_code
from zadan.text.spelling import spelled


class _Verbs(click.Group):
    """Imports only the verb that is asked for, so that each starts quickly.

    Click would turn a closed pipe into status 1, and any EOFError into Ctrl-C. So it sees neither.
    """

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(VERBS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        verb = spelled(cmd_name, VERBS, "verb")
        command: click.Command = import_module(f"zadan.cli.{verb}").command
        return command

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if spelled(args[0], VERBS, "verb") not in SLIM_VERBS:
            require_room_for_native_code()
        return super().resolve_command(ctx, args)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except BrokenPipeError:
            ctx.exit(Exit.PIPE_CLOSED)

    def invoke(self, ctx: click.Context) -> Any:
        return status_of(lambda: self._run_verb(ctx))

    def _run_verb(self, ctx: click.Context) -> int:
        try:
            with keep_ledger():
                status = super().invoke(ctx) or Exit.HOLDS
        except click.exceptions.Exit as stop:
            status = stop.exit_code
        except click.ClickException as error:
            error.show()
            status = Exit.BAD_INPUT
        sys.stdout.flush()
        return int(status)


@click.group(cls=_Verbs, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="zadan", message="%(prog)s %(version)s")
def zadan() -> None:
    """Verify the rules of the card game 砸蛋 (Egg Smash).

    \b
    Exit status: 0 all holds, 1 something was found, 2 bad usage or input,
    3 no verdict (a limit on time or memory was hit), 70 zadan crashed.

    \b
    Example:
      zadan report --out reports
    """


def run() -> int:
    try:
        return int(zadan.main(prog_name="zadan", standalone_mode=False))
    except click.ClickException as error:
        error.show()
        return Exit.BAD_INPUT
    except click.Abort:
        raise KeyboardInterrupt from None
