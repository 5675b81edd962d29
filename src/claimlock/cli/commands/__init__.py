"""One file for each command. It defines `command`, or a `typer.Typer` called `app`."""
