"""Tables of names on the terminal."""

from collections.abc import Sequence

from rich.console import Console
from rich.table import Table

from mentionary.cli.console import plain


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]], top: int) -> None:
    """Print the first `top` rows as plain text, or nothing if there are none."""
    more = f"and {len(rows) - top:,} more: raise --top, or use --json" if len(rows) > top else None
    table = Table(caption=more)
    for title in header:
        table.add_column(title, justify="right" if title == "Count" else "left", overflow="fold")
    for row in rows[:top]:
        table.add_row(*map(plain, row))
    if rows:
        Console().print(table)
