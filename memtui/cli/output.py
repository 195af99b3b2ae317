"""The two shapes that most commands' output takes: a listing, and one bar of progress."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from memtui.cli.common import progress_bars, say, say_json, tell


def say_listing(as_json: bool, records: object, lines: Iterable[str], if_none: str) -> None:
    """That there is nothing is a remark, so that a script which reads the lines gets none."""
    if as_json:
        say_json(records)
    elif text := "\n".join(lines):
        say(text)
    else:
        tell(if_none)


@contextmanager
def progress_bar(opening: str) -> Iterator[Callable[[str, int, int], None]]:
    """Gives a function of what is being done, how much of it is, and out of how much, or 0 if that is unknown."""
    with progress_bars() as bars:
        bar = bars.add_task(opening, total=None)
        yield lambda doing, done, total: bars.update(bar, description=doing, completed=done, total=total or None)
