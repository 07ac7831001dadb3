"""Text, tables and progress for a terminal. Users' text is never read as markup or control codes."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager


def printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def say(text: str, aside: bool = False) -> None:
    print(printable(text), file=sys.stderr if aside else sys.stdout)


def show_table(headings: Sequence[str], rows: Iterable[Sequence[str]], left: int = 1) -> None:
    """The first `left` columns are aligned left, the others right."""
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    columns = [
        Column(text, justify="left" if i < left else "right", overflow="fold")
        for i, text in enumerate(headings)
    ]
    table = Table(*columns, box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(*map(printable, row))
    Console(markup=False, emoji=False, highlight=False).print(table)


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float], None]]:
    """Gives a function to call with what is being done and the share that is behind."""
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("", total=1)
        yield lambda doing, share: bar.update(task, description=escape(printable(doing)), completed=share)
