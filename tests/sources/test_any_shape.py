"""No agent promises its format: a value of any type, anywhere in a record, must not stop a reader."""

import ast
import inspect
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memtui.log_records import Bookmark
from memtui.sources import fields
from memtui.sources.cleaning import clean
from memtui.sources.protocol import UnreadableError
from memtui.sources.registry import SOURCES
from tests.support.reading import add_lines, write_json

READERS = [reader for source in SOURCES for reader in source.readers if not hasattr(reader, "tables")]


def vocabulary(reader):
    """The keys and values that the reader knows, so that random records reach deep into it."""
    modules = {sys.modules[kind.__module__] for kind in type(reader).__mro__ if kind.__module__.startswith("memtui")}
    nodes = [node for module in modules for node in ast.walk(ast.parse(inspect.getsource(module)))]
    return sorted(
        {n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str) and len(n.value) < 40}
    )


def anything(chance, words, depth):
    kind = chance.random()
    if depth and kind < 0.25:
        return record(chance, words, depth - 1)
    if depth and kind < 0.4:
        return [record(chance, words, depth - 1), chance.choice(words)]
    return chance.choice(words if kind < 0.8 else [None, True, 0, 2, -1e308, [], {}, "", "\ud800"])


def record(chance, words, depth):
    return {
        word: anything(chance, words, depth if chance.random() < 0.3 else 0) for word in words if chance.random() < 0.5
    }


@pytest.mark.parametrize("reader", READERS, ids=lambda reader: f"{type(reader).__module__}.{type(reader).__name__}")
def test_a_reader_takes_records_of_any_shape(world, reader):
    words = vocabulary(reader)

    @settings(max_examples=15)
    @given(st.randoms(use_true_random=True), st.sampled_from(reader.names))
    def check(chance, name):
        path = world.home / "a/b/c" / name.replace("*", "x")
        path.unlink(missing_ok=True)
        records = [record(chance, words, 2) for _ in range(5)]
        if ".jsonl" in name:
            path = add_lines(path.with_name("x.jsonl"), *records)
        else:
            write_json(path, chance.choice([records, records[0] | {"messages": records, "requests": records}]))
        try:
            pages = list(reader.read(path, Bookmark("", "")))
        except UnreadableError:
            pages = []
        path.unlink()
        for page in pages:
            clean(page)
            assert all(isinstance(part, str) for turn in page.turns for part in (turn.key, turn.text, turn.output))

    check()


@given(st.binary() | st.text(st.characters()).map(lambda text: f'"{text}"'.encode(errors="surrogatepass")))
def test_whatever_parses_can_be_stored(data):
    try:
        value = fields.parse(data)
    except ValueError:
        return
    assert str(value).encode().decode() == str(value)
