"""The `fieldwalk` command. Start at `dispatch.py`."""

from api.cli.dispatch import COMMANDS, main

__all__ = ["COMMANDS", "main"]
