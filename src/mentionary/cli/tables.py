"""Tables of names on the terminal."""

from collections.abc import Sequence

from rich.console import Console, JustifyMethod
from rich.table import Table

from mentionary.cli.console import plain


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]], top: int) -> None:
    """Print a table of plain text, or nothing if it has no rows.

    Args:
        header: The titles of its columns.
        rows: The cells of each row.
        top: How many rows to show. The caption counts the rest.
    """
    if not rows:
        return
    table = Table()
    if len(rows) > top:
        table.caption = f"and {len(rows) - top:,} more: raise --top, or use --json"
    for title in header:
        justify: JustifyMethod = "right" if title == "Count" else "left"
        table.add_column(title, justify=justify, overflow="fold")
    for row in rows[:top]:
        table.add_row(*map(plain, row))
    Console().print(table)
