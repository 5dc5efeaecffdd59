"""`rulelang lsp`."""

from __future__ import annotations

import sys

import click

from rulelang import extras
from rulelang.cli import output


@click.command()
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False, help="Some editors add this of themselves.")
def command() -> None:
    """Serve an editor with the Language Server Protocol, on standard input and output.

    The editor starts this command. docs/editor.md says how to set that up.
    """
    extras.require("pygls", "editor", "the language server")
    from rulelang.editor.server import serve

    if sys.stdin.isatty():
        output.echo("This command is for an editor to start: see docs/editor.md. Ctrl-D stops it.", err=True)
    raise SystemExit(0 if serve() else 1)
